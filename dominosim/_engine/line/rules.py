"""The options and presets of line games, and the checks that a combination can be played."""

from dominosim._base.errors import InputError
from dominosim._engine.rules import (
    MAX_ROUNDS,
    MAX_TILES,
    NO_TARGET,
    SET,
    SUITS,
    Choice,
    FirstTile,
    Flag,
    Number,
    Preset,
    Rules,
    option,
)
from dominosim._jit.fields import I8, I16, I32

LEADS = ("lot", "winner", "rotate", "double")
LEAD_LOT, LEAD_WINNER, LEAD_ROTATE, LEAD_DOUBLE = range(len(LEADS))
AWARDS = ("difference", "total", "none")
AWARD_DIFFERENCE, AWARD_TOTAL, AWARD_NONE = range(len(AWARDS))
_SPINNERS = {"none": 0, "first": 1, "all": SUITS}  # how many doubles may become one


def _tiles(count: int | str) -> int:
    return MAX_TILES if count == "all" else min(int(count), MAX_TILES)


class LineOptions:
    highest: I8 = SET
    hand: I8 = option(Number("tiles dealt to each player", 1))
    lead: I8 = option(Choice("who leads a round", LEADS))
    spinners: I8 = option(
        Choice("which doubles open two more ends", (*_SPINNERS,), code=_SPINNERS.__getitem__)
    )
    draws: I16 = option(Number("the most draws in a turn", 0, words=("all",), code=_tiles))
    reserve: I16 = option(Number("tiles that are never drawn", 0, code=_tiles))
    multiple: I8 = option(
        Choice("a play scores a count that is a multiple of this; 0: never", (5, 3, 0))
    )
    award: I8 = option(Choice("what the winner of a round gets", AWARDS))
    target: I32 = option(
        Number("the score that ends the game; 0: none", 0, 10_000, code=lambda n: n or NO_TARGET)
    )
    rounds: I16 = option(Number("the most rounds in a game", 1, MAX_ROUNDS))
    teams: bool = option(Flag("seats 0 and 2 play against seats 1 and 3"))


_MUGGINS = Preset(
    "the traditional five-point game, to 250",
    {
        "set": 6,
        "hand": (7, 5, 5),
        "lead": "lot",
        "spinners": "first",
        "draws": 2,
        "reserve": 0,
        "multiple": 5,
        "award": "difference",
        "target": 250,
        "rounds": MAX_ROUNDS,
        "teams": False,
    },
)

_PRESETS = {
    "muggins": _MUGGINS,
    "five-up": _MUGGINS.changed(
        "the short household game, to 150", hand=5, draws=1, award="none", target=150
    ),
    "all-fives": _MUGGINS.changed(
        "All Fives as pagat.com gives it",
        hand=(9, 7, 5),
        lead="winner",
        draws="all",
        award="total",
        target=(250, 200, 200),
    ),
    "block": _MUGGINS.changed(
        "one round, with no draws and no scoring plays",
        hand=7,
        spinners="none",
        draws=0,
        multiple=0,
        award="total",
        target=0,
        rounds=1,
        follow=lambda given: {"rounds": MAX_ROUNDS} if given.get("target") else {},
    ),
}


class LineRules(Rules):
    family = "line"
    declared = LineOptions
    presets = _PRESETS
    table_sizes = range(2, 5)
    usual_players = 2
    sign = 1
    has_engine = False

    @property
    def max_places(self) -> int:
        return 2 + 2 * min(self.fields["spinners"], self.fields["highest"] + 1)

    @property
    def first_tile(self) -> FirstTile | None:
        forced = self.options["lead"] == "double"
        return FirstTile("highest double", {"lead": "lot"}) if forced else None

    def due_leader(self, round: int) -> int | None:
        return round % self.players if self.options["lead"] == "rotate" else None

    def lanes_obstacle(self) -> str | None:
        # A lane's 16 bits must hold all the points of a round.
        large = self.options["spinners"] == "all" and int(self.options["set"]) > 9
        return "spinners=all with a set above 9" if large else None

    def check(self) -> None:
        options = self.options
        if self.teams and self.players != 4:
            raise InputError(f"teams=true needs 4 players; got {self.players}.")
        if options["award"] != "none":
            return
        if options["multiple"] == 0:
            raise InputError(
                "Nobody can score with multiple=0 and award=none. Give a multiple or an award."
            )
        if options["hand"] == 1 and 2 * int(options["set"]) < int(options["multiple"]):
            raise InputError(
                "Nobody can score: with hand=1 the lead ends the round, no tile of this set counts"
                f" {options['multiple']}, and award=none. Use a larger hand or set, or give an"
                " award."
            )
