"""The options and presets of line games, and the checks that a combination can be played."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from dominosim._base.errors import InputError
from dominosim._engine.line.idle import idle_options
from dominosim._engine.rules import (
    MAX_ROUNDS,
    MAX_TILES,
    NO_TARGET,
    SET,
    SUITS,
    Choice,
    Correction,
    FirstTile,
    Flag,
    Number,
    Preset,
    Rules,
    Value,
    Values,
    none_as_zero,
    option,
)
from dominosim._jit.fields import I8, I16, I32

LEADS = ("lot", "winner", "rotate", "double", "trailer")
LEAD_LOT, LEAD_WINNER, LEAD_ROTATE, LEAD_DOUBLE, LEAD_TRAILER = range(len(LEADS))
FIRST_LEADS = ("any", "double")
FIRST_ANY, FIRST_DOUBLE = range(len(FIRST_LEADS))
AFTER_BLOCKS = ("lot", "lightest", "double", "winner")
THEN_LOT, THEN_LIGHTEST, THEN_DOUBLE, THEN_WINNER = range(len(AFTER_BLOCKS))
AFTER_TIES = ("same", "double")
TIE_THEN_SAME, TIE_THEN_DOUBLE = range(len(AFTER_TIES))
AWARDS = ("difference", "total", "net", "all", "point", "none")
AWARD_DIFFERENCE, AWARD_TOTAL, AWARD_NET, AWARD_ALL, AWARD_POINT, AWARD_NONE = range(len(AWARDS))
BLOCK_WINNERS = ("side", "hand", "blocker")
LIGHTEST_SIDE, LIGHTEST_HAND, BLOCKER_OR_NEXT = range(len(BLOCK_WINNERS))
TIE_WINNERS = ("nobody", "blocker", "leader")
TIE_NOBODY, TIE_BLOCKER, TIE_LEADER = range(len(TIE_WINNERS))
BOTH = 6  # as the field `multiple`: fives and threes
MAX_HEAD_START = 1_000_000
_SPINNERS = {"none": 0, "first": 1, "all": SUITS}  # how many doubles may become one


def _tiles(count: int | str) -> int:
    return MAX_TILES if count == "all" else min(int(count), MAX_TILES)


def _points(summary: str, most: int | None) -> Any:
    return Number(summary, 0, most, spelled=none_as_zero, absent=0)


def points_for_count(multiple: int, count: int) -> int:
    if multiple == BOTH:
        return sum(count // each for each in (3, 5) if count % each == 0)
    return count if multiple and count % multiple == 0 else 0


class LineOptions:
    highest: I8 = SET
    hand: I8 = option(Number("tiles dealt to each player", 1))
    lead: I8 = option(Choice("who leads a round", LEADS))
    spinners: I8 = option(
        Choice("which doubles open two more ends", (*_SPINNERS,), code=_SPINNERS.__getitem__)
    )
    draws: I16 = option(
        Number("the most draws in a turn", 0, words=("all",), spelled=none_as_zero, code=_tiles)
    )
    reserve: I16 = option(
        Number("tiles that are never drawn", 0, spelled=none_as_zero, code=_tiles)
    )
    multiple: I8 = option(
        Choice(
            "a play scores a count that is a multiple of this; 0: never",
            (5, 3, "both", 0),
            code=lambda value: BOTH if value == "both" else value,
        )
    )
    award: I8 = option(Choice("what the winner of a round gets", AWARDS))
    target: I32 = option(
        Number(
            "the score that ends the game; 0: none",
            0,
            10_000,
            spelled=none_as_zero,
            code=lambda n: n or NO_TARGET,
        )
    )
    rounds: I16 = option(Number("the most rounds in a game", 1, MAX_ROUNDS))
    teams: bool = option(Flag("seats 0 and 2 play against seats 1 and 3"))
    first_lead: I8 = option(Choice("what the first round starts with", FIRST_LEADS, absent="any"))
    after_block: I8 = option(
        Choice("who leads after a block, with lead=winner", AFTER_BLOCKS, absent="lot")
    )
    after_tie: I8 = option(
        Choice("who leads after a block that nobody won", AFTER_TIES, absent="same")
    )
    block_winner: I8 = option(
        Choice("whose pips must be fewest to win a block", BLOCK_WINNERS, absent="side")
    )
    tie_winner: I8 = option(Choice("whose side wins a tied block", TIE_WINNERS, absent="nobody"))
    capicua: I8 = _points("the bonus for going out with a tile that fits both ways", 100)
    pass_bonus: I8 = _points(
        "the bonus for a play when nobody else has played since one's last", 100
    )
    exact: bool = option(Flag("points that would pass the target are lost", absent=False))
    entry: I8 = _points("the least that a play must score for a side with no score", 100)
    head_start: I32 = _points("the starting score of the sides that do not lead first", None)

    adjusts: bool  # whether a play's points can differ from what its count scores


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

_DRAW = _MUGGINS.changed(
    "the plain drawing game, to 100",
    lead="winner",
    spinners="none",
    draws="all",
    reserve=2,
    multiple=0,
    award="net",
    target=100,
)
_PARTNERSHIP = _DRAW.changed(
    "two pairs, with every tile dealt, to 100",
    hand=7,
    teams=True,
    draws=0,
    reserve=0,
    award="total",
    lead="rotate",
    first_lead="double",
)
_CARIBBEAN = {"lead": "winner", "after_block": "lightest"}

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
    "draw": _DRAW,
    "partnership": _PARTNERSHIP,
    "dominican": _PARTNERSHIP.changed(
        "pairs, with bonuses for a capicua and for making everyone pass, to 200",
        lead="winner",
        after_block="winner",
        award="all",
        target=200,
        capicua=25,
        pass_bonus=25,
        correction=Correction("after_tie", {"after_block": "lightest"}),
    ),
    "cuban": _PARTNERSHIP.changed(
        "pairs, with a double-9 set of which 15 tiles stay out, to 100",
        **_CARIBBEAN,
        set=9,
        hand=10,
        first_lead="any",
        block_winner="hand",
    ),
    "jamaican": _PARTNERSHIP.changed(
        "pairs, for a point a round, to 6",
        **_CARIBBEAN,
        award="point",
        target=6,
        block_winner="hand",
        after_tie="double",
        correction=Correction("after_tie", {"after_tie": "same"}),
    ),
    "fives-and-threes": _DRAW.changed(
        "the pub game, to exactly 61",
        hand=(9, 7, 6),
        lead="rotate",
        draws=0,
        reserve=0,
        multiple="both",
        award="none",
        target=61,
        exact=True,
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
        plain: Values = {"lead": "lot", "first_lead": "any"}
        without = {key: value for key, value in plain.items() if self.options[key] == "double"}
        return FirstTile("highest double", without) if without else None

    def due_leader(self, round: int) -> int | None:
        rotates = (self.options["lead"], self.options["first_lead"]) == ("rotate", "any")
        return round % self.players if rotates else None

    def lead_is_forced(self, first_round: bool, after_block: bool, tied: bool = False) -> bool:
        options = self.options
        if first_round:
            return "double" in (options["lead"], options["first_lead"])
        if not after_block or options["lead"] != "winner":
            return options["lead"] == "double"
        return options["after_block"] == "double" or (tied and options["after_tie"] == "double")

    def derived_fields(self) -> dict[str, int]:
        adjusts = any(self.options[key] for key in ("exact", "entry", "pass_bonus"))
        return super().derived_fields() | {"adjusts": adjusts}

    def lanes_obstacle(self) -> str | None:
        # A lane's 16 bits must hold all the points of a round.
        large = self.options["spinners"] == "all" and int(self.options["set"]) > 9
        return "spinners=all with a set above 9" if large else None

    def check(self) -> None:
        options = self.options
        if self.teams and self.players != 4:
            raise InputError(
                f"teams=true needs 4 players; got {self.players}. Seats 0 and 2 play against seats"
                " 1 and 3."
            )
        if options["exact"] and not options["target"]:
            raise InputError("exact=true needs a target to hit. Give one, or exact=false.")
        limit = int(options["target"]) or MAX_HEAD_START
        if int(options["head_start"]) >= limit:
            named = f"the target, {limit:,}" if options["target"] else f"{limit:,}"
            raise InputError(f"head_start must be below {named}; got {options['head_start']}.")
        if options["award"] == "none":
            self._check_plays_can_score()
        if options["exact"] and options["rounds"] == MAX_ROUNDS:
            self._check_target_can_be_hit()

    def check_new(self) -> None:
        options = self.options
        if options["entry"] and not (options["multiple"] or options["pass_bonus"]):
            raise InputError(
                f"entry={options['entry']} would be ignored: it applies to a play's points and not"
                " to an award, and no play scores with multiple=0 and pass_bonus=0. Give one of"
                " those, or entry=0."
            )

    def _idle_options(self, usual: Mapping[str, Value]) -> Iterator[tuple[str, str]]:
        return idle_options(self, usual)

    def _check_plays_can_score(self) -> None:
        options, fields = self.options, self.fields
        if options["multiple"] == 0:
            raise InputError(
                "Nobody can score with multiple=0 and award=none. Give a multiple or an award."
            )
        if options["hand"] == 1 and options["multiple"] == 5 and options["set"] == 2:
            raise InputError(
                "Nobody can score: with hand=1 the lead ends the round, no tile of this set counts"
                f" {options['multiple']}, and award=none. Use a larger hand or set, or give an"
                " award."
            )
        # No count is above that with the highest doubles at the tips, and then the highest halves.
        highest, places = fields["highest"], self.max_places
        top = sum(max(2 * (highest - place), highest) for place in range(places))
        most = max(points_for_count(fields["multiple"], count) for count in range(top + 1))
        most = min(most + fields["pass_bonus"], fields["target"] if options["exact"] else NO_TARGET)
        if fields["entry"] > most and not (options["capicua"] or options["head_start"]):
            raise InputError(
                f"Nobody can score: entry={options['entry']}, but no play is worth more than"
                f" {most}, and award=none. Use a lower entry, or give an award."
            )

    def _check_target_can_be_hit(self) -> None:
        fields = self.fields
        play = 1 if fields["multiple"] == BOTH else fields["multiple"]
        award = {AWARD_NONE: 0, AWARD_POINT: 1}.get(fields["award"], play or 1)
        step = math.gcd(play, award, fields["capicua"], fields["pass_bonus"])
        if all((fields["target"] - start) % step for start in (0, fields["head_start"])):
            raise InputError(
                f"The game would never end: scores go up in steps of {step}, so with exact=true"
                f" none can hit {fields['target']}. Use a target that {step} divides, or give"
                " rounds."
            )
