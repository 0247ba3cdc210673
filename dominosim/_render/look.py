"""The colours and shapes of tiles and marks, in units of half a tile."""

from collections.abc import Iterable

from dominosim._base.pieces import Tile
from dominosim._render.snapshot import Snapshot

MARGIN = 0.8
SEAM = 0.03  # between tiles that touch
INK, IVORY, BACK = "#1E1E1E", "#FFFDF5", "#8793A1"
CLOTH, HUB, LATEST, RED, BLUE = "#D7E8DA", "#B4CFBA", "#FFE58A", "#C62F1D", "#1F5FA8"
# Large sets colour their pips by number, since eleven and twelve are hard to tell at a glance.
_PIP_COLOURS = (
    *(INK, "#0086B3", "#1B8A3A", "#D6336C", "#7A4A21", "#1F3FBF", "#B8860B", "#8E3FB5"),
    *("#0B6B5D", "#4B2A85", "#E2600A", "#9C1B1B", "#4D5560", "#5F8A00", "#C026A8", INK),
)
_LARGEST_PLAIN_SET = 6
LOCOMOTIVE = (
    *(-9 - 4j, -9 + 7j, -2 + 7j, -2 + 2j, 3 + 2j, 2.5 + 7j),
    *(6.5 + 7j, 6 + 2j, 8 + 2j, 8 - 2j, 10 - 4j),
)
WHEELS = (-5 - 5.5j, 4 - 5.5j)  # like the locomotive, in eighteenths


def pip_colours(table: Snapshot) -> tuple[str, ...]:
    """By number."""
    plain = int(table.rules.options["set"]) <= _LARGEST_PLAIN_SET
    return (INK,) * len(_PIP_COLOURS) if plain else _PIP_COLOURS


def latest_tiles(table: Snapshot) -> list[Tile | None]:
    return [event.tile for event in table.history if event.action == "play"][-1:]


def due_double(table: Snapshot) -> Tile | None:
    """The one that has to be covered."""
    return None if table.open_double is None else Tile(*[table.ends[table.open_double]] * 2)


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
