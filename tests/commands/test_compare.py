"""`compare`, checked against the games that it stores."""

import statistics

import pandas as pd
import pytest

import dominosim


@pytest.mark.parametrize(
    ("rules", "a", "b", "verdict", "sentence"),
    [
        ("muggins", "greedy", "random", "better", "greedy is better than random"),
        ("mexican-train", "greedy", "heuristic", "worse", "heuristic is better than greedy"),
        ("partnership", "heuristic", "random", "better", "a pair of random"),
        ("block", "greedy", "greedy", "equal", "equal to within 3 percentage points"),
    ],
)
def test_compare_stops_at_a_verdict(tmp_path, rules, a, b, verdict, sentence):
    result = dominosim.compare(rules, a, b, margin="3%", out=tmp_path)
    run = dominosim.load(tmp_path)
    games = pd.concat(lineup.games for lineup in run.lineups.values() or [run])
    own = games["agent"] == a if a != b else games["player"] == 0
    assert result.verdict == verdict
    assert sentence in result.answer
    assert result.games == len(games) / result.rules["players"] < 20_000
    assert result.win_rate == pytest.approx(games["win"][own].sum() / games["win"].sum())


@pytest.mark.parametrize(("rules", "players"), [("mexican-train", 4), ("block", 3), ("block", 2)])
def test_swapping_the_agents_mirrors_the_verdict(rules, players):
    one, other = (
        dominosim.compare(rules, *pair, players=players, progress=False)
        for pair in (("greedy", "random"), ("random", "greedy"))
    )
    mirrored = {"better": "worse", "worse": "better", "equal": "equal"}
    assert (mirrored[one.verdict], one.games, one.par) == (other.verdict, other.games, 0.5)
    assert (one.low, one.win_rate) == pytest.approx((1 - other.high, 1 - other.win_rate))


def test_each_agent_plays_alone_on_the_same_deals_and_the_test_resumes(tmp_path):
    def compare(games, out):
        return dominosim.compare("block", "greedy", "random", players=3, games=games, out=out)

    compare(60, tmp_path)
    result = compare(120, tmp_path)
    assert result == compare(120, None) == dominosim.load(tmp_path).result
    for agent, rate in result.alone[["agent", "win_rate"]].to_numpy():
        alone = dominosim.load(tmp_path).lineups[f"{agent}-alone"].games.query("player == 0")
        assert ({*alone.agent}, {*alone.deal_id}) == ({agent}, {*range(20)})
        assert rate == pytest.approx(alone.win.mean())


def test_every_margin_sees_the_same_intervals():
    narrow, wide = (
        dominosim.compare("muggins", "heuristic", "greedy", margin=margin).looks
        for margin in ("0.01%", "5%")
    )
    assert narrow.equals(wide)


def test_compare_at_its_limit_claims_nothing_and_can_carry_on(tmp_path):
    short = dominosim.compare("block", "greedy", "random", games=30, out=tmp_path)
    assert short.verdict == "undecided"
    assert "does not make them equal" in short.answer
    assert f"about {short.more_games:,} more games" in str(short)
    resumed = dominosim.compare("block", "greedy", "random", out=tmp_path)
    assert resumed.more_games == 0
    assert "more games" not in str(resumed)
    assert resumed == dominosim.compare("block", "greedy", "random", threads=1)


@pytest.mark.slow
def test_compare_foresees_how_many_more_games_it_needs():
    covered, ratios = 0, []
    for seed in range(30):
        duel = {"margin": "3%", "seed": seed, "threads": 1, "progress": False}
        short = dominosim.compare("block", "greedy", "random", games=100, **duel)
        if short.verdict == "undecided":
            needed = dominosim.compare("block", "greedy", "random", **duel).games - short.games
            covered += short.more_games_low <= needed <= short.more_games_high
            ratios.append(short.more_games / needed)
    assert covered >= 0.85 * len(ratios) > 15
    assert 0.5 < statistics.median(ratios) < 2
