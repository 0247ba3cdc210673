"""A scene as SVG. It has no ids and no style sheet, so any number can share a page.

Each element that moves is on a line of its own, and classes name the parts for a page to restyle.
"""

import cmath
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape

from dominosim._base.pieces import UNUSED, Tile
from dominosim._render import look
from dominosim._render.arrange import DISC, Outline
from dominosim._render.board import Frame, Laid
from dominosim._render.compose import compose, compose_cloth, compose_hands
from dominosim._render.rings import THICKNESS, Ring, rings
from dominosim._render.scene import Badge, Label, Scene
from dominosim._render.snapshot import Snapshot
from dominosim._render.text import headline

UNIT = 32  # pixels for half a tile
_CLOTH_MARGIN = 0.4


def table_svg(table: Snapshot) -> str:
    """The whole picture: the headline, the cloth and the hands."""
    scene, margin = compose(table), look.MARGIN
    sheet = Frame(-margin, scene.width + margin, scene.bottom - margin, margin)
    top, bottom = scene.cloth
    cloth = Frame(-_CLOTH_MARGIN, scene.width + _CLOTH_MARGIN, bottom, top)
    ground = [_box(sheet, 0, 'fill="#fff"'), _box(cloth, 0.3, f'fill="{look.CLOTH}"')]
    parts = _parts(scene, table, look.latest_tiles(table))
    return _svg(sheet, headline(table), [*ground, *parts])


def cloth_svg(table: Snapshot, outline: Outline, latest: Collection[Tile | None]) -> str:
    """The tiles on the table, with no ground."""
    scene, margin = compose_cloth(table, outline), _CLOTH_MARGIN
    sheet = Frame(-margin, scene.width + margin, scene.bottom, margin)
    ends = ", ".join(map(str, table.ends))
    about = f"The ends show {ends}" if ends else "An empty table"
    return _svg(sheet, about, _parts(scene, table, latest))


def hands_svg(table: Snapshot) -> str:
    scene = compose_hands(table)
    sheet = Frame(-2 * THICKNESS, scene.width, scene.bottom - THICKNESS, 0)  # with room for a ring
    return _svg(sheet, "The hands", _parts(scene, table, ()))


def tile_svg(tile: Tile, table: Snapshot) -> str:
    """One tile, upright."""
    laid = _tile(Laid(*tile, 0.5j, -0.5j), look.pip_colours(table), look.IVORY, due=False)
    return _svg(Frame(-0.5, 0.5, -1, 1), str(tile), [laid])


def _px(length: float) -> str:
    return f"{round(UNIT * length, 1) + 0.0:g}"


def _xy(point: complex) -> str:
    return f"{_px(point.real)} {_px(-point.imag)}"


def _svg(sheet: Frame, about: str, parts: Iterable[str]) -> str:
    width, height = _px(sheet.right - sheet.left), _px(sheet.top - sheet.bottom)
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="{_xy(complex(sheet.left, sheet.top))} {width} {height}"'
        f' font-family="system-ui, sans-serif" role="img" aria-label="{escape(about)}">'
    )
    return "\n".join([opening, *parts, "</svg>"])


def _box(frame: Frame, radius: float, attributes: str) -> str:
    return (
        f'<rect x="{_px(frame.left)}" y="{_px(-frame.top)}" width="{_px(frame.right - frame.left)}"'
        f' height="{_px(frame.top - frame.bottom)}" rx="{_px(radius)}" {attributes}/>'
    )


def _parts(scene: Scene, table: Snapshot, latest: Collection[Tile | None]) -> Iterator[str]:
    for hub in scene.hubs:
        yield _box(hub, 0.3, f'class="hub" fill="{look.HUB}"')
    palette, due = look.pip_colours(table), look.due_double(table)
    for laid in (*scene.played, *scene.held):
        tile = Tile(laid.a, laid.b)
        colour = look.BACK if laid.a == UNUSED else look.LATEST if tile in latest else look.IVORY
        yield _tile(laid, palette, colour, tile == due)
    yield from map(_label, scene.labels)
    for badge in scene.badges:
        yield _badge(badge, scene.outline.disc, table.ends if table.by_name else None)
    yield from map(_ring, rings(scene, table.correction))


def _ring(ring: Ring) -> str:
    stroke = f'stroke="{ring.colour}" stroke-width="{_px(THICKNESS)}"'
    kind = 'class="played" stroke-dasharray="7 3"' if ring.dashed else 'class="better"'
    return _box(ring.frame, ring.radius, f'{kind} fill="none" {stroke}')


def _tile(laid: Laid, palette: tuple[str, ...], colour: str, due: bool) -> str:
    angle = round(-math.degrees(cmath.phase(laid.at_b - laid.at_a)))
    place = f"translate({_xy((laid.at_a + laid.at_b) / 2)}) rotate({angle})"
    return f'<g transform="{place}">\n{_face(laid.a, laid.b, palette, colour, due)}</g>'


@lru_cache(maxsize=1024)
def _face(a: int, b: int, palette: tuple[str, ...], colour: str, due: bool) -> str:
    """A tile at the origin, with half `a` on the left."""
    reach = 0.5 - look.SEAM
    edge = f'stroke="{look.RED}" stroke-width="3"' if due else f'stroke="{look.INK}"'
    body = _box(Frame(-0.5 - reach, 0.5 + reach, -reach, reach), 0.12, f'fill="{colour}" {edge}')
    if a == UNUSED:
        return body
    marks = f'<path d="M{_xy(0.38j)}L{_xy(-0.38j)}" stroke="{look.INK}"/>'
    for number, centre in ((a, -0.5), (b, 0.5)):
        spots, diameter = look.pips(number, centre, 1)
        dots = "".join(f"M{_xy(spot)}h0" for spot in spots)  # a round cap makes a dot of each
        marks += f'<path d="{dots}" stroke="{palette[number]}" stroke-width="{_px(diameter)}"/>'
    return f'<g data-tile="{Tile(a, b)}" stroke-linecap="round">{body}{marks}</g>'


def _label(label: Label) -> str:
    weight = ' font-weight="bold"' if label.strong else ""
    return (
        f'<text class="label" transform="translate({_xy(label.at)})" dy=".35em"'
        f' font-size="{_px(0.48)}" fill="{look.INK}"{weight}>{escape(label.text)}</text>'
    )


def _badge(badge: Badge, radius: float, ends: Sequence[int] | None) -> str:
    """A place is labelled with its own number or, given `ends`, with the one that it shows."""
    opening = f'<g class="{badge.kind}" transform="translate({_xy(badge.at)})"'
    if badge.kind == "marker":
        outline = " ".join(_xy(point / 18) for point in look.LOCOMOTIVE)
        wheels = "".join(f"M{_xy(wheel / 18)}h0" for wheel in look.WHEELS)
        return (
            f'{opening}><polygon points="{outline}" fill="{look.RED}"/><path d="{wheels}"'
            f' stroke="{look.INK}" stroke-width="{_px(0.3)}" stroke-linecap="round"/></g>'
        )
    fill, ink, text = "#fff", look.BLUE, badge.text
    if badge.kind == "cut":
        radius = DISC
    else:
        opening += f' data-place="{badge.text}"'
        fill, ink, text = ink, fill, text if ends is None else str(ends[int(text)])
    return (
        f'{opening}><circle r="{_px(radius)}" fill="{fill}" stroke="{look.BLUE}"/><text dy=".35em"'
        f' text-anchor="middle" font-size="{_px(1.2 * radius)}" font-weight="bold" fill="{ink}">'
        f"{escape(text)}</text></g>"
    )
