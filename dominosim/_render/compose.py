"""From a position to a scene."""

from dominosim._render.arrange import PAPER, Outline
from dominosim._render.rings import KEY
from dominosim._render.scene import Scene, add_hands, drawing_for
from dominosim._render.snapshot import Snapshot
from dominosim._render.text import facts, headline

_NARROWEST_CLOTH = 16.5
_HANDS_WIDTH = 17.25  # of 15 tiles


def compose(table: Snapshot) -> Scene:
    """The headline, the cloth and the hands."""
    scene, drawing = Scene(), drawing_for(table.rules)
    groups, width = drawing.arrange(table, PAPER)
    scene.width = max(scene.width, width)
    scene.write(headline(table), strong=True)
    scene.write(facts(table))
    if table.correction:
        scene.write(KEY)
    top = scene.bottom - 0.3
    scene.bottom = top - 0.5
    drawing.add_layout(scene, table, groups)
    scene.cloth = (top, scene.bottom)
    add_hands(scene, table, in_pairs=True)
    return scene


def compose_cloth(table: Snapshot, outline: Outline) -> Scene:
    """The cloth alone, for a page that shows the rest in its own way."""
    drawing = drawing_for(table.rules)
    groups, width = drawing.arrange(table, outline)
    scene = Scene(max(width, _NARROWEST_CLOTH), outline=outline)
    drawing.add_layout(scene, table, groups)
    return scene


def compose_hands(table: Snapshot) -> Scene:
    """The hands alone, in one column."""
    scene = Scene(_HANDS_WIDTH)
    add_hands(scene, table, in_pairs=False)
    return scene
