"""A general network's chances under house rules that it misjudges."""

import numpy as np
import pytest

from dominosim import Game
from dominosim._engine.rulebook import resolve_rules
from dominosim._jit.records import allocate
from dominosim._network.calibration import _rising
from dominosim._network.network import KNOTS, Network
from dominosim._players.networks.files import seat_network

pytestmark = pytest.mark.slow

# Two turns decide it. Left to itself, the network is far too sure of the first.
BRIEF = {"set": 15, "hand": 59, "draws": 0, "target": 30, "award": "none", "lead": "winner"}


def fitted(rules, players=None, **options):
    network = allocate(Network)
    seat_network(network, "", resolve_rules(rules, players, options))
    return network


def test_positions_are_won_as_often_as_they_are_valued():
    valued, won = [], []
    for seed in range(400):
        game = Game("muggins", options=BRIEF, seed=seed)
        seats = []
        while not game.over:
            if len(game.moves) > 1:
                seats.append(game.turn)
                valued.append(max(game.values("neural").values()))
            game.play(game.ask("neural"))
        won += [game.wins[seat] for seat in seats]
    valued, won = np.array(valued), np.array(won)
    assert np.abs(fitted("muggins", **BRIEF).correction).max() > 0.15
    for half in (valued < np.median(valued), valued >= np.median(valued)):
        assert valued[half].mean() == pytest.approx(won[half].mean(), abs=0.05)


def test_the_correction_keeps_the_order_of_chances_and_keeps_them_chances():
    corrected = np.linspace(0, 1, KNOTS) + fitted("muggins", **BRIEF).correction
    assert (np.diff(corrected) > 0).all()
    assert 0 <= corrected[0] < corrected[-1] <= 1


def test_presets_and_long_games_are_left_alone():
    assert not fitted("block", 3).corrected
    assert not fitted("muggins", target=500).corrected


def test_values_that_fall_are_pooled_by_their_weights():
    values, weights = [*np.linspace(0, 1, KNOTS)], [1.0] * KNOTS
    expected = [*values]
    values[4], values[5], weights[4] = 0.24, 0.20, 3.0
    expected[4] = expected[5] = 0.23
    assert _rising(values, weights) == pytest.approx(expected)
