"""The pips on half a tile, from 0 to 15, as manufactured sets arrange them."""

from collections.abc import Iterable


def _grid(along: Iterable[float], across: Iterable[float]) -> list[complex]:
    return [complex(x, y) for y in across for x in along]


_THREE, _FOUR, _EDGES = (-1, 0, 1), (-1, -1 / 3, 1 / 3, 1), (-1, 1)
_SLANT = [-1 - 1j, 1 + 1j]
_CORNERS = _grid(_EDGES, _EDGES)
_TWO_THREES = _grid(_THREE, _EDGES)
_TWO_FOURS = _grid(_FOUR, _EDGES)
_RING = _TWO_FOURS + _grid(_EDGES, _FOUR[1:3])
_PATTERNS: list[list[complex]] = [
    [],
    [0],
    _SLANT,
    [*_SLANT, 0],
    _CORNERS,
    [*_CORNERS, 0],
    _TWO_THREES,
    [*_TWO_THREES, 0],
    [*_TWO_THREES, -1, 1],
    _grid(_THREE, _THREE),
    [*_TWO_FOURS, -1, 1],
    [*_TWO_FOURS, *_THREE],
    _grid(_FOUR, _THREE),
    [*_RING, 0],
    [*_RING, *(corner / 3 for corner in _SLANT)],
    [*_RING, -1 / 3 - 1j / 3, -1 / 3 + 1j / 3, 1 / 3],
]


def pips(number: int, centre: complex, along: complex) -> tuple[list[complex], float]:
    """The pips' centres and their diameter, on a unit square of a tile that lies `along`."""
    spread, diameter = (0.26, 0.19) if number < 10 else (0.29, 0.15)
    return [centre + spread * along * pip for pip in _PATTERNS[number]], diameter
