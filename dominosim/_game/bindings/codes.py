"""Between the engine's packed tiles and moves and the ones that people read."""

from collections.abc import Iterable, Sequence
from functools import cache
from inspect import unwrap

from dominosim._base.pieces import Move, Tile
from dominosim._engine.records import Tiles
from dominosim._engine.tiles import make_move, place_of, showing, touching
from dominosim._game.bindings.memory import blank

# The engine's own one-line definitions, run as plain Python.
_pack, _place = unwrap(make_move), unwrap(place_of)
_touching, _showing = unwrap(touching), unwrap(showing)


@cache
def move_code(move: Move) -> int:
    return int(_pack(move.place, move.a, move.b))


def tile_code(tile: Sequence[int]) -> int:
    return int(_pack(0, *tile))


@cache
def move_from(code: int) -> Move:
    return Move(_touching(code), _showing(code), _place(code))


@cache
def whole_set(highest: int) -> tuple[Tile, ...]:
    """0-0, 1-0, 1-1, 2-0 and so on."""
    return tuple(Tile(a, b) for a in range(highest + 1) for b in range(a + 1))


def tiles_from(tiles: Tiles, highest: int) -> tuple[Tile, ...]:
    suits = tiles.suit[:]
    return tuple(tile for tile in whole_set(highest) if suits[tile.high] >> tile.low & 1)


def tiles_record(tiles: Iterable[Sequence[int]]) -> Tiles:
    record = blank(Tiles)
    suits = record.suit
    for a, b in tiles:
        suits[a] |= 1 << b
        suits[b] |= 1 << a
    return record


def bits(mask: int) -> tuple[int, ...]:
    return tuple(bit for bit in range(mask.bit_length()) if mask >> bit & 1)
