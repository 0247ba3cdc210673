"""A position's picture, drawn with Matplotlib."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import EllipseCollection, LineCollection, PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, Polygon
from matplotlib.text import Text

from dominosim._base.pieces import UNUSED, Tile
from dominosim._render.board import Frame, Laid
from dominosim._render.fonts import add_fallbacks
from dominosim._render.scene import Badge, Label, Scene, add_hands, drawing_for
from dominosim._render.snapshot import Snapshot
from dominosim._render.text import facts, headline

_INCHES = 0.34  # for half a tile
_MARGIN = 0.8
_SEAM = 0.03  # between tiles that touch
_INK, _IVORY, _BACK = "#1E1E1E", "#FFFDF5", "#8793A1"
_CLOTH, _HUB, _LATEST, _RED, _BLUE = "#D7E8DA", "#B4CFBA", "#FFE58A", "#C62F1D", "#1F5FA8"
# Large sets colour their pips by number, since eleven and twelve are hard to tell at a glance.
_PIP_COLOURS = (
    *(_INK, "#0086B3", "#1B8A3A", "#D6336C", "#7A4A21", "#1F3FBF", "#B8860B", "#8E3FB5"),
    *("#0B6B5D", "#4B2A85", "#E2600A", "#9C1B1B", "#4D5560", "#5F8A00", "#C026A8", _INK),
)
_LARGEST_PLAIN_SET = 6
_LOCOMOTIVE = (
    *(-9 - 4j, -9 + 7j, -2 + 7j, -2 + 2j, 3 + 2j, 2.5 + 7j),
    *(6.5 + 7j, 6 + 2j, 8 + 2j, 8 - 2j, 10 - 4j),
)


class Plot(Figure):
    """A figure that shows itself in a notebook, although pyplot does not know of it."""

    def draw(self, renderer: RendererBase) -> None:
        for text in self.findobj(Text):
            add_fallbacks(text)
        super().draw(renderer)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def compose(table: Snapshot) -> Scene:
    scene, drawing = Scene(), drawing_for(table.rules)
    groups, width = drawing.arrange(table)
    scene.width = max(scene.width, width)
    scene.write(headline(table), strong=True)
    scene.write(facts(table))
    top = scene.bottom - 0.3
    scene.bottom = top - 0.5
    drawing.add_layout(scene, table, groups)
    scene.cloth = (top, scene.bottom)
    add_hands(scene, table)
    return scene


def draw_table(table: Snapshot) -> Plot:
    scene = compose(table)
    figure, axes = _sheet(scene)
    top, bottom = scene.cloth
    axes.add_patch(_box(Frame(-0.4, scene.width + 0.4, bottom, top), 0.3, color=_CLOTH, zorder=0))
    if scene.hub is not None:
        axes.add_patch(_box(scene.hub, 0.3, color=_HUB, zorder=0))
    tiles = scene.played + scene.held
    _draw_bodies(axes, tiles, table)
    face_up = [tile for tile in tiles if tile.a != UNUSED]
    _draw_faces(axes, face_up, coloured=int(table.rules.options["set"]) > _LARGEST_PLAIN_SET)
    for badge in scene.badges:
        _draw_badge(axes, badge)
    for label in scene.labels:
        _draw_label(axes, label)
    return figure


def _sheet(scene: Scene) -> tuple[Plot, Axes]:
    width, height = scene.width + 2 * _MARGIN, 2 * _MARGIN - scene.bottom
    figure = Plot(figsize=(width * _INCHES, height * _INCHES), dpi=120, facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-_MARGIN, scene.width + _MARGIN), ylim=(scene.bottom - _MARGIN, _MARGIN))
    axes.set_aspect("equal")
    axes.set_axis_off()
    return figure, axes


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _box(frame: Frame, radius: float, **style: Any) -> FancyBboxPatch:
    size = frame.right - frame.left, frame.top - frame.bottom
    shape = f"round,pad=0,rounding_size={radius}"
    return FancyBboxPatch((frame.left, frame.bottom), *size, boxstyle=shape, **style)


def _draw_bodies(axes: Axes, tiles: Sequence[Laid], table: Snapshot) -> None:
    latest = next((e.tile for e in reversed(table.history) if e.action == "play"), None)
    due = None if table.open_double is None else (table.ends[table.open_double],) * 2
    bodies = []
    for a, b, at_a, at_b in tiles:
        (left, right), (bottom, top) = map(sorted, zip(_xy(at_a), _xy(at_b), strict=True))
        reach = 0.5 - _SEAM
        frame = Frame(left - reach, right + reach, bottom - reach, top + reach)
        colour = _BACK if a == UNUSED else _LATEST if Tile(a, b) == latest else _IVORY
        edge, line = (_RED, 2.2) if (a, b) == due else (_INK, 0.8)
        bodies.append(_box(frame, 0.12, facecolor=colour, edgecolor=edge, linewidth=line))
    axes.add_collection(PatchCollection(bodies, match_original=True, zorder=1))


def _draw_faces(axes: Axes, tiles: Sequence[Laid], coloured: bool) -> None:
    centres: list[tuple[float, float]] = []
    bars, sizes, colours = [], [], []
    for a, b, at_a, at_b in tiles:
        middle, along = (at_a + at_b) / 2, at_b - at_a
        bars.append([_xy(middle + side * along) for side in (0.38j, -0.38j)])
        for number, at in ((a, at_a), (b, at_b)):
            spots, size = pips(number, at, along)
            centres += map(_xy, spots)
            sizes += [size] * number
            colours += [_PIP_COLOURS[number] if coloured else _INK] * number
    axes.add_collection(LineCollection(bars, colors=_INK, linewidths=0.7, zorder=2))
    if centres:
        place: dict[str, Any] = {"offsets": centres, "offset_transform": axes.transData}
        dots = EllipseCollection(sizes, sizes, 0, units="xy", facecolors=colours, zorder=2, **place)
        axes.add_collection(dots)


def _draw_badge(axes: Axes, badge: Badge) -> None:
    if badge.kind == "marker":
        axes.add_patch(Polygon([_xy(badge.at + p / 18) for p in _LOCOMOTIVE], color=_RED, lw=0))
        for wheel in (-5 - 5.5j, 4 - 5.5j):
            axes.add_patch(Circle(_xy(badge.at + wheel / 18), 0.15, color=_INK, lw=0))
        return
    fill, ink = (_BLUE, "white") if badge.kind == "place" else ("white", _BLUE)
    axes.add_patch(Circle(_xy(badge.at), 0.38, facecolor=fill, edgecolor=_BLUE))
    style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "weight": "bold"}
    axes.text(*_xy(badge.at), badge.text, color=ink, size=9, **style)


def _draw_label(axes: Axes, label: Label) -> None:
    weight = "bold" if label.strong else "normal"
    style: dict[str, Any] = {"va": "center", "parse_math": False, "usetex": False}
    axes.text(*_xy(label.at), label.text, color=_INK, size=10.5, weight=weight, **style)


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
