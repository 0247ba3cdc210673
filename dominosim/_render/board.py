"""Laying arms on a surface, turning corners so that a tile touches only its neighbours.

A point is a complex number, in units of half a tile, so that multiplying by 1j turns left.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

# Centres lie on a grid of half units. Two squares this near each other overlap or touch.
_TOO_NEAR = [complex(x, y) / 2 for x in range(-2, 3) for y in range(-2, 3)]
_SPARE_TRIES = 100
_LONGEST_RUNWAY = 3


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


class Laid(NamedTuple):
    """A tile, and the centre of each half."""

    a: int
    b: int
    at_a: complex
    at_b: complex


STUMP = Laid(-1, -1, 0, 0)
"""What an arm that lies alone grows from: no tile, but a square kept free for a label."""


class Tip(NamedTuple):
    """The square that an arm goes on from, and the tile that it belongs to."""

    at: complex
    heading: complex
    tile: Laid

    @property
    def ahead(self) -> complex:
        return self.at + self.heading


class Shoot(NamedTuple):
    """An arm that is still to be laid."""

    tip: Tip
    arm: Arm


class Frame(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def holds(self, point: complex) -> bool:
        return self.left <= point.real <= self.right and self.bottom <= point.imag <= self.top


class _Step(NamedTuple):
    tile: Laid
    tip: Tip
    shoots: tuple[Shoot, ...]


def crosswise(link: Link, centre: complex, heading: complex) -> tuple[Laid, tuple[Shoot, ...]]:
    """A double across the line of play, and the arms on its ends if it is an opened spinner."""
    left = heading * 1j
    tile = Laid(link.a, link.b, centre + left / 2, centre - left / 2)
    tips = (Tip(tile.at_a, left, tile), Tip(tile.at_b, -left, tile))
    return tile, tuple(map(Shoot, tips, link.branches))


@dataclass
class Board:
    """`ends` has each arm's last tip, with whatever part of the arm found no room."""

    frame: Frame
    in_rows: bool = False
    swerves: Mapping[Link, complex] = field(default_factory=dict)  # tiles that would rather turn
    tiles: list[Laid] = field(default_factory=list)
    ends: list[Shoot] = field(default_factory=list)
    _taken: dict[complex, object] = field(default_factory=dict)

    def put(self, tile: Laid, shoots: Iterable[Shoot]) -> None:
        if tile is not STUMP:
            self.tiles.append(tile)
        self._taken[tile.at_a] = self._taken[tile.at_b] = tile
        for shoot in shoots:
            self._taken.update(dict.fromkeys(self._runway(shoot), shoot.arm.place))

    def grow(self, shoot: Shoot) -> list[Shoot]:
        """Lay as much of an arm as there is room for, and return the arms that branch off it."""
        for square in self._runway(shoot):
            del self._taken[square]
        steps = self._search(shoot.tip, shoot.arm.links)
        for step in steps:
            self.put(step.tile, step.shoots)
        tip = steps[-1].tip if steps else shoot.tip
        self._taken[tip.ahead] = shoot.arm.place
        self.ends.append(Shoot(tip, Arm(shoot.arm.place, shoot.arm.links[len(steps) :])))
        return [branch for step in steps for branch in step.shoots]

    def _search(self, start: Tip, links: Sequence[Link]) -> list[_Step]:
        """The longest path that a bounded depth-first search finds. The board is left as it was."""
        path: list[_Step] = []
        best: list[_Step] = []
        tries = len(links) + _SPARE_TRIES

        def extend(tip: Tip) -> None:
            nonlocal best, tries
            if len(path) > len(best):
                best = path.copy()
            if len(path) == len(links):
                tries = 0
                return
            for step in self._steps(tip, links[len(path)]):
                if self._has_room(step, tip.tile):
                    tries -= 1
                    path.append(step)
                    self.put(step.tile, step.shoots)
                    extend(step.tip)
                    self._lift(path.pop())
                if tries <= 0:
                    return

        extend(start)
        return best

    def _lift(self, step: _Step) -> None:
        self.tiles.pop()
        for square in self._squares(step):
            del self._taken[square]

    def _steps(self, tip: Tip, link: Link) -> Iterator[_Step]:
        if link.a == link.b:
            tile, shoots = crosswise(link, tip.ahead, tip.heading)
            yield _Step(tile, Tip(tip.ahead, tip.heading, tile), shoots)
            return
        for first, second in self._bends(tip, link):
            tile = Laid(link.a, link.b, tip.at + first, tip.at + first + second)
            yield _Step(tile, Tip(tile.at_b, second, tile), ())

    def _bends(self, tip: Tip, link: Link) -> list[tuple[complex, complex]]:
        """The direction to a tile's first half and from there to its second, best first."""
        ahead, side = tip.heading, tip.heading * self.swerves.get(link, -1j)
        if tip.tile.a == tip.tile.b:
            return [(ahead, ahead)]
        if not self.in_rows:
            bends = [(ahead, ahead), (side, side), (-side, -side), (ahead, side), (ahead, -side)]
            return bends[1:] + bends[:1] if link in self.swerves else bends
        if ahead.real:
            return [(ahead, ahead), (-1j, -1j)]
        back = -1 if tip.at.real > (self.frame.left + self.frame.right) / 2 else 1
        return [(ahead, back), (ahead, ahead)]

    def _has_room(self, step: _Step, neighbour: Laid) -> bool:
        # The square ahead is needed too: for a label, should the arm end or be cut there.
        squares = self._squares(step)
        return all(map(self.frame.holds, squares)) and all(
            self._taken.get(square + offset, neighbour) is neighbour
            for square in (step.tip.ahead, *squares)
            for offset in _TOO_NEAR
        )

    def _squares(self, step: _Step) -> list[complex]:
        runways = (square for shoot in step.shoots for square in self._runway(shoot))
        return [step.tile.at_a, step.tile.at_b, *runways]

    def _runway(self, shoot: Shoot) -> list[complex]:
        """The squares kept free for an arm's first tiles, or for its label."""
        length = min(1 + 2 * shoot.arm.size, _LONGEST_RUNWAY)
        return [shoot.tip.ahead + step * shoot.tip.heading for step in range(length)]
