"""Seeded simulations of every interval and test, on games whose true rates are known.

Run with `-s` to print the rates that docs/reference/validation.md quotes.
"""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import binom

from dominosim._engine.rulebook import resolve_rules
from dominosim._players.player import resolve_agent
from dominosim._runs.match import Match
from dominosim._stats.groups import GroupSums, Mean, TurnSums
from dominosim._stats.intervals import share_interval
from dominosim._stats.league import League, balanced_tables
from dominosim._stats.ratings import ELO
from dominosim._stats.search import Probe, find_setting
from dominosim._stats.sequential import ConfidenceSequence, looks, precise_enough
from dominosim._stats.sums import WIN_PARTS
from dominosim._stats.tally import Scores, Shares, Tally

pytestmark = pytest.mark.slow

POINTS = 20


def draw_luck(rng, deals, sides):
    """Each seat's luck in each deal, and the 40% of deals in which that luck is all there is."""
    return rng.gumbel(size=(deals, 1, sides)), rng.random((deals, 1, 1)) < 0.4


def play(rng, strengths, luck):
    """Play every rotation. Gumbel noise makes the chances proportional to exp(strength)."""
    seats, decisive = luck
    deals, _, sides = seats.shape
    player = np.tile((np.arange(sides)[:, None] + np.arange(sides)) % sides, (deals, 1, 1))
    form = np.asarray(strengths)[player] + np.where(decisive, seats, rng.gumbel(size=player.shape))
    return {
        "deal_id": np.arange(deals).repeat(sides**2),
        "player": player.ravel(),
        "win": (form == form.max(axis=2, keepdims=True)).ravel().astype(float),
        "score": np.rint(POINTS * (form - np.euler_gamma)).astype(np.int32).ravel(),
    }


def chances(strengths):
    return np.exp(strengths) / np.exp(strengths).sum()


def check_rates(title, hits, low=0.93, high=0.97):
    rates = {name: float(np.mean(values)) for name, values in hits.items()}
    print(f"\n{title}:", ", ".join(f"{name} {rate:.1%}" for name, rate in rates.items()))
    assert all(low <= rate <= high for rate in rates.values()), rates


def run_hits(strengths, deals, trials):
    rng = np.random.default_rng(1)
    hits = {"win rate": [], "score": []}
    for _ in range(trials):
        tally = Tally(len(strengths), len(strengths))
        tally.add(play(rng, strengths, draw_luck(rng, deals, len(strengths))))
        hits["win rate"].append(tally.win_rate(0).holds(chances(strengths)[0]))
        hits["score"].append(tally.score(0).holds(POINTS * strengths[0]))
    return hits


@pytest.mark.parametrize(
    ("strengths", "deals"),
    [((0, 0), 100), ((0.5, 0), 500), ((3, 0), 300), ((1, 0, 0, 0), 100), ((0,) * 8, 125)],
)
def test_a_run_covers_the_truth(strengths, deals):
    check_rates(f"run {strengths}, {deals} deals", run_hits(strengths, deals, 1500))


def test_the_skewed_scores_of_a_lopsided_match_are_covered():
    """Nearly every game ends on the target. Samples are drawn from many real deals."""
    lineup = [*map(resolve_agent, ("heuristic", "random"))] * 2
    games = Match(resolve_rules("jamaican"), lineup, seed=3).play(0, 5000).tables["games"]
    by_deal = games["score"][games["player"] == 0].reshape(-1, 2).sum(axis=1, dtype=np.int64)
    rng, hits = np.random.default_rng(9), []
    for _ in range(2000):
        scores = Scores()
        scores.add(rng.choice(by_deal, 50))
        hits.append(scores.estimate(2, spare=1).holds(by_deal.mean() / 2))
    check_rates("jamaican, 100 games", {"score": hits})


@pytest.mark.parametrize("deals", [1, 3, 10])
def test_a_handful_of_deals_errs_on_the_wide_side(deals):
    check_rates(f"run, {deals} deals", run_hits((1, 0), deals, 500), high=1)


def test_coverage_of_plain_wins_and_losses_by_exact_count():
    deals, rates = 200, np.linspace(0.05, 0.95, 91)
    ends = [
        share_interval(np.array([0.0, 1.0]), np.array([deals - wins, wins], float))
        for wins in range(deals + 1)
    ]
    cover = [
        sum(binom.pmf(np.arange(deals + 1), deals, rate) * [end.holds(rate) for end in ends])
        for rate in rates
    ]
    check_rates("unshared deals", {"least": [min(cover)], "most": [max(cover)]})


def plain_interval(wins, deals):
    return share_interval(np.array([0.0, 1.0]), np.array([deals - wins, wins], float))


def grouped_interval(wins, deals):
    return Mean.of((np.arange(deals) < wins).astype(float), np.ones(deals), deals).share()


@pytest.mark.parametrize("interval", [plain_interval, grouped_interval])
@pytest.mark.parametrize("deals", [10, 100, 1000])
def test_coverage_of_rare_wins_and_rare_losses_by_exact_count(interval, deals):
    """Coverage is least just outside the end of some interval, so those rates are all tried."""
    _, lows, highs = np.array([interval(wins, deals) for wins in range(deals + 1)]).T
    rates = np.concatenate([lows[1:] - 1e-12, highs[:-1] + 1e-12])[:, None]
    held = binom.pmf(np.arange(deals + 1), deals, rates) * ((lows <= rates) & (rates <= highs))
    check_rates(f"{interval.__name__}, {deals} deals", {"least": held.sum(axis=1).min()}, 0.91, 1)


def league_of(rng, strengths, sides, deals):
    league = League(len(strengths), sides, deals, sign=1)
    luck = draw_luck(rng, deals, sides)
    for table in balanced_tables(len(strengths), sides):
        sums = GroupSums(sides)
        sums.add(*play(rng, np.take(strengths, table), luck).values())
        league.add(table, sums)
    return league


@pytest.mark.parametrize(
    ("strengths", "sides", "deals"),
    [((-1.5, 0, 0.3, 1.2), 2, 200), ((-0.5, 0, 0.5), 2, 1500), ((-1, -0.2, 0, 0.4, 0.8), 4, 150)],
)
def test_a_tournament_covers_the_truth(strengths, sides, deals):
    rng = np.random.default_rng(2)
    agents = range(len(strengths))
    tables = balanced_tables(len(strengths), sides)
    win_rates = [
        np.mean([chances(np.take(strengths, t))[t.index(a)] for t in tables if a in t])
        for a in agents
    ]
    hits = {"rating": [], "rating gap": [], "win rate": [], "head to head": [], "margin": []}
    for _ in range(400):
        league = league_of(rng, strengths, sides, deals)
        ratings = league.ratings()
        for a in agents:
            gap = strengths[a] - strengths[a - 1]
            b = agents[a - 1]
            hits["rating"].append(ratings.rating(a).holds(ELO * strengths[a]))
            hits["rating gap"].append(ratings.gap(a, b).holds(ELO * gap))
            hits["win rate"].append(league.wins(a).share().holds(win_rates[a]))
            hits["head to head"].append(league.head_to_head(a, b).holds(chances([gap, 0])[0]))
            hits["margin"].append(league.margin(a, b).holds(POINTS * gap))
    check_rates(f"tournament of {len(strengths)}, {sides} sides, {deals} deals", hits)


def test_a_tournament_of_equals_rarely_finds_any_difference():
    rng = np.random.default_rng(3)
    hits = {"corrected": [], "uncorrected": []}
    for _ in range(500):
        league = league_of(rng, (0,) * 6, 2, 200)
        wins = [league.wins(agent) for agent in range(6)]
        hits["corrected"].append(bool(league.clear_leads()))
        hits["uncorrected"].append(
            any(not (wins[a] - wins[b]).gap().holds(0) for a in range(6) for b in range(a))
        )
    check_rates("six equals, any difference", {"corrected": hits["corrected"]}, 0.01, 0.05)
    check_rates("six equals, any difference", {"uncorrected": hits["uncorrected"]}, 0.2, 1)


def test_rounds_of_one_game_may_lean_together():
    """A deal favours the leader in all its rounds or in none, and long games favour it more."""
    rng = np.random.default_rng(4)
    deals, truth = 300, (3 * 0.35 + 9 * 0.65) / 12
    hits = {"win rate": [], "points": [], "difference": []}
    for _ in range(1500):
        long = rng.random(deals) < 0.5
        deal_id = np.arange(deals).repeat(np.where(long, 9, 3))
        both = []
        for _ in range(2):
            won = rng.random(len(deal_id)) < np.where(long, 0.65, 0.35)[deal_id]
            both.append(TurnSums(2, 2, sign=1))
            both[-1].add_rounds(
                {
                    "deal_id": deal_id.repeat(2),
                    "turn_order": np.tile([0, 1], len(deal_id)),
                    "points": POINTS * np.column_stack([won, ~won]).ravel(),
                }
            )
        one, other = both
        hits["win rate"].append(one.wins(0, deals).share().holds(truth))
        hits["points"].append(one.lead(0, deals).points(one.spare).holds(POINTS * (2 * truth - 1)))
        hits["difference"].append((one.wins(0, deals) - other.wins(0, deals)).gap().holds(0))
    check_rates("per round, 300 deals", hits)


def test_stopping_at_a_precision_keeps_the_coverage():
    rng = np.random.default_rng(5)
    hits = []
    for _ in range(600):
        tally = Tally(2, 1)
        # Skipping the looks that cannot be precise enough saves time and changes nothing.
        for look in (look for look in looks(10**6) if look > 700):
            won = rng.random(look - tally.deals) < 0.7
            wins = np.column_stack([won, ~won]).ravel().astype(float)
            tally.add({"player": np.tile([0, 1], len(won)), "win": wins, "score": wins})
            if precise_enough(tally, 0.03):
                break
        hits.append(tally.win_rate(0).holds(0.7))
    check_rates("precision 3%", {"win rate": hits})


def sequential_test(rng, rate, sides, margin):
    shares = Shares(WIN_PARTS * sides)
    for look in looks(10**7):
        shares.add(WIN_PARTS * rng.binomial(sides, rate, look - shares.deals))
        evidence = ConfidenceSequence(shares, margin, any_margin=True)
        if (verdict := evidence.verdict(1 / sides)) != "undecided":
            return verdict, evidence.estimate().holds(rate)
    raise AssertionError("The test never stopped.")


@pytest.mark.parametrize("sides", [2, 4])
@pytest.mark.parametrize(
    ("edge", "wrong", "allowed"),
    [(0, ("better", "worse"), 0.05), (0.01, ("equal", "worse"), 0.05), (-0.05, ("equal",), 0.005)],
)
def test_compare_keeps_its_error_rates(sides, edge, wrong, allowed):
    rng = np.random.default_rng(6)
    trials = [sequential_test(rng, 1 / sides + edge, sides, 0.01) for _ in range(400)]
    verdicts, covered = zip(*trials, strict=True)
    title = f"compare, {sides} sides, edge {edge} {dict(Counter(verdicts))}"
    check_rates(title, {"wrong": [verdict in wrong for verdict in verdicts]}, 0, allowed)
    check_rates(title, {"covered": covered}, 0.95, 1)


def test_the_margin_does_not_change_what_the_deals_prove():
    shares = Shares(2)
    shares.add(np.random.default_rng(8).binomial(2, 0.52, 3000))
    margins = (0.0001, 0.01, 0.3)
    assert len({ConfidenceSequence(shares, m, any_margin=True).estimate() for m in margins}) == 1


@pytest.mark.parametrize("par", [1 / 2, 1 / 8])
@pytest.mark.parametrize("margin", [0.004, 0.01, 0.014, 0.03, 0.1])
def test_compare_always_ends(par, margin):
    """Rates between par and the margin are the slowest, and unshared deals the noisiest."""
    deals = round(20 / margin**2)
    for rate in par + margin * np.linspace(-1, 1, 21):
        shares = Shares(1)
        shares.add((np.arange(deals) < rate * deals).astype(np.int64))
        assert ConfidenceSequence(shares, margin, any_margin=True).verdict(par) != "undecided"


@pytest.mark.parametrize("target", [0.05, 0.35, 0.6, 0.85])
def test_the_search_for_a_skill_lands_near_its_target(target):
    rng = np.random.default_rng(7)

    def true_rate(skill):
        return 0.02 + 0.9 * skill**1.5

    def measure(skill):
        tried.append(skill)
        shares = Shares(2)
        for look in (look for look in looks(20_000) if look >= 500):
            shares.add(rng.binomial(2, true_rate(skill), look - shares.deals))
            evidence = ConfidenceSequence(shares, 0.005)
            if side := evidence.above(target) - evidence.below(target):
                break
        return Probe(skill, evidence.estimate(), 2 * look, side)

    errors, tried = [], []
    for _ in range(60):
        skill, in_range = find_setting(measure, target, (0.0, 0.8, 0.9, 1.0))
        assert in_range
        errors.append(true_rate(skill) - target)
    assert np.abs(errors).max() < 0.01
    assert abs(np.mean(errors)) < 0.002
    assert (max(tried) > 0.8) == (target > true_rate(0.8))
