"""Fitting an agent's parameters."""

import json

import numba
import numpy as np
import pytest
from running import invoke

import dominosim
from dominosim import InputError, kit
from dominosim._runs.match import Match


@numba.njit
def toy(view, rng, x=1.0, y=1.0):
    """Takes the most points, but slips more often the further it is from x = 2 and y = 0.25."""
    miss = (x - 2) ** 2 + (y - 0.25) ** 2
    if kit.uniform(rng) < miss / (1 + miss):
        return kit.below(rng, kit.move_count(view))
    best, most = 0, -1
    for index in range(kit.move_count(view)):
        points = kit.points(view, kit.move_at(view, index))
        if points > most:
            best, most = index, points
    return best


def optimize(agent=toy, **more):
    settings = {"games": 2400, "batch": 50, "threads": 1, "progress": False} | more
    return dominosim.optimize("muggins", agent, **settings)


def fitted(result):
    return dict(zip(result.parameters["parameter"], result.parameters["fitted"], strict=True))


@pytest.fixture
def deals_played(monkeypatch):
    """The range of deals in each batch that is played."""
    ranges, play = [], Match.play

    def watched(match, first_deal, deals, stop=None):
        if deals:
            ranges.append(range(first_deal, first_deal + deals))
        return play(match, first_deal, deals, stop)

    monkeypatch.setattr(Match, "play", watched)
    return ranges


def test_it_recovers_a_known_optimum():
    result = optimize(against="greedy", games=80_000, batch=400)
    assert fitted(result) == pytest.approx({"x": 2, "y": 0.25}, abs=0.15)
    assert result.improved
    assert result.outcome["low"][0] > result.outcome["high"][1]


def test_it_fits_one_parameter_and_leaves_the_rest():
    result = optimize(param=["X"], games=30_000, batch=300)
    assert fitted(result) == pytest.approx({"x": 2}, abs=0.2)
    assert result.agent == f"toy:x={fitted(result)['x']}"


def test_it_claims_no_gain_from_a_parameter_that_does_nothing():
    result = optimize("heuristic", param=["chain"])  # a weight for train games
    assert (result.improved, result.win_rate) == (False, 0.5)


def test_a_generation_shares_its_deals_and_the_confirmation_has_fresh_ones(deals_played):
    result = optimize(threads=1)
    dealt = [deal for deals in deals_played for deal in deals]
    searched, confirmed = dealt[:1200], dealt[1200:]
    assert len(set(confirmed)) == 120
    assert result.games == 240
    assert not set(searched) & set(confirmed)
    generations = [set(part) for part in np.array_split(searched, result.generations)]
    assert [len(deals) for deals in generations] == [25] * 4
    assert len(set(searched)) == 100


def test_a_seed_fixes_the_result_on_any_threads_and_leaves_numpys_generator_alone():
    before = np.random.get_state()[1].copy()
    first = optimize(seed=3)
    assert first == optimize(seed=3, threads=3)
    assert fitted(first) != fitted(optimize(seed=4))
    assert np.array_equal(np.random.get_state()[1], before)


def test_it_resumes_without_playing_a_finished_generation_again(
    tmp_path, deals_played, monkeypatch
):
    monkeypatch.setattr("dominosim._commands.optimize.check_witness", lambda *_: None)
    whole, play = optimize(), Match.play
    searched = deals_played[0].start

    def interrupted(match, first_deal, deals, stop=None):
        if first_deal >= searched + 50:  # the third generation
            raise KeyboardInterrupt
        return play(match, first_deal, deals, stop)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Match, "play", interrupted)
        with pytest.raises(KeyboardInterrupt):
            optimize(out=tmp_path)
    deals_played.clear()
    resumed = optimize(out=tmp_path)
    assert (resumed.agent, resumed.win_rate) == (whole.agent, whole.win_rate)
    # Of the last finished generation, three candidates are checked against the user's agent.
    again = [deals for deals in deals_played if searched <= deals.start < searched + 50]
    assert (min(deals.start for deals in again), sum(map(len, again))) == (searched + 25, 3 * 25)


def test_more_games_carry_on_in_the_same_folder(tmp_path):
    optimize(out=tmp_path)
    longer, fresh = optimize(out=tmp_path, games=4800), optimize(games=4800)
    assert (longer.agent, longer.win_rate) == (fresh.agent, fresh.win_rate)


def test_a_batch_that_would_overrun_the_games_is_refused(deals_played):
    with pytest.raises(InputError, match="12 candidates of 5,000 games each, more than the 100 "):
        optimize(games=100, batch=5000)
    assert not deals_played


def test_by_default_it_fits_the_weights_of_the_family_being_played(tmp_path, capsys):
    arguments = ["optimize", "block", "heuristic", "--games", "100", "--out", str(tmp_path)]
    assert invoke([*arguments, "--json"]) == 0
    spec = json.dumps(json.loads(capsys.readouterr().out))
    assert "mobility" in spec
    assert "spare_double" not in spec


@pytest.mark.parametrize(
    ("agent", "param", "cause"),
    [
        ("greedy", None, "no numeric parameter"),
        ("heuristic", ["mobilty"], "Did you mean 'mobility'"),
        ("montecarlo", ["policy"], "Unknown numeric parameter"),
    ],
)
def test_what_cannot_be_fitted_is_refused(agent, param, cause):
    with pytest.raises(InputError, match=cause):
        optimize(agent, param=param)
