"""A position as plain data, and the names of the things in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dominosim._base.pieces import Event, Move, Tile
from dominosim._base.text import printable
from dominosim._engine.rules import Rules

YOU = "You"
_LONGEST_NAME = 24


@dataclass(frozen=True)
class Snapshot:
    """The fields are as in a `Position`, but `hands` has only those that are shown face up."""

    rules: Rules
    round: int
    ending: str | None
    turn: int | None
    scores: tuple[int, ...]
    round_points: tuple[int, ...]
    wins: tuple[float, ...] | None
    tile_counts: tuple[int, ...]
    boneyard: int
    ends: tuple[int, ...]
    worths: tuple[int, ...]  # what each place adds to the count
    count: int
    markers: tuple[int, ...]
    open_double: int | None
    first_tile: Tile | None
    layout: tuple[tuple[Move, ...], ...]
    history: tuple[Event, ...]
    hands: Mapping[int, tuple[Tile, ...]]
    names: tuple[str, ...]  # who sits in each seat, where that is known


def short_name(label: str) -> str:
    """An agent's label without its file, cut to fit a column."""
    name = printable(label).split(".py:", 1)[-1]
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."


def face(a: int, b: int) -> str:
    return f"[{a}|{b}]"


def faces(tiles: Sequence[Tile]) -> str:
    return " ".join(face(*tile) for tile in tiles)


def who(table: Snapshot, seat: int) -> str:
    return f"seat {seat}" + (f" ({table.names[seat]})" if table.names else "")
