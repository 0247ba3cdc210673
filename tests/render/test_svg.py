"""The SVG, read back as a browser would place it."""

import cmath
import math
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from dominosim import Game, Tile
from dominosim._game.table import snapshot
from dominosim._render.arrange import LANDSCAPE, PORTRAIT
from dominosim._render.compose import compose
from dominosim._render.svg import UNIT, cloth_svg

TABLES = [
    ("muggins", 4, {"set": 12, "hand": 20, "spinners": "all", "target": 5000}),
    ("mexican-train-standard", 8, {"set": 15}),
]


@pytest.fixture(params=TABLES, ids=lambda table: table[0], scope="module")
def game(request):
    rules, players, options = request.param
    game = Game(rules, players=players, options=options, seed=1)
    while min(game.tile_counts) > 2:
        game.play(game.ask("greedy"))
    return game


def halves_in(svg):
    """For each tile that is face up, the number of pips in each half and where that half lies."""
    root = ElementTree.fromstring(svg)
    left, top, width, height = map(float, root.get("viewBox").split())
    for placed in root.iterfind("*[@transform]/*[@data-tile]/.."):
        x, y, degrees = map(float, re.findall(r"-?[\d.]+", placed.get("transform")))
        along = cmath.rect(UNIT / 2, math.radians(degrees))
        centres = [complex(x, y) - along, complex(x, y) + along]
        assert all(left < at.real < left + width and top < at.imag < top + height for at in centres)
        pips = [path.get("d").count("M") for path in placed[0][2:]]
        yield (*pips, *(at.conjugate() / UNIT for at in centres))


def test_it_draws_the_scene_that_matplotlib_draws(game):
    scene = compose(snapshot(game))
    drawn = [*halves_in(game._repr_svg_())]
    assert drawn == [pytest.approx(tuple(laid), abs=0.01) for laid in scene.played + scene.held]


def test_a_view_shows_no_hidden_tile(game):
    view = game.view(1)
    shown = {Tile(a, b) for a, b, *_ in halves_in(view._repr_svg_())}
    assert shown >= set(view.hand)
    assert shown.isdisjoint(view.unseen)


@pytest.mark.parametrize("outline", [LANDSCAPE, PORTRAIT])
def test_the_cloth_has_every_end_with_its_number_and_its_last_tile(game, outline):
    names = ("<b>&",) * game.players
    svg = cloth_svg(replace(snapshot(game.view(0)), names=names, by_name=True), outline, [])
    ends = ElementTree.fromstring(svg).iterfind("*[@data-place]")
    assert {int(end.get("data-place")): int(end[1].text) for end in ends} == dict(
        enumerate(game.ends)
    )
    tips = {arm[-1].tile for arm in game.layout if arm}
    assert {Tile(a, b) for a, b, *_ in halves_in(svg)} >= tips
