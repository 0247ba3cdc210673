"""The six presets. A tuple holds one value for each player count, from two players up."""

from dataclasses import dataclass

from dominosim._rules.options import MAX_ROUNDS, PLAYERS, Value

Options = dict[str, Value | tuple[int, ...]]


@dataclass(frozen=True)
class Preset:
    family: str
    summary: str
    options: Options

    def for_players(self, players: int) -> dict[str, Value]:
        index = PLAYERS[self.family].index(players)
        return {
            key: value[index] if isinstance(value, tuple) else value
            for key, value in self.options.items()
        }


_MUGGINS: Options = {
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
}

_MEXICAN_TRAIN: Options = {
    "set": 12,
    "hand": (15, 15, 15, 15, 15, 10, 10),
    "engine": "heaviest",
    "starter": "holder",
    "opening": "chain",
    "shared": False,
    "cover": "next",
    "blank": 0,
    "rounds": 1,
}


def _changed(base: Options, **changes: Value | tuple[int, ...]) -> Options:
    return base | changes


PRESETS = {
    "muggins": Preset("line", "the traditional five-point game, to 250", _MUGGINS),
    "five-up": Preset(
        "line",
        "the short household game, to 150",
        _changed(_MUGGINS, hand=5, draws=1, award="none", target=150),
    ),
    "all-fives": Preset(
        "line",
        "All Fives as pagat.com gives it",
        _changed(
            _MUGGINS,
            hand=(9, 7, 5),
            lead="winner",
            draws="all",
            award="total",
            target=(250, 200, 200),
        ),
    ),
    "block": Preset(
        "line",
        "one round, with no draws and no scoring plays",
        _changed(
            _MUGGINS,
            hand=7,
            spinners="none",
            draws=0,
            multiple=0,
            award="total",
            target=0,
            rounds=1,
        ),
    ),
    "mexican-train": Preset("train", "one deal, personal trains only", _MEXICAN_TRAIN),
    "mexican-train-standard": Preset(
        "train",
        "the full game, with the shared train and a round for each double",
        _changed(
            _MEXICAN_TRAIN,
            hand=(15, 15, 15, 12, 12, 10, 10),
            engine="countdown",
            shared=True,
            cover="self",
            rounds=13,
        ),
    ),
}
