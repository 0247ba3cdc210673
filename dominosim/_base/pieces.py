"""Tiles, moves and events, printed and parsed as people write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from dominosim._base import public
from dominosim._base.errors import InputError

UNUSED = -1

_HALVES = r"(?P<a>[0-9]{1,2})\s*[-|:/,\u2010-\u2015\u2212]\s*(?P<b>[0-9]{1,2})"
_TILE = rf"(?P<bracket>[\[(])?\s*{_HALVES}(?(bracket)\s*[\])])"
_MOVE = rf"{_TILE}(?:\s*(?:@|at|on)\s*(?:place|train)?\s*(?P<place>[0-9]{{1,2}}))?"
_EVENT = (
    rf"(?:(?:seat\s*)?(?P<seat>[0-9])\s*:?\s*)?(?P<verb>[a-z]+)"
    rf"(?:\s*{_MOVE})?(?:\s+for\s+(?P<points>[0-9]{{1,4}}))?"
)
_VERBS = {"deal": "gets", "engine": "engine", "draw": "draws", "play": "plays", "pass": "passes"}
_ACTIONS = {word: action for action, verb in _VERBS.items() for word in (action, verb)}


def _match(pattern: str, text: object) -> re.Match[str] | None:
    if not isinstance(text, str):
        return None
    return re.fullmatch(pattern, " ".join(text.replace("\ufeff", "").lower().split()))


def _number(found: re.Match[str], group: str, default: int = UNUSED) -> int:
    return default if found[group] is None else int(found[group])


class _Halves(NamedTuple):
    high: int
    low: int


@public
class Tile(_Halves):
    """A domino, as the pair `(high, low)`: `Tile(4, 6) == Tile(6, 4)`, and `4 in Tile(6, 4)`."""

    __slots__ = ()

    def __new__(cls, a: int, b: int) -> Self:
        return super().__new__(cls, max(a, b), min(a, b))

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `6-4`, `6|4` or `[6|4]`."""
        found = _match(_TILE, text)
        if found is None:
            raise InputError(f"{text!r} is not a tile. Write one as 6-4, 6|4 or [6|4].")
        return cls(_number(found, "a"), _number(found, "b"))

    @property
    def pips(self) -> int:
        """The sum of the two halves."""
        return self.high + self.low

    @property
    def is_double(self) -> bool:
        """Whether the halves are the same."""
        return self.high == self.low

    def __repr__(self) -> str:
        return f"{self.high}-{self.low}"


# Not a tuple, so that NumPy's `rng.choice(view.moves)` returns a Move and not an array.
@public
@dataclass(frozen=True, order=True, slots=True)
class Move:
    """A tile laid at `place` with half `a` touching, which leaves `b` showing.

    A place of -1 stands for wherever the tile fits.
    """

    a: int
    b: int
    place: int = UNUSED

    @classmethod
    def parse(cls, text: str) -> "Move":
        """Read a tile with an optional place: `6-4`, `6-4@1` or `[6|4] on 1`."""
        found = _match(_MOVE, text)
        if found is None:
            raise InputError(
                f"{text!r} is not a move. Write a tile such as 6-4, or 6-4@1 to lay it at place 1."
            )
        return cls(_number(found, "a"), _number(found, "b"), _number(found, "place"))

    @property
    def tile(self) -> Tile:
        """The tile that is laid."""
        return Tile(self.a, self.b)

    def __repr__(self) -> str:
        return f"{self.a}-{self.b}" + ("" if self.place == UNUSED else f"@{self.place}")


@public
class Event(NamedTuple):
    """One thing that happened in a round, with the fields of a row of the `moves` table.

    `a` and `b` are -1 in a pass, and in a draw whose tile the viewer did not see.
    """

    seat: int
    action: str
    a: int = UNUSED
    b: int = UNUSED
    place: int = UNUSED
    points: int = 0

    @classmethod
    def parse(cls, text: str) -> "Event":
        """Read `0 plays 6-4@1`, `1 draws`, `1 draws 3-2`, `1 passes` or `2 engine 12-12`."""
        found = _match(_EVENT, text)
        if found is not None and found["verb"] in _ACTIONS:
            seat, a, b, place = (_number(found, group) for group in ("seat", "a", "b", "place"))
            event = cls(seat, _ACTIONS[found["verb"]], a, b, place, _number(found, "points", 0))
            if _is_well_formed(event):
                return event
        raise InputError(
            f"{text!r} is not an event. Write a seat and what it did: '0 plays 6-4@1', "
            "'1 draws', '1 passes' or '2 engine 12-12'."
        )

    @property
    def tile(self) -> Tile | None:
        """The tile, or None if the event shows none."""
        return None if self.a == UNUSED else Tile(self.a, self.b)

    def __repr__(self) -> str:
        words = [] if self.seat == UNUSED else [f"seat {self.seat}"]
        words.append(_VERBS.get(self.action, str(self.action)))
        if self.a != UNUSED:
            words.append(str(Move(self.a, self.b, self.place)))
        if self.points:
            words.append(f"for {self.points}")
        return " ".join(words)


# An engine is sent the same few texts again and again.
_tile_in, _event_in = lru_cache(1024)(Tile.parse), lru_cache(4096)(Event.parse)


def as_tiles(given: str | Iterable[object]) -> list[Tile]:
    """Tiles from text such as `6-4 3-3`, or from Tiles, pairs or texts."""
    if isinstance(given, str):
        # Whatever is neither a tile nor a separator is kept, for `parse` to refuse.
        given = [found[0] for found in re.finditer(rf"{_TILE}(?![0-9])|[^\s,;\ufeff]+", given)]
    return [_tile_in(tile if isinstance(tile, str) else repr(tile)) for tile in given]


def as_move(given: object) -> Move:
    """A Move from a Move, a Tile or text."""
    if isinstance(given, Move):
        return given
    if isinstance(given, Tile):
        return Move(*given)
    if isinstance(given, str):
        return Move.parse(given)
    raise InputError(f"{given!r} is not a move. Give a Move, a Tile, or text such as '6-4@1'.")


def as_event(given: object) -> Event:
    """An Event from an Event or text."""
    return _event_in(given if isinstance(given, str) else repr(given))


def _is_well_formed(event: Event) -> bool:
    if event.seat == UNUSED and event.action != "engine":
        return False
    if event.action != "play" and (event.place != UNUSED or event.points):
        return False
    return event.action == "draw" or (event.tile is None) == (event.action == "pass")
