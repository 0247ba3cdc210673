"""The estimates against known answers, and at their edges."""

import math
import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from dominosim._stats.groups import GroupSums, TurnSums
from dominosim._stats.intervals import (
    Estimate,
    normal_quantile,
    real_differences,
    share_interval,
    student_quantile,
)
from dominosim._stats.league import League, balanced_tables
from dominosim._stats.ratings import fit_ratings, rating_gap
from dominosim._stats.sequential import ConfidenceSequence, looks
from dominosim._stats.tally import Shares, Tally, exact_dot


def three_player_games(deals):
    rng = np.random.default_rng(0)
    score = rng.integers(0, 4, (deals * 3, 3))
    best = score == score.max(axis=1, keepdims=True)
    return {
        "deal_id": np.arange(deals).repeat(9),
        "player": rng.permuted(
            np.tile(np.arange(3, dtype=np.int8), (deals * 3, 1)), axis=1
        ).ravel(),
        "win": (best / best.sum(axis=1, keepdims=True)).astype(np.float32).ravel(),
        "score": score.astype(np.int32).ravel(),
    }


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.integers(0, 5000), max_size=5))
def test_neither_cuts_nor_their_order_change_an_estimate(cuts):
    games = three_player_games(5000)
    whole, cut, whole_sums, cut_sums = Tally(3, 3), Tally(3, 3), GroupSums(3), GroupSums(3)
    whole.add(games)
    whole_sums.add(*games.values())
    for start, stop in reversed(list(pairwise([0, *sorted(cuts), 5000]))):
        piece = {name: column[start * 9 : stop * 9] for name, column in games.items()}
        cut.add(piece)
        cut_sums.add(*piece.values())
    for entry in range(3):
        assert (cut.win_rate(entry), cut.score(entry)) == (
            whole.win_rate(entry),
            whole.score(entry),
        )
    assert np.array_equal(cut_sums.wins, whole_sums.wins)
    assert np.array_equal(cut_sums.points, whole_sums.points)


def test_the_tally_matches_plain_means_and_students_interval():
    games = three_player_games(16_000)
    tally = Tally(3, 3)
    tally.add(games)
    own = games["player"] == 1
    by_deal = games["score"][own].reshape(-1, 3).mean(axis=1)
    assert tally.games == 48_000
    assert tally.win_rate(1).value == pytest.approx(games["win"][own].mean())
    low, high = stats.ttest_1samp(by_deal, 0).confidence_interval()
    tail = stats.moment(by_deal, 3) / by_deal.var() * (2 * 1.96**2 + 1) / (6 * len(by_deal))
    assert tally.score(1)[1:] == pytest.approx((low + min(tail, 0), high + max(tail, 0)), abs=1e-5)


def test_part_of_a_deal_is_refused():
    with pytest.raises(ValueError, match="whole deals"):
        Tally(3, 3).add({name: column[:6] for name, column in three_player_games(1).items()})


def test_huge_scores_do_not_overflow():
    values = np.full(1000, 3_000_000_001)
    assert exact_dot(values, -values) == -1000 * 3_000_000_001**2


@pytest.mark.parametrize(("wins", "deals"), [(7, 20), (70, 100), (600_000_000, 10**9)])
def test_plain_wins_and_losses_get_wilsons_interval(wins, deals):
    ours = share_interval(np.array([0.0, 1.0]), np.array([deals - wins, wins], float))
    wilson = stats.binomtest(wins, deals).proportion_ci(method="wilson")
    assert ours[1:] == pytest.approx(wilson, abs=1e-8)


@pytest.mark.parametrize("deals", [1, 4, 20])
def test_a_short_sweep_gets_the_exact_interval(deals):
    ours = share_interval(np.array([1.0]), np.array([float(deals)]))
    assert ours[1:] == pytest.approx(tuple(stats.binomtest(deals, deals).proportion_ci()))


@pytest.mark.parametrize("deals", [1, 2, 5, 10_000])
def test_deals_that_all_agree_leave_room_for_doubt(deals):
    tally = Tally(2, 2)
    columns = {"player": [0, 1, 1, 0], "win": [1, 0, 1, 0], "score": [9, 3, 9, 3]}
    tally.add({name: np.tile(column, deals) for name, column in columns.items()})
    assert tally.win_rate(0).reach >= 0.48 / deals
    assert tally.score(0).reach >= 1 / deals


def test_students_quantile():
    for freedom in (1, 2, 3, 4, 10, 1000):
        assert student_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=2e-3)


def test_the_statistics_import_no_game_code_and_a_run_needs_no_scipy():
    code = """
import pkgutil, sys, dominosim._stats.tally
assert "scipy.special" not in sys.modules
for module in pkgutil.iter_modules(dominosim._stats.__path__, "dominosim._stats."):
    __import__(module.name)
assert not {"dominosim._engine"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("sides", range(2, 9))
def test_tables_are_balanced(sides):
    for agents in range(2, 17):
        tables = balanced_tables(agents, sides)
        seats = Counter(agent for table in tables for agent in table)
        meetings = Counter(
            pair for table in tables for pair in combinations(sorted(table), 2) if pair[0] < pair[1]
        )
        assert {len(table) for table in tables} == {sides}
        assert len(tables) <= max(70, agents * (agents - 1))
        assert (len(seats), len(set(seats.values()))) == (agents, 1)
        assert (len(meetings), len(set(meetings.values()))) == (math.comb(agents, 2), 1)


def test_ratings_are_on_the_elo_scale():
    ratings = fit_ratings(np.ones((1, 2)), np.array([1e7, 1e6]), np.zeros((2, 2)), 5_500_000, 2)
    assert ratings.gap(0, 1).value == pytest.approx(400, abs=0.01)
    assert rating_gap(10 / 13, sides=4) == pytest.approx(400)


def league_with_winners(agents, deals, winner):
    league = League(agents, 2, deals, sign=1)
    for table in balanced_tables(agents, 2):
        sums = GroupSums(2)
        wins = np.tile([agent == winner(*table) for agent in table], 2 * deals).astype(float)
        sums.add(np.arange(deals).repeat(4), np.tile([0, 1], 2 * deals), wins, 10 * wins)
        league.add(table, sums)
    return league


@pytest.mark.parametrize("deals", [1, 3, 100, 50_000])
def test_sweeps_get_finite_and_wide_ratings(deals):
    league = league_with_winners(5, deals, min)
    ratings = [league.ratings().rating(agent) for agent in range(5)]
    assert all(better.value > worse.value for better, worse in pairwise(ratings))
    assert all(100 < rating.reach < 5000 for rating in ratings)
    assert league.head_to_head(0, 1).low == pytest.approx(0.025 ** (1 / deals))
    assert len(league.clear_leads()) == (10 if deals >= 100 else 0)


def test_an_agent_that_beats_a_higher_rated_one_is_noticed():
    league = league_with_winners(5, 100, lambda a, b: 4 if (a, b) == (0, 4) else a)
    assert league.upsets() == [(4, 0)]


def test_holms_method_steps_down():
    scores = {"plain": 5.0, "second": 2.45, "third": 2.3, "none": 0.3}

    def interval(key, alpha):
        half = normal_quantile(alpha)
        return Estimate(scores[key], scores[key] - half, scores[key] + half)

    assert real_differences(scores, interval) == {"plain", "second", "third"}
    scores["second"] = 2.3
    assert real_differences(scores, interval) == {"plain"}


def test_a_higher_limit_keeps_the_earlier_looks():
    short, long = list(looks(1000)), list(looks(10**6))
    assert short[-1] == 1000
    assert short[:-1] == long[: len(short) - 1]
    assert list(looks(3)) == [3]


@pytest.mark.parametrize(("parts", "verdict"), [(2, "better"), (0, "worse"), (1, "equal")])
def test_unanimous_deals_need_numbers_to_convince(parts, verdict):
    shares = Shares(2)
    shares.add(np.full(4, parts))
    assert ConfidenceSequence(shares, 0.01).verdict(0.5) == "undecided"
    shares.add(np.full(500, parts))
    assert ConfidenceSequence(shares, 0.01).verdict(0.5) == verdict
    assert ConfidenceSequence(shares, 0.01).estimate().reach > 0.002


def test_rounds_go_to_the_lowest_points_in_trains_and_ties_are_shared():
    sums = TurnSums(3, 3, sign=-1)
    points = np.array([0, 9, 12, 5, 5, 8])
    turn_order = np.array([0, 1, 2, 2, 0, 1])
    sums.add_rounds({"deal_id": np.zeros(6, int), "turn_order": turn_order, "points": points})
    assert [sums.wins(turn, 1).value for turn in range(3)] == [0.75, 0, 0.25]
    assert sums.lead(0, 1).value == (10.5 + 1.5) / 2


def test_partners_win_a_round_together():
    sums = TurnSums(4, 2, sign=1)
    points = np.array([20, 5, 20, 5, 0, 0, 0, 0])
    turn_order = np.array([3, 0, 1, 2, 0, 1, 2, 3])
    sums.add_rounds({"deal_id": np.zeros(8, int), "turn_order": turn_order, "points": points})
    assert [sums.wins(turn, 1).value for turn in range(4)] == [0.25, 0.75, 0.25, 0.75]
    assert [sums.lead(turn, 1).value for turn in range(4)] == [-7.5, 7.5, -7.5, 7.5]
