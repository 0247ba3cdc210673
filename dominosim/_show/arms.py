"""A table's tiles as a tree of arms, which says what touches what but not where it lies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dominosim._step.pieces import Move
from dominosim._step.table import PublicTable


@dataclass(frozen=True, eq=False)
class Link:
    """A tile, with half `a` towards the root. An opened spinner has two branches."""

    a: int
    b: int
    branches: tuple["Arm", ...] = ()


@dataclass(frozen=True)
class Arm:
    """The tiles that lead out to a place."""

    place: int
    links: tuple[Link, ...]

    @cached_property
    def size(self) -> int:
        return sum(1 + sum(arm.size for arm in link.branches) for link in self.links)


def origin(table: PublicTable, place: int, laid: Sequence[Move]) -> Move:
    """The lead, spinner or engine that a place grows from, with half `b` facing the place."""
    if table.family == "line" and place >= 2:
        number = laid[0].a if laid else table.ends[place]
        return Move(number, number)
    first = table.first_tile
    assert first is not None, "a place exists only once the first tile is down"
    return Move(first.low, first.high) if place == 0 else Move(first.high, first.low)


def trains(table: PublicTable) -> list[Arm]:
    return [
        Arm(place, tuple(Link(move.a, move.b) for move in laid))
        for place, laid in enumerate(table.layout)
    ]


def line_tree(table: PublicTable) -> tuple[Link, Arm, Arm]:
    """The middle tile, which is the first opened spinner or else the lead, and its two sides."""
    layout = table.layout
    spinners = {origin(table, p, layout[p]).a: p for p in range(2, len(layout), 2)}

    def link(move: Move) -> Link:
        place = spinners.get(move.a) if move.a == move.b else None
        ends = () if place is None else (place, place + 1)
        return Link(move.a, move.b, tuple(Arm(p, tuple(map(link, layout[p]))) for p in ends))

    towards_lead = [Move(move.b, move.a) for move in reversed(layout[0])]
    line = [link(move) for move in (*towards_lead, origin(table, 1, ()), *layout[1])]
    opened = [index for index, tile in enumerate(line) if tile.branches]
    middle = min(opened, key=lambda i: line[i].branches[0].place, default=len(towards_lead))
    left = tuple(replace(tile, a=tile.b, b=tile.a) for tile in reversed(line[:middle]))
    return line[middle], Arm(0, left), Arm(1, tuple(line[middle + 1 :]))
