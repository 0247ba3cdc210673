"""A position as plain data, and the names of the things in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dominosim._base.pieces import Event, Move, Tile
from dominosim._base.text import listed, printable
from dominosim._engine.rules import Rules

YOU = "You"
_LONGEST_NAME = 24


class BothMoves(NamedTuple):
    played: Move
    better: Move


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
    waiting_doubles: tuple[int, ...]  # the other trains that end in an open double, oldest first
    first_tile: Tile | None
    layout: tuple[tuple[Move, ...], ...]
    history: tuple[Event, ...]
    hands: Mapping[int, tuple[Tile, ...]]
    names: tuple[str, ...]  # who sits in each seat, where that is known
    by_name: bool = False  # for a player, who knows seats and places by name and not by number
    correction: BothMoves | None = None  # the mistake that the mover is about to make

    @property
    def sides(self) -> list[tuple[int, ...]]:
        """The seats of each."""
        count = self.rules.sides
        return [tuple(range(side, self.rules.players, count)) for side in range(count)]


def short_name(label: str) -> str:
    """An agent's label without its file, cut to fit a column."""
    name = printable(label).split(".py:", 1)[-1]
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."


def face(a: int, b: int) -> str:
    return f"[{a}|{b}]"


def faces(tiles: Sequence[Tile]) -> str:
    return " ".join(face(*tile) for tile in tiles)


def tile_name(table: Snapshot, tile: Tile) -> str:
    return str(tile) if table.by_name else face(*tile)


def who(table: Snapshot, seat: int) -> str:
    if table.by_name:
        return "you" if table.names[seat] == YOU else table.names[seat]
    return f"seat {seat}" + (f" ({table.names[seat]})" if table.names else "")


def side_name(table: Snapshot, seats: Sequence[int]) -> str:
    return listed([who(table, seat) for seat in seats])


def capitalised(sentence: str) -> str:
    """Unlike `str.capitalize`, it leaves the names in a sentence alone."""
    return sentence[:1].upper() + sentence[1:]
