"""The pictures, measured: each test reads the geometry back, and compares it with the game."""

import io
import random
from collections import Counter
from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import EVERY_TABLE, any_rules, name_of, new_game, rules_for, seeded
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import EllipseCollection, PatchCollection
from matplotlib.image import imread
from matplotlib.transforms import Bbox

from dominosim import Game, Tile, View
from dominosim._game.table import snapshot
from dominosim._render.arrange import arrange_arm
from dominosim._render.board import Arm, Link
from dominosim._render.compose import compose
from dominosim._render.look import pips

pytestmark = pytest.mark.slow

WHOLE_SET = {"set": 15, "hand": 34, "draws": "all", "target": 0, "rounds": 1}


def random_round(rules, seed):
    """Every position of a first round."""
    game, rng = new_game(rules, seed=seed), random.Random(seed)
    while not game.finished_rounds:
        yield game.copy()
        game.play(rng.choice(game.moves))
    yield game.finished_rounds[0]


def last_position(rules, seed):
    return list(random_round(rules, seed))[-1]


def gaps(points):
    """Between each two unit squares: below 0 if they overlap, and 0 if they touch."""
    apart = np.subtract.outer(points, points)
    return np.round(np.maximum(abs(apart.real), abs(apart.imag)) - 1, 6)


def contacts_in(scene):
    """The pairs of things that touch. A thing is a Tile, or a badge's (kind, text)."""
    squares = [(Tile(a, b), a, at) for a, b, at, _ in scene.played]
    squares += [(Tile(a, b), b, at) for a, b, _, at in scene.played]
    squares += [((b.kind, b.text), None, b.at) for b in scene.badges if b.kind != "marker"]
    found = set()
    near = np.triu(gaps(np.array([at for *_, at in squares], complex)) <= 0, 1)
    for i, j in zip(*np.nonzero(near), strict=True):
        (one, number, _), (other, facing, _) = squares[i], squares[j]
        apart = squares[i][2] - squares[j][2]
        # The inside of a corner is met at a single point.
        if one != other and abs(apart) < 1.4:
            assert None in (number, facing) or number == facing, f"{one} meets {other} wrongly"
            found.add(frozenset((one, other)))
    for cut in {("cut", badge.text) for badge in scene.badges if badge.kind == "cut"}:
        sides = {pair for pair in found if cut in pair}
        assert len(sides) == 2
        found = found - sides | {frozenset().union(*sides) - {cut}}
    return found


def contacts_of(table):
    """The same, from the history alone."""
    if table.first_tile is None:
        return set()
    line = table.family == "line"
    tips = [table.first_tile] * 2 if line else [None] * len(table.ends)
    found, doubles = set(), []
    spinners = {"none": 0, "first": 1, "all": 16}[table.options.get("spinners", "none")]
    for event in table.history:
        if event.action != "play":
            continue
        if event.tile != table.first_tile:
            under, tips[event.place] = tips[event.place], event.tile
            found.add(frozenset((under, event.tile)))
            if under in doubles[:spinners] and sum(under in pair for pair in found) == 2:
                tips += [under, under]
        if event.tile.is_double:
            doubles.append(event.tile)
    found |= {frozenset((tip, ("place", str(place)))) for place, tip in enumerate(tips)}
    return {pair for pair in found if None not in pair}


def check(table):
    scene = compose(snapshot(table))
    tiles = scene.played + scene.held
    points = np.array([at for tile in tiles for at in tile[2:]] + [b.at for b in scene.badges])
    assert (np.triu(gaps(points), 1) >= 0).all(), "two things overlap"
    assert all(abs(tile.at_a - tile.at_b) == pytest.approx(1) for tile in tiles)
    assert 0.5 - 1e-6 <= points.real.min() <= points.real.max() <= scene.width - 0.5 + 1e-6
    assert scene.bottom <= points.imag.min() - 0.5
    on_table = [event.tile for event in table.history if event.action in ("play", "engine")]
    assert sorted(Tile(a, b) for a, b, *_ in scene.played) == sorted(on_table)
    contacts = contacts_in(scene)
    assert contacts == contacts_of(table)
    check_doubles(scene, contacts)
    return scene


def check_doubles(scene, contacts):
    """Tiles meet a double in the middle of a side or, if it is a spinner, end on."""
    laid = {Tile(tile.a, tile.b): tile for tile in scene.played}
    for double in (tile for tile in laid if tile.is_double):
        _, _, one, other = laid[double]
        offsets = [
            (at - (one + other) / 2) / (one - other)
            for pair in contacts
            if double in pair
            for neighbour in pair - {double}
            if neighbour in laid
            for at in laid[neighbour][2:]
        ]
        touching = [complex(round(z.real, 6), round(z.imag, 6)) for z in offsets if abs(z) < 1.6]
        assert set(touching) <= {1j, -1j, 1.5, -1.5}


@pytest.mark.parametrize("rules", EVERY_TABLE, ids=name_of)
def test_every_preset_is_drawn_as_it_was_played_and_in_one_piece(rules):
    for seed in range(4):
        for table in list(random_round(rules, seed))[:: -1 if seed == 0 else -9]:
            assert not [badge for badge in check(table).badges if badge.kind == "cut"]


@seeded(120)
@given(any_rules("line") | any_rules("train"), st.integers(0, 99))
def test_any_rules_are_drawn_as_they_were_played(rules, seed):
    positions = list(random_round(rules, seed))
    for table in (positions[0], positions[len(positions) // 2], positions[-1]):
        check(table)


@pytest.mark.parametrize("spinners", ["none", "first", "all"])
def test_a_whole_double_15_set_fits_without_overlaps(spinners):
    rules = rules_for("muggins", 4, WHOLE_SET | {"spinners": spinners})
    scenes = [check(last_position(rules, seed)) for seed in range(20)]
    assert max(len(scene.played) for scene in scenes) > 120
    cut = sum(any(badge.kind == "cut" for badge in scene.badges) for scene in scenes)
    # With every double a spinner, some layouts have to be cut, which tests the cuts too.
    assert 0 < cut <= 8 if spinners == "all" else cut == 0
    assert max(scene.width for scene in scenes) < (110 if spinners == "all" else 60)


def test_two_very_long_trains_fold_into_rows():
    options = {"set": 15, "hand": 67, "opening": "single"}
    for seed in range(15):
        scene = check(last_position(rules_for("mexican-train", 2, options), seed))
        assert len(scene.played) > 90
        assert scene.width < 34


def test_a_train_with_no_corner_to_turn_is_cut():
    # A corner takes two plain tiles in a row.
    links = [link for n in range(15) for link in (Link(n, n + 1), Link(n + 1, n + 1))]
    board = arrange_arm(Arm(0, tuple(links)))
    [(_, rest)] = board.ends
    assert board.tiles
    assert rest.links == tuple(links[len(board.tiles) :]) != ()


@pytest.mark.parametrize("number", range(16))
@pytest.mark.parametrize("along", [1, 1j, -1, -1j])
def test_a_half_has_its_number_of_separate_pips(number, along):
    centres, diameter = pips(number, 0, along)
    assert len(centres) == number
    assert all(abs(a - b) > diameter for a, b in combinations(centres, 2))
    assert all(max(abs(z.real), abs(z.imag)) + diameter / 2 < 0.45 for z in centres)


def tiles_in(figure):
    """Count the pips on each half of each rectangle that the figure draws."""
    drawn = {type(each): each for each in figure.axes[0].collections}
    dots = drawn[EllipseCollection].get_offsets()
    for path in drawn[PatchCollection].get_paths():
        box = path.get_extents()
        halves = box.splitx(0.5) if box.width > box.height else box.splity(0.5)
        yield Tile(*(half.count_contains(dots) for half in halves))


def test_the_figure_has_the_right_pips_on_every_tile_up_to_double_15():
    table = last_position(rules_for("muggins", 4, WHOLE_SET), 0)
    whole_set = [Tile(a, b) for a in range(16) for b in range(a + 1)]
    assert sorted(tiles_in(table.picture())) == whole_set


def test_markers_and_the_open_double_are_drawn():
    rules = rules_for("mexican-train-standard")
    table = next(
        position
        for seed in range(20)
        for position in random_round(rules, seed)
        if position.open_double is not None and 0 < len(position.markers) < 4
    )
    scene = compose(snapshot(table))
    starts = {Tile(tile.a, tile.b): tile.at_a.imag for tile in scene.played}
    starts |= {int(b.text): b.at.imag for b in scene.badges if b.kind == "place"}
    rows = [starts[laid[0].tile if laid else train] for train, laid in enumerate(table.layout)]
    assert all(upper > lower for upper, lower in pairwise(rows))
    markers = [badge.at.imag for badge in scene.badges if badge.kind == "marker"]
    assert markers == [rows[train] for train in table.markers]
    figure = table.picture()
    [bodies] = [each for each in figure.axes[0].collections if type(each) is PatchCollection]
    outlines = dict(zip(tiles_in(figure), bodies.get_linewidths(), strict=True))
    number = table.ends[table.open_double]
    assert [tile for tile, width in outlines.items() if width > 1] == [Tile(number, number)]


@pytest.mark.parametrize(
    "rules",
    [
        rules_for("mexican-train-standard", 8),
        rules_for("all-fives", 4, {"teams": True}),
        rules_for("muggins", 4, WHOLE_SET | {"spinners": "all"}),
    ],
    ids=name_of,
)
def test_no_text_covers_anything_or_leaves_the_figure(rules):
    positions = list(random_round(rules, 1))
    for table in (positions[0], positions[-2]):
        table._names = (r"montecarlo:$\oops$=10...",) * rules.players
        figure = table.picture()
        renderer, axes = FigureCanvasAgg(figure).get_renderer(), figure.axes[0]
        texts = [text.get_window_extent(renderer) for text in axes.texts]
        [bodies] = [each for each in axes.collections if type(each) is PatchCollection]
        tiles = [path.get_extents().transformed(axes.transData) for path in bodies.get_paths()]
        for box in texts:
            assert box.count_overlaps(texts + tiles) == 1
            assert Bbox.union([box, figure.bbox]).bounds == figure.bbox.bounds


@pytest.mark.parametrize("preset", ["muggins", "mexican-train-standard"])
def test_a_views_picture_is_that_of_somebody_who_never_knew_the_other_hands(preset):
    game = list(random_round(rules_for(preset), 3))[-3]
    view = game.view(0)
    outsider = View.from_history(preset, seat=0, hand=view.hand, history=view.history)
    assert view._repr_png_() == outsider._repr_png_() != game._repr_png_()
    assert str(view) == str(outsider) != str(game)
    seen = [*view.hand, *(e.tile for e in view.history if e.action in ("play", "engine"))]
    backs = [Tile(0, 0)] * sum(view.tile_counts[1:])
    assert Counter(tiles_in(view.picture())) == Counter(seen + backs)


def test_a_position_shows_itself_in_a_notebook_and_saves(tmp_path):
    game = Game("muggins")
    assert imread(io.BytesIO(game._repr_png_())).std() > 0.05
    game.picture().savefig(tmp_path / "table.svg")
    assert ElementTree.parse(tmp_path / "table.svg").getroot().tag.endswith("svg")
