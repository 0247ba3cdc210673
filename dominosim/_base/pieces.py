"""Tiles, moves and events, printed and parsed as people write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from dominosim._base import public
from dominosim._base.errors import InputError

UNUSED = -1
# A place that is given in words has a code below that. Only a table can say which one it is.
ON_DOUBLE, ON_SPINNER, ON_SPINNERS_END, ON_SHARED_TRAIN, ON_OWN_TRAIN = range(-2, -7, -1)
ON_NUMBER = -16  # less the number that the place shows
ON_SINGLE = -32  # likewise, where the tile there is no double
ON_TILE = -48  # less the inner half of the tile there, which shows the move's half `a`
_NUMBERS = range(16)

SPELLED = "blank one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_HALVES = r"(?P<a>[0-9]{1,2})\s*[-|:/,\u2010-\u2015\u2212]\s*(?P<b>[0-9]{1,2})"
_TILE = rf"(?P<bracket>[\[(])?\s*{_HALVES}(?(bracket)\s*[\])])"
_MOVE = rf"{_TILE}(?:\s*(?:@|at|onto|on|to|against)\s*(?P<place>.+?))?"
_EVENT = (
    rf"(?:(?:seat\s*)?(?P<seat>[0-9])\s*:?\s*)?(?P<verb>[a-z]+)"
    rf"(?:\s*{_MOVE})?(?:\s+for\s+(?P<points>[0-9]{{1,4}}))?"
)
_PLACE = r"(?:(?:the )?(?:place|train) ?)?([0-9]{1,2})|(?:seat|player) ?([0-9])'?s? train"
_NUMBER = rf"(?P<number>1[0-5]|[0-9]|{'|'.join(SPELLED)})"
_END = rf"(?:the |an? )?(?:(?P<kind>open|single|plain|double)[ -]?)?{_NUMBER}(?: end)?"
# For each code, how it is printed, and then all that is read as it.
PLACES_IN_WORDS = {
    ON_DOUBLE: ("the double", "(the |a )?double"),
    ON_SPINNER: ("the spinner", "(the |a )?(spinner('?s? side)?|side of the spinner)"),
    ON_SPINNERS_END: ("the spinner's end", "(the |an? )?(spinner'?s? end|end of the spinner)"),
    ON_SHARED_TRAIN: ("the Mexican train", "(the )?(mexican|shared|public)( train)?"),
    ON_OWN_TRAIN: ("my train", "((my|your|his|her|their)( own)?|own) train|mine|my own"),
}
_VERBS = {"deal": "gets", "engine": "engine", "draw": "draws", "play": "plays", "pass": "passes"}
_ACTIONS = {word: action for action, verb in _VERBS.items() for word in (action, verb)}


def _match(pattern: str, text: object) -> re.Match[str] | None:
    if not isinstance(text, str):
        return None
    plain = text.replace("\ufeff", "").replace("\u2019", "'")
    return re.fullmatch(pattern, " ".join(plain.lower().split()))


def _number(found: re.Match[str], group: str, default: int = UNUSED) -> int:
    return default if found[group] is None else int(found[group])


def _read_move(found: re.Match[str]) -> tuple[int, int, int] | None:
    """The halves and the place. None if the words for the place mean nothing."""
    a, b, words = _number(found, "a"), _number(found, "b"), found["place"]
    if words is None:
        return a, b, UNUSED
    if place := re.fullmatch(_PLACE, words):
        return a, b, int(place[1] or place[2])
    if end := re.fullmatch(_END, words):
        number = SPELLED.index(end["number"]) if end["number"].isalpha() else int(end["number"])
        if end["kind"] == "double":
            return _against(a, b, number, number)
        return a, b, (ON_SINGLE if end["kind"] in ("single", "plain") else ON_NUMBER) - number
    if tile := re.fullmatch(f"(?:the )?{_TILE}", words):
        return _against(a, b, _number(tile, "a"), _number(tile, "b"))
    codes = (code for code, (_, read) in PLACES_IN_WORDS.items() if re.fullmatch(read, words))
    return next(((a, b, code) for code in codes), None)


def _against(a: int, b: int, *there: int) -> tuple[int, int, int] | None:
    if a not in there and b not in there:
        raise InputError(f"{a}-{b} cannot go on the {there[0]}-{there[1]}: they share no number.")
    a, b = (a, b) if a in there else (b, a)
    return (a, b, ON_TILE - (sum(there) - a)) if max(there) in _NUMBERS else None


def _place_text(a: int, place: int) -> str:
    if place in PLACES_IN_WORDS:
        return f" on {PLACES_IN_WORDS[place][0]}"
    if ON_NUMBER - place in _NUMBERS:
        return f" on the {ON_NUMBER - place}"
    if ON_SINGLE - place in _NUMBERS:
        return f" on the single {ON_SINGLE - place}"
    if ON_TILE - place in _NUMBERS:
        return f" on the double {a}" if ON_TILE - place == a else f" on the {a}-{ON_TILE - place}"
    return "" if place == UNUSED else f"@{place}"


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

    A place of -1 stands for wherever the tile fits, and one below that for the words it was
    parsed from.
    """

    a: int
    b: int
    place: int = UNUSED

    @classmethod
    def parse(cls, text: str) -> "Move":
        """Read a tile with an optional place: `6-4`, `6-4 on the 6`, `6-4@1` or `[6|4] on 1`."""
        found = _match(_MOVE, text)
        move = found and _read_move(found)
        if not move:
            raise InputError(
                f"{text!r} is not a move. Write a tile such as 6-4, and if need be where it goes:"
                " 6-4 on the 6, on the spinner, on the Mexican train, or 6-4@1 for place 1."
            )
        return cls(*move)

    @property
    def tile(self) -> Tile:
        """The tile that is laid."""
        return Tile(self.a, self.b)

    def __repr__(self) -> str:
        return f"{self.a}-{self.b}{_place_text(self.a, self.place)}"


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
        if found and found["verb"] in _ACTIONS and (move := _read_move(found)):
            seat, points = _number(found, "seat"), _number(found, "points", 0)
            event = cls(seat, _ACTIONS[found["verb"]], *move, points)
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
