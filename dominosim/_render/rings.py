"""A mistake on a table: a ring round each of the two moves' tiles, and round where each goes."""

from collections.abc import Iterator
from typing import NamedTuple

from dominosim._base.pieces import Tile
from dominosim._render.board import Frame
from dominosim._render.look import BLUE, RED
from dominosim._render.scene import Scene
from dominosim._render.snapshot import BothMoves

KEY = "Dashed red: the move played. Solid blue: the better move."
THICKNESS = 0.11


class Ring(NamedTuple):
    frame: Frame
    radius: float
    colour: str
    dashed: bool


def rings(scene: Scene, correction: BothMoves | None) -> Iterator[Ring]:
    """Where both moves have one tile, or one place, the better move's ring is the outer."""
    if correction is None:
        return
    played, better = correction
    for move, colour in ((played, RED), (better, BLUE)):
        outer = 1.3 * THICKNESS * (colour == BLUE)
        for tile in scene.held:
            if Tile(tile.a, tile.b) == move.tile:
                reach = 0.5 + outer * (played.tile == better.tile)
                yield Ring(_around(tile.at_a, tile.at_b, reach), 0.15, colour, colour == RED)
        for badge in scene.badges:
            if (badge.kind, badge.text) == ("place", str(move.place)):
                reach = 0.48 + outer * (played.place == better.place)
                yield Ring(_around(badge.at, badge.at, reach), reach, colour, colour == RED)


def _around(top: complex, bottom: complex, reach: float) -> Frame:
    return Frame(top.real - reach, top.real + reach, bottom.imag - reach, top.imag + reach)
