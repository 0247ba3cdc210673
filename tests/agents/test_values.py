"""Values are chances of winning the game, and a sampling agent says how far to trust its own."""

import numpy as np
import pytest
from logged_games import rules_for
from positions import choices, spread_out

from dominosim import Game

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("agent", "preset", "games"),
    [("neural", "muggins", 1500), ("montecarlo", "block", 5000), ("neural", "mexican-train", 4000)],
)
def test_positions_are_won_as_often_as_they_are_valued(agent, preset, games):
    rng, found = np.random.default_rng(0), []
    for deal in range(games):
        game = Game(preset, seed=8, deal=deal)
        for _ in range(rng.integers(5) if preset == "muggins" else 0):
            if not game.over:
                game.playout(agent, until="round")
        for _ in range(rng.integers(8)):
            if not game.over:
                game.play(game.ask(agent))
        if not game.over and (values := game.values(agent)):
            seat = game.turn
            game.playout(agent)
            found.append((max(values.values()), game.wins[seat]))
    valued, won = np.array(sorted(found)).T
    assert valued[-1] - valued[0] > 0.4
    for third in np.array_split(np.arange(len(found)), 3):
        error = np.sqrt(np.mean(valued[third] * (1 - valued[third])) / len(third))
        assert abs(won[third].mean() - valued[third].mean()) < 0.01 + 3 * error


@pytest.mark.parametrize(
    "agent", ["montecarlo:drop=0", "ismcts:drop=0", "expert:samples=100,drop=0"]
)
def test_the_standard_error_is_about_the_scatter_from_seed_to_seed(agent):
    scatter, stated = [], []
    for view in spread_out(choices(rules_for("muggins"), deals=2), 8):
        move = view.ask("neural")
        scatter.append(np.var([view.values(agent, seed=n)[move] for n in range(20)], ddof=1))
        stated.append(np.mean([view.standard_errors(agent, seed=n)[move] ** 2 for n in range(3)]))
    assert 0.5 < np.sqrt(sum(scatter) / sum(stated)) < 2


def test_an_agent_that_samples_nothing_has_no_error():
    game = Game("muggins")
    assert game.standard_errors("neural") == dict.fromkeys(game.moves, 0.0)
    assert game.standard_errors("greedy") == {}
