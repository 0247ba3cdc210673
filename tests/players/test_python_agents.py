from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from logged_games import games_in, new_game, play_batch, rules_for

import dominosim
from dominosim import AgentError, Game, Move

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("preset", ["muggins", "mexican-train"])
def test_an_agent_is_handed_the_view_that_a_game_gives(preset):
    rules, seen = rules_for(preset), []

    def watcher(view, rng):
        seen.append(view)
        return view.moves[-1]

    play_batch(rules, [watcher], deals=1, seed=1)
    game = new_game(rules, seed=1)
    while not game.over:
        if len(game.moves) > 1:  # a forced move does not call the agent
            # The whole record is compared, so nothing hidden can ride along in it.
            assert bytes(seen.pop(0)._record) == bytes(game.view()._record)
        game.play(game.moves[-1])
    assert not seen


def test_a_view_cannot_be_written_to():
    view = Game("muggins").view()
    with pytest.raises(AttributeError):
        view.moves = ()
    with pytest.raises(TypeError):
        view.options["target"] = 5


@pytest.mark.parametrize("spell", [str, lambda move: Move(move.b, move.a, move.place)])
def test_a_move_may_be_returned_as_text_or_either_way_round(spell):
    rules = rules_for("muggins")
    plain = play_batch(rules, [lambda view, rng: view.moves[0]], deals=2)
    spelt = play_batch(rules, [lambda view, rng: spell(view.moves[0])], deals=2)
    assert games_in(plain) == games_in(spelt)


def test_the_generator_differs_from_move_to_move_and_follows_the_seed():
    def draws(seed):
        numbers = []

        def gambler(view, rng):
            numbers.append(rng.random())
            return rng.choice(view.moves)

        play_batch(rules_for("muggins"), [gambler], deals=5, seed=seed)
        return numbers

    first = draws(1)
    assert first == draws(1)
    assert len(set(first) | set(other := draws(2))) == len(first) + len(other)
    assert np.mean(first) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("example", ["python_agent.py:flexible", "numba_agent.py:flexible"])
def test_the_examples_beat_random_with_the_same_games_on_any_threads(example, tmp_path):
    tables = []
    for threads in (1, 3):
        agents, out = [f"{EXAMPLES / example}:follow_up=1.5", "random"], tmp_path / str(threads)
        result = dominosim.run(
            "muggins", agents, games=60, threads=threads, out=out, progress=False
        )
        tables.append(dominosim.load(out).games)
    pd.testing.assert_frame_equal(*tables)
    assert result.players["low"][0] > 0.5


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (lambda view: view.unseen[0], "does not hold it"),
        (lambda view: None, "None is not a move"),
        (lambda view: 0, "0 is not a move"),
        (lambda view: view.moves[99], "IndexError"),
    ],
)
def test_a_bad_answer_stops_the_run_and_names_agent_seed_and_game(answer, complaint):
    def clumsy(view, rng):
        return answer(view)

    with pytest.raises(AgentError, match=rf"clumsy failed in game \d+ of seed 42: .*{complaint}"):
        dominosim.run("muggins", ["greedy", clumsy], games=10, seed=42, progress=False)
