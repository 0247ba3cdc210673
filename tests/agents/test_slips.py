"""The bot with human slips."""

import json
from itertools import pairwise

import pytest
from running import run

import dominosim
from dominosim import Game, InputError
from dominosim._players.player import resolve_agent

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*dominosim learn")]


def human(skill):
    return f"bot:skill={skill},slips=human"


@pytest.mark.parametrize(("preset", "games"), [("muggins", 100), ("mexican-train", 1000)])
def test_strength_rises_from_below_greedy_to_neural(preset, games):
    skills = [human(0.0), human(0.3), human(0.65), "neural"]
    result = dominosim.tournament(preset, [*skills, "greedy"], players=2, games=games)
    gaps = result.head_to_head.set_index(["agent", "opponent"])["rating_gap_low"]
    assert all(
        gaps[upper, lower] > 0 for lower, upper in [*pairwise(skills), (skills[0], "greedy")]
    )
    top = dominosim.run(preset, [human(1), "neural"], games=games).players
    assert top.win_rate[0] == pytest.approx(0.5, abs=0.03)


def blunders(agent):
    """Wins declined, and tiles laid for nothing against the evaluation."""
    declined = wasted = 0
    for seed in range(120):
        game = Game("muggins", seed=seed, options={"target": 40})
        while not game.over:
            view, move = game.view(), game.ask(agent)
            points, needed = (
                {each: view.points(each) for each in view.moves},
                40 - view.scores[view.seat],
            )
            declined += max(points.values()) >= needed > points[move]
            scoring = [each for each in view.moves if each.tile == move.tile and points[each]]
            if scoring and not points[move]:
                values = view.values("neural")
                wasted += max(map(values.get, scoring)) > values[move]
            game.play(move)
    return declined, wasted


def test_it_makes_neither_of_the_blunders_that_the_usual_bot_does():
    assert min(blunders("beginner")) > 5
    assert blunders(human(0)) == blunders(human(0.5)) == (0, 0)


def test_it_sees_a_way_to_go_out_in_one_turn():
    options = {"hand": 3, "set": 6}
    game = Game.from_deal("mexican-train", ["6-6 1-1 2-0", "6-3 3-2 6-2"], options=options)
    while game.turn != 1:
        game.play(game.moves[0])
    view = game.view()
    assert len(view.hand) == 3 < 2 * len(view.moves)
    for seed in range(20):
        world = view.sample(seed)
        world.playout(human(0))
        assert not world.hands[1]
        assert [event.seat for event in world.history[-3:]] == [1] * 3


def test_its_last_tile_takes_the_most_points():
    choices = 0
    for seed in range(400):
        game = Game("muggins", seed=seed, options={"hand": 3, "rounds": 1})
        while not game.over:
            view, move = game.view(), game.ask(human(0))
            if len(view.hand) == 1 and len(points := {*map(view.points, view.moves)}) > 1:
                assert view.points(move) == max(points)
                choices += 1
            game.play(move)
    assert choices > 5


def test_the_parameter_is_unset_by_default_and_in_runs_that_are_older_than_it(tmp_path):
    assert (
        resolve_agent("bot:slips=none") == resolve_agent("bot") != resolve_agent("bot:slips=HUMAN")
    )
    with pytest.raises(InputError, match="Did you mean 'human'"):
        resolve_agent("bot:slips=humane")
    run(tmp_path, agents=["bot", "greedy"], games=4)
    manifest = json.loads((tmp_path / "run.json").read_text())
    for key in ("agents", "entrants"):
        del manifest[key][0]["params"]["slips"]
    (tmp_path / "run.json").write_text(json.dumps(manifest))
    assert run(tmp_path, agents=["bot", "greedy"], games=8).games == 8
