"""The sampler of hidden tiles against brute force."""

import numpy as np
import pytest
from logged_games import rules_for
from positions import choices, moments, spread_out
from scipy.stats import chisquare
from worlds import (
    SMALL_GAMES,
    distance,
    exact_worlds,
    perfect_sample,
    sample_hidden,
    sampled_worlds,
)

SAMPLES = 20_000


def true_world(moment):
    hands, seat = moment.truth.hands, moment.view.seat
    return tuple(frozenset(() if other == seat else hand) for other, hand in enumerate(hands))


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_it_yields_the_possible_worlds_and_no_others_about_as_often_as_it_should(name):
    rng, complete, excess = np.random.default_rng(0), 0, []
    for moment in spread_out(moments(SMALL_GAMES[name], deals=8), 12):
        exact = exact_worlds(moment)
        assert true_world(moment) in exact
        sampled = sampled_worlds(moment.view, sample_hidden(moment.view, SAMPLES))
        assert sampled.keys() <= exact.keys()
        if SAMPLES * min(exact.values()) / exact.total() >= 25:  # so none is missed by bad luck
            assert sampled.keys() == exact.keys()
            complete += 1
        noise = distance(exact, perfect_sample(exact, SAMPLES, rng))
        excess.append(distance(exact, sampled) - noise)
    assert complete >= 6
    assert max(excess) < 0.05


@pytest.mark.parametrize("preset", ["all-fives", "mexican-train"])
def test_every_unseen_tile_is_in_one_place(preset):
    for view in spread_out(choices(rules_for(preset, 4, {"rounds": 2})), 8):
        hidden = sample_hidden(view, 40)
        for index in range(len(hidden)):
            (world,) = sampled_worlds(view, hidden[index : index + 1])
            pile = [divmod(code, 16) for code in hidden["pile"][index, : view.boneyard].tolist()]
            placed = [*pile, *(held for hand in world for held in hand)]
            assert sorted(placed) == sorted(map(tuple, view.unseen))
            sizes = [count * (seat != view.seat) for seat, count in enumerate(view.tile_counts)]
            assert list(map(len, world)) == sizes


def test_the_next_draw_is_any_unseen_tile_while_nothing_is_known():
    view = next(choices(rules_for("muggins")))
    tops = sample_hidden(view, SAMPLES)["pile"][:, view.boneyard - 1]
    counts = np.unique(tops, return_counts=True)[1]
    assert len(counts) == len(view.unseen)
    assert chisquare(counts).pvalue > 0.001
