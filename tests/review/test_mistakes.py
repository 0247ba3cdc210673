"""Mistakes as a review, a replay and a report show them."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from running import printed, run

import dominosim
from dominosim import Game, Move, View, plots
from dominosim._game.legality import find_move
from dominosim._render.look import BLUE, RED

NAMES = ["North", "East", "South", "West"]


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """North's and South's hands are known."""
    game = Game("dominican", seed=1, options={"target": 100})
    game.playout("random")
    path = tmp_path_factory.mktemp("night") / "night.txt"
    path.write_text(re.sub("(East|West) holds.*", "", dominosim.record_of(game, NAMES)))
    return path


@pytest.fixture(scope="module")
def result(record):
    return dominosim.analyze(record, out=record.parent / "out", progress=False)


def marked(*arguments):
    rounds = json.loads(printed("replay", *map(str, arguments), "--json"))["rounds"]
    events = ((each["round_id"], event) for each in rounds for event in each["events"])
    return {(at, event["step"]): event["mistake"] for at, event in events if "mistake" in event}


def test_a_review_speaks_of_lines_names_and_numbers_that_show(record, result):
    lines, text = record.read_text().split("\n"), " ".join(str(result).split())
    assert len(result.mistakes) == 6
    for mistake in result.mistakes.itertuples():
        assert re.search(rf"{mistake.name} {mistake.row} {mistake.loss:.1%} (.*?) ", text)
        assert lines[mistake.row - 1].startswith(f"{mistake.name} {mistake.move[:3]}")
        assert mistake.reason in text
    assert not re.search(r"@|seat \d", text.partition("Saved in")[0].replace(str(record), ""))
    assert "gives no hand of theirs: East and West." in text


def test_a_replay_marks_each_mistake_with_its_loss_and_the_better_move(record, result):
    graded = result.decisions.query("loss >= 0.0005").set_index(["round_id", "step"])
    marks = marked(record, "--mistakes")
    assert {at: (mark["loss"], mark["better"]) for at, mark in marks.items()} == {
        at: (pytest.approx(row.loss, abs=1e-6), row.better) for at, row in graded.iterrows()
    }
    assert marked(record) == {}
    text = " ".join(printed("replay", str(record), "--mistakes").split())
    assert text.count("? That gave up") == len(marks) > 5
    for mark in marks.values():
        assert re.search(f"gave up {mark['loss']:.1%} .*, which {re.escape(mark['reason'])}", text)


def test_a_stored_game_and_a_saved_one_are_marked_alike(tmp_path):
    run(tmp_path / "run", rules="muggins", agents=["greedy", "greedy"], games=1)
    game = Game("muggins")
    game.playout("greedy")
    (tmp_path / "game.json").write_text(json.dumps(game.to_dict()))
    marks = marked(tmp_path / "run", 0, "--mistakes")
    assert marks == marked(tmp_path / "game.json", "--judge", "neural") != {}
    second = {at: mark for at, mark in marks.items() if at[0] == 1}
    assert marked(tmp_path / "run", 0, "--mistakes", "--round", 1) == second


def test_a_replays_page_has_a_slide_for_each_mistake(record, tmp_path):
    marks = marked(record, "--mistakes", "--html", tmp_path / "game.html")
    page = BeautifulSoup((tmp_path / "game.html").read_text(), "html.parser")
    data = json.loads(page.find(id="data").string)
    slides = [slide for slide in data["steps"] if slide["mistake"]]
    assert [(slide["round"], slide["step"] + 1) for slide in slides] == [*marks]
    for slide in slides:
        hands = "".join(data["lines"][line] for line in slide["hands"])
        assert (hands.count('class="played"'), hands.count('class="better"')) == (1, 1)


def centre(rect):
    x, y, width, height = (float(rect[key]) for key in ("x", "y", "width", "height"))
    return pytest.approx((x + width / 2, y + height / 2), abs=0.2)


def test_a_report_rings_the_tile_and_the_place_of_both_moves(result):
    page = BeautifulSoup(dominosim.report(result.folder).read_text(), "html.parser")
    figures = page.find_all("figure")
    assert len(figures) == len(result.mistakes)
    for figure, mistake in zip(figures, result.mistakes.itertuples(), strict=True):
        view = View.from_dict(json.loads(mistake.view))
        said = re.search(r"played (.*?)\. .*Better is (.*?), which", figure.figcaption.text)
        moves = map(Move.parse, (mistake.move, mistake.better))
        for move, words, colour in zip(moves, said.groups(), (RED, BLUE), strict=True):
            assert find_move(view, words)[0] == find_move(view, move)[0]
            ringed = [figure.find(attrs={"data-tile": str(move.tile)}).parent]
            ringed += figure.find_all(attrs={"data-place": str(move.place)})
            spots = [re.match(r"translate\((\S+) (\S+)\)", each["transform"]) for each in ringed]
            rings = figure.find_all("rect", stroke=colour, fill="none")
            assert [(float(x[1]), float(x[2])) for x in spots] == [*map(centre, rings)]


def test_the_beliefs_are_the_movers_and_the_known_tiles_are_framed(record, result):
    mistake = next(result.mistakes.itertuples())
    position = dominosim.replay(record).at(mistake.round_id, mistake.step - 1)
    chances, partner = position.view().beliefs(), (mistake.seat + 2) % 4
    figures = plots.figures(result)
    assert "Better is" in figures["mistake_1"].get_suptitle()
    panels = figures["mistake_1_beliefs"].axes[:3]
    for seat, axes in zip(chances, panels, strict=False):
        assert axes.get_title().startswith(NAMES[seat])
        grid = axes.images[0].get_array()
        assert [grid[Move.parse(tile).tile] for tile in chances.index] == [*chances[seat]]
        framed = {(round(box.get_y() + 0.45), round(box.get_x() + 0.45)) for box in axes.patches}
        assert framed == ({*position.hands[seat]} if seat == partner else set())
