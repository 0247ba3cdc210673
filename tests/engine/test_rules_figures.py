"""Whole-game figures from other programs, the two yardsticks, and the fairness of the shuffle.

Seeds are fixed, so nothing here is flaky. Bounds are about four standard errors, plus rounding.
"""

from collections import Counter, defaultdict

import numpy as np
import pytest
from logged_games import games_in, play_batch, referee_for, rules_for
from scipy import stats

pytestmark = pytest.mark.slow

SURPRISE = 1e-4


def first_movers_win_rate(games):
    return games["win"][games["turn_order"] == 0].mean()


@pytest.mark.parametrize(("players", "blocked", "tiles"), [(2, 0.703, 10.37), (4, 0.268, 22.41)])
def test_random_block_games_match_openspiel(players, blocked, tiles):
    deals = 200_000
    rounds = play_batch(rules_for("block", players), ["random"], deals, log="rounds")["rounds"]
    share = np.mean(rounds["ending"] == "blocked")
    assert share == pytest.approx(blocked, abs=0.007)
    assert 7 * players - rounds["tiles_left"].sum() / deals == pytest.approx(tiles, abs=0.04)


def test_greedy_muggins_matches_the_c_program():
    games = play_batch(rules_for("muggins"), ["greedy"], 200_000, log="games")["games"]
    assert first_movers_win_rate(games) == pytest.approx(0.525, abs=0.005)
    assert games["rounds"].mean() == pytest.approx(7.6, abs=0.06)


def test_greedy_mexican_train_matches_the_c_program():
    rules = rules_for("mexican-train", 4)
    games = play_batch(rules, ["greedy"], 300_000, log="games")["games"]
    assert first_movers_win_rate(games) == pytest.approx(0.260, abs=0.004)
    actions = play_batch(rules, ["greedy"], 4000)["moves"]["action"]
    laid = np.isin(actions, ["play", "engine"]).sum()
    assert laid / 4000 == pytest.approx(76, abs=1)


def test_greedy_is_no_better_than_random_at_mexican_train():
    rules = rules_for("mexican-train", 4)
    games = play_batch(rules, ["greedy", *["random"] * 3], 30_000, log="games")["games"]
    assert games["win"][games["player"] == 0].mean() < 0.255


def assert_uniform(picks):
    """`picks[n]` counts which of n equal options was taken, in the order of the places."""
    assert picks[2].total() > 100
    for options, taken in picks.items():
        if options > 1 and taken.total() >= 5 * options:
            counts = [taken[index] for index in range(options)]
            assert stats.chisquare(counts).pvalue > SURPRISE, counts


@pytest.mark.parametrize("agent", ["random", "greedy"])
@pytest.mark.parametrize(("preset", "deals"), [("all-fives", 70), ("mexican-train", 130)])
def test_the_yardsticks_pick_evenly_among_what_their_definitions_allow(agent, preset, deals):
    # With multiples of 3, or many trains, ties are common.
    changes = {"multiple": 3, "set": 9, "hand": 15} if preset == "all-fives" else {"shared": True}
    rules, picks = rules_for(preset, None, changes), defaultdict(Counter)
    for logged in games_in(play_batch(rules, [agent], deals, seed=3)):
        for current, row in referee_for(rules).follow(logged["moves"]):
            if row.action != "play":
                continue
            options = [min(group, key=lambda play: play[2]) for group in current.distinct_plays()]
            if agent == "greedy":
                greed = {play: (current.points_for(play), play[0] + play[1]) for play in options}
                options = [play for play in options if greed[play] == max(greed.values())]
            options.sort(key=lambda play: play[::-1])
            picks[len(options)][options.index((row.a, row.b, row.place))] += 1
    assert_uniform(picks)


@pytest.fixture(scope="module")
def short_rounds():
    """For 3000 games of 4 rounds: the tiles dealt, by game, round, seat and order; the leaders."""
    rules = rules_for("muggins", 3, {"target": 0, "rounds": 4})
    tables = play_batch(rules, ["greedy"], 3000, seed=4)
    moves, rounds = tables["moves"], tables["rounds"]
    dealt = moves["action"] == "deal"
    high, low = np.maximum(moves["a"], moves["b"]), np.minimum(moves["a"], moves["b"])
    tiles = (high * (high + 1) // 2 + low)[dealt].reshape(3000, 4, 3, 5)
    return tiles, rounds["seat"][rounds["turn_order"] == 0].reshape(3000, 4)


def assert_independent(first, second):
    table = stats.contingency.crosstab(first.ravel(), second.ravel()).count
    assert stats.chi2_contingency(table).pvalue > SURPRISE


def test_every_tile_is_as_likely_in_every_hand(short_rounds):
    tiles, _ = short_rounds
    for seat in range(3):
        counts = np.bincount(tiles[:, :, seat].ravel(), minlength=28)
        assert stats.chisquare(counts).pvalue > SURPRISE


def test_rounds_and_deals_are_shuffled_independently(short_rounds):
    tiles, _ = short_rounds
    assert len(np.unique(tiles.reshape(-1, 15), axis=0)) == 3000 * 4
    first = tiles[:, :, 0, 0]
    assert_independent(first[:, :-1], first[:, 1:])
    assert_independent(first[:-1], first[1:])
    assert_independent(first[:-1, 1:], first[1:, :-1])


def test_lots_are_fair_and_owe_nothing_to_the_tiles(short_rounds):
    tiles, leaders = short_rounds
    assert stats.chisquare(np.bincount(leaders[:, 1:].ravel())).pvalue > SURPRISE
    assert_independent(leaders[:, 1:-1], leaders[:, 2:])
    assert_independent(leaders[:, 1:], tiles[:, 1:, 0, 0])


def test_seeds_give_unrelated_deals():
    hands = {
        tuple(play_batch(rules_for("block"), ["greedy"], 1, seed)["moves"]["a"][:14])
        for seed in range(50)
    }
    assert len(hands) == 50
