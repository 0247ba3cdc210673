"""A position's picture, drawn with Matplotlib."""

import io
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import EllipseCollection, LineCollection, PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, Polygon
from matplotlib.text import Text

from dominosim._base.pieces import UNUSED, Tile
from dominosim._render.arrange import DISC
from dominosim._render.board import Frame, Laid
from dominosim._render.compose import compose
from dominosim._render.fonts import add_fallbacks
from dominosim._render.look import (
    BACK,
    BLUE,
    CLOTH,
    HUB,
    INK,
    IVORY,
    LATEST,
    LOCOMOTIVE,
    MARGIN,
    RED,
    SEAM,
    WHEELS,
    due_double,
    latest_tiles,
    pip_colours,
    pips,
)
from dominosim._render.rings import THICKNESS, rings
from dominosim._render.scene import Badge, Label, Scene
from dominosim._render.snapshot import Snapshot

_INCHES = 0.34  # for half a tile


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


def draw_table(table: Snapshot) -> Plot:
    scene = compose(table)
    figure, axes = _sheet(scene)
    top, bottom = scene.cloth
    axes.add_patch(_box(Frame(-0.4, scene.width + 0.4, bottom, top), 0.3, color=CLOTH, zorder=0))
    for hub in scene.hubs:
        axes.add_patch(_box(hub, 0.3, color=HUB, zorder=0))
    tiles = scene.played + scene.held
    _draw_bodies(axes, tiles, table)
    face_up = [tile for tile in tiles if tile.a != UNUSED]
    _draw_faces(axes, face_up, pip_colours(table))
    for badge in scene.badges:
        _draw_badge(axes, badge)
    for label in scene.labels:
        _draw_label(axes, label)
    for frame, radius, colour, dashed in rings(scene, table.correction):
        line = {"linewidth": 72 * _INCHES * THICKNESS, "linestyle": (0, (2, 1)) if dashed else "-"}
        axes.add_patch(_box(frame, radius, fill=False, edgecolor=colour, zorder=3, **line))
    return figure


def _sheet(scene: Scene) -> tuple[Plot, Axes]:
    width, height = scene.width + 2 * MARGIN, 2 * MARGIN - scene.bottom
    figure = Plot(figsize=(width * _INCHES, height * _INCHES), dpi=120, facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-MARGIN, scene.width + MARGIN), ylim=(scene.bottom - MARGIN, MARGIN))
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
    bodies, latest = [], latest_tiles(table)
    for a, b, at_a, at_b in tiles:
        (left, right), (bottom, top) = map(sorted, zip(_xy(at_a), _xy(at_b), strict=True))
        reach = 0.5 - SEAM
        frame = Frame(left - reach, right + reach, bottom - reach, top + reach)
        colour = BACK if a == UNUSED else LATEST if Tile(a, b) in latest else IVORY
        edge, line = (RED, 2.2) if Tile(a, b) == due_double(table) else (INK, 0.8)
        bodies.append(_box(frame, 0.12, facecolor=colour, edgecolor=edge, linewidth=line))
    axes.add_collection(PatchCollection(bodies, match_original=True, zorder=1))


def _draw_faces(axes: Axes, tiles: Sequence[Laid], palette: Sequence[str]) -> None:
    centres: list[tuple[float, float]] = []
    bars, sizes, colours = [], [], []
    for a, b, at_a, at_b in tiles:
        middle, along = (at_a + at_b) / 2, at_b - at_a
        bars.append([_xy(middle + side * along) for side in (0.38j, -0.38j)])
        for number, at in ((a, at_a), (b, at_b)):
            spots, size = pips(number, at, along)
            centres += map(_xy, spots)
            sizes += [size] * number
            colours += [palette[number]] * number
    axes.add_collection(LineCollection(bars, colors=INK, linewidths=0.7, zorder=2))
    if centres:
        place: dict[str, Any] = {"offsets": centres, "offset_transform": axes.transData}
        dots = EllipseCollection(sizes, sizes, 0, units="xy", facecolors=colours, zorder=2, **place)
        axes.add_collection(dots)


def _draw_badge(axes: Axes, badge: Badge) -> None:
    if badge.kind == "marker":
        axes.add_patch(Polygon([_xy(badge.at + p / 18) for p in LOCOMOTIVE], color=RED, lw=0))
        for wheel in WHEELS:
            axes.add_patch(Circle(_xy(badge.at + wheel / 18), 0.15, color=INK, lw=0))
        return
    fill, ink = (BLUE, "white") if badge.kind == "place" else ("white", BLUE)
    axes.add_patch(Circle(_xy(badge.at), DISC, facecolor=fill, edgecolor=BLUE))
    style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "weight": "bold"}
    axes.text(*_xy(badge.at), badge.text, color=ink, size=9, **style)


def _draw_label(axes: Axes, label: Label) -> None:
    weight = "bold" if label.strong else "normal"
    style: dict[str, Any] = {"va": "center", "parse_math": False, "usetex": False}
    axes.text(*_xy(label.at), label.text, color=INK, size=10.5, weight=weight, **style)
