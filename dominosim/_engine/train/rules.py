"""The options and presets of train games, and the checks that a combination can be played."""

import math
from collections.abc import Iterator, Mapping

from dominosim._base.errors import InputError
from dominosim._engine.rules import (
    MAX_PLAYERS,
    MAX_ROUNDS,
    NO_TARGET,
    SET,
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
    tiles_in_set,
)
from dominosim._jit.fields import I8, I16

ENGINES = ("heaviest", "countdown")
ENGINE_HEAVIEST, ENGINE_COUNTDOWN = range(len(ENGINES))
STARTERS = ("holder", "rotate")
STARTER_HOLDER, STARTER_ROTATE = range(len(STARTERS))
OPENINGS = ("chain", "longest", "single")
OPENING_CHAIN, OPENING_LONGEST, OPENING_SINGLE = range(len(OPENINGS))
COVERS = ("next", "self", "free")
COVER_NEXT, COVER_SELF, COVER_FREE = range(len(COVERS))
FINISHES = ("now", "lap")
FINISH_NOW, FINISH_LAP = range(len(FINISHES))
DOUBLES = ("once", "twice")
DOUBLES_ONCE, DOUBLES_TWICE = range(len(DOUBLES))

# An exact longest chain is too slow to find in hands much larger than this.
_MAX_HAND_FOR_LONGEST = 20


class TrainOptions:
    highest: I8 = SET
    hand: I8 = option(Number("tiles dealt to each player", 2))
    engine: I8 = option(Choice("which double starts a round", ENGINES))
    starter: I8 = option(Choice("who moves first after a heaviest engine", STARTERS))
    opening: I8 = option(Choice("what a player's first turn is", OPENINGS))
    shared: bool = option(Flag("add the public Mexican train"))
    cover: I8 = option(Choice("who gets the first go at covering a double", COVERS))
    blank: I8 = option(Number("the penalty for holding 0-0", 0, 100, spelled=none_as_zero))
    rounds: I16 = option(Number("rounds in a game", 1, MAX_ROUNDS))
    finish: I8 = option(
        Choice("when a round ends if an opening chain empties a hand", FINISHES, absent="now")
    )
    doubles: I8 = option(Choice("how often a double left in hand counts", DOUBLES, absent="once"))

    shared_train: I16  # its bit, or 0


_MEXICAN_TRAIN = Preset(
    "one deal, personal trains only",
    {
        "set": 12,
        "hand": (15, 15, 15, 15, 15, 10, 10),
        "engine": "heaviest",
        "starter": "holder",
        "opening": "chain",
        "shared": False,
        "cover": "next",
        "blank": 0,
        "rounds": 1,
    },
)

_PRESETS = {
    "mexican-train": _MEXICAN_TRAIN,
    "mexican-train-standard": _MEXICAN_TRAIN.changed(
        "the full game, with the shared train and a round for each double",
        hand=(15, 15, 15, 12, 12, 10, 10),
        engine="countdown",
        shared=True,
        cover="self",
        finish="lap",
        rounds=13,
        follow=lambda given: {"rounds": int(given["set"]) + 1} if "set" in given else {},
        correction=Correction("finish", {"finish": "now"}),
    ),
}


class TrainRules(Rules):
    family = "train"
    declared = TrainOptions
    presets = _PRESETS
    table_sizes = range(2, MAX_PLAYERS + 1)
    usual_players = 4
    sign = -1
    has_engine = True

    @classmethod
    def defaults(cls, preset: str, players: int, given: Mapping[str, Value]) -> Values:
        """A hand that a smaller set cannot deal is scaled down with the set."""
        defaults = super().defaults(preset, players, given)
        tiles, hand = tiles_in_set(int(given.get("set", defaults["set"]))), int(defaults["hand"])
        most = (tiles - cls(preset, players, defaults | dict(given)).set_aside) // players
        if hand > most:
            scaled = math.ceil(hand * tiles / tiles_in_set(int(defaults["set"])))
            defaults["hand"] = max(min(scaled, most), 2)
        return defaults

    @classmethod
    def following(cls, preset: str) -> set[str]:
        return super().following(preset) | {"hand"}

    @property
    def max_places(self) -> int:
        return self.players + bool(self.options["shared"])

    @property
    def first_tile(self) -> FirstTile | None:
        holder_starts = not self.set_aside and self.options["starter"] == "holder"
        return FirstTile("engine", {"starter": "rotate"}) if holder_starts else None

    @property
    def set_aside(self) -> int:
        return int(self.options["engine"] == "countdown")

    def lanes_obstacle(self) -> str | None:
        beyond = {"opening": "longest", "cover": "free"}.items()
        return next((f"{key}={value}" for key, value in beyond if self.options[key] == value), None)

    def check(self) -> None:
        hand = int(self.options["hand"])
        if self.options["opening"] == "longest" and hand > _MAX_HAND_FOR_LONGEST:
            raise InputError(
                f"opening=longest takes hands of up to {_MAX_HAND_FOR_LONGEST} tiles; got "
                f"hand={hand}. Use a smaller hand or opening=chain."
            )

    def _idle_options(self, usual: Mapping[str, Value]) -> Iterator[tuple[str, str]]:
        if self.set_aside:
            yield "starter", "nobody holds the engine with engine=countdown"
        if self.options["opening"] == "single":
            yield "finish", "there are no opening chains with opening=single"

    def derived_fields(self) -> dict[str, int]:
        return super().derived_fields() | {
            "target": NO_TARGET,
            "draws": 1,
            "own_places": self.players,
            "shared_train": int(self.options["shared"]) << self.players,
        }
