"""The studies' measures and probes mean what they say."""

from functools import partial

import best_response
import chains
import estimates
import numpy as np
import pandas as pd
import passes
import points
import pytest
from branches import after, lead_at_the_end, positions
from publish import PROBES, Bench
from scipy.stats import linregress, ttest_1samp
from small_game import SmallGame

import dominosim
from dominosim import Game

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:No shipped network")]


def test_intervals_agree_with_scipy():
    rng = np.random.default_rng(0)
    x = pd.Series(rng.normal(size=5000))
    y = 2 * x + rng.normal(size=5000)
    assert [*estimates.mean("y", y).values()] == pytest.approx(
        [y.mean(), *ttest_1samp(y, 0).confidence_interval()]
    )
    line = linregress(x, y)
    value, _, high = estimates.slope("y", x, y).values()
    assert value == pytest.approx(line.slope)
    assert high - value == pytest.approx(1.96 * line.stderr, rel=0.05)


def test_a_chain_is_the_plays_of_a_first_turn():
    events = "0 deal,2 engine,2 play,2 play,3 draw,3 pass,0 draw,0 play,1 play,2 play,3 play"
    moves = pd.DataFrame([event.split() for event in events.split(",")], columns=["seat", "action"])
    two_games = pd.concat([moves.assign(game_id=0), moves.assign(game_id=1)], ignore_index=True)
    lengths = chains.chain_lengths(two_games.astype({"seat": int}))
    assert lengths[0].to_dict() == lengths[1].to_dict() == {0: 1, 1: 1, 2: 2}


def test_the_probe_leads_every_tile_of_the_same_hand(tmp_path):
    led = []
    for lead in range(5):
        agents = [f"{PROBES}:bound:lead={lead}"] * 2
        run = Bench(tmp_path, None, 1).run(str(lead), "five-up", agents, 20, log="moves")
        first = run.moves.query("round_id == 0 and seat == 0")
        led.append(first.query("action == 'play'").drop_duplicates("game_id"))
    tiles = ["game_id", "a", "b"]
    dealt = first.query("action == 'deal'")[tiles]
    assert sorted(pd.concat(led)[tiles].values.tolist()) == sorted(dealt.values.tolist())


def test_a_ratio_counts_deals_and_not_rows():
    rows = pd.DataFrame({"deal": range(50), "gain": np.arange(50) % 7, "count": 1})
    once, tenfold = (
        estimates.ratio_by_deal("gain", pd.concat([rows] * n), "gain", "count") for n in (1, 10)
    )
    assert tenfold == pytest.approx(once)
    assert once == pytest.approx(estimates.mean("gain", rows.gain))


def choices(rules, deals):
    return [game.copy() for _, game in positions(rules, 0, deals) if len(game.moves) > 1]


@pytest.mark.parametrize("most", [0, 5])
def test_the_bound_network_takes_its_favourite_of_the_moves_that_score_enough(most):
    overruled = 0
    for game in choices("muggins", 4):
        view, values = game.view(), game.values("neural")
        allowed = [m for m in values if view.points(m) >= max(map(view.points, values)) - most]
        assert values[game.ask(f"{PROBES}:bound:most={most}")] == values[allowed[0]]
        overruled += allowed[0] != next(iter(values))
    assert overruled


def test_a_move_that_sticks_makes_the_opponent_pass_in_every_world():
    differing = 0
    for game in choices("block", 150):
        sticking, avoiding = (game.ask(f"{PROBES}:bound:stick={stick}") for stick in (1, -1))
        if sticking != avoiding and len(game.view().hand) > 1:  # nobody follows a last tile
            differing += 1
            view = game.view()
            worlds = [after(view.sample(seed), sticking) for seed in range(5)]
            assert {passes.answer(world, len(view.history)) for world in worlds} == {"passes"}
    assert differing > 5


@pytest.mark.parametrize(
    ("rules", "theirs", "boneyard", "answer"),
    [
        ("muggins", "6-2 1-0", "6-3", "follows"),
        ("muggins", "2-2 1-0", "3-3 6-3", "draws"),
        ("muggins", "2-2 1-0", "3-3 4-3", "passes"),
        ("block", "2-2 1-0", None, "passes"),  # which ends the round
    ],
)
def test_how_a_play_was_met(rules, theirs, boneyard, answer):
    game = Game.from_deal(rules, ["6-6 5-5", theirs], boneyard, options={"hand": 2})
    assert passes.answer(after(game, "6-6"), 0) == answer


def test_a_branch_is_scored_when_its_round_ends_and_no_later():
    game = Game.from_deal("muggins", ["6-4", "5-5"], scores=[0, 35], options={"hand": 1})
    ended = after(game, "6-4")  # 10 for the count, and 10 for the tile that is left
    assert ended.round == 1
    assert [lead_at_the_end(ended, 0, seat) for seat in (0, 1)] == [-15, 15]


def test_a_dilemma_is_declined_where_the_network_takes_less_than_it_could():
    found = [(game, row) for game in choices("muggins", 4) if (row := points.dilemma(game))]
    for game, row in found:
        view = game.view()
        given_up = max(map(view.points, view.moves)) - view.points(game.ask("neural"))
        assert row["declined"] == (given_up > 0)
        assert not given_up or row["stake"] == min(given_up, points.LARGEST_STAKE)
    assert {row["declined"] for _, row in found} == {False, True}


@pytest.fixture(scope="module")
def small():
    return SmallGame(3, 2)


def plans(game, agent):
    return [game.plan(seat, partial(best_response.by_lot, agent)) for seat in (0, 1)]


def test_an_exact_win_rate_is_the_one_that_the_engine_plays(small):
    ours, theirs = plans(small, "heuristic"), plans(small, "random")
    exact = np.mean([small.win_rate(seat, ours[seat], theirs[1 - seat]) for seat in (0, 1)])
    played = dominosim.run("block", ["heuristic", "random"], options=small.options, games="400k")
    assert small.deals == 45 * 28
    assert played.players.low[0] < exact < played.players.high[0] < exact + 0.004


@pytest.mark.parametrize("agent", ["random", "greedy", "heuristic", "neural", "expectimax"])
def test_the_exact_policy_is_the_agents_own(small, agent):
    views = [choice.view for seat in small.choices for choice in seat.values()][::12]
    for view in views:
        asked = best_response.by_asking(agent, range(200), view)
        assert asked == pytest.approx(best_response.by_lot(agent, view), abs=0.15)
    assert len(views) > 10


def test_no_change_of_one_move_improves_a_best_response(small):
    greedy = plans(small, "greedy")
    for seat, best in enumerate(best_response.responses_to(small, greedy)):
        rates = [
            small.win_rate(seat, small.plan_of(seat, best | {known: other}), greedy[1 - seat])
            for known, choice in [*small.choices[seat].items()][::5]
            for other in range(len(choice.view.moves))
        ]
        won = small.win_rate(seat, small.plan_of(seat, best), greedy[1 - seat])
        assert min(rates) < max(rates) == pytest.approx(won)


def test_only_perfect_play_loses_nothing(small):
    perfect = [small.perfect_plan(seat) for seat in (0, 1)]
    lost = [
        best_response.loss(small, each, best_response.responses_to(small, each))
        for each in (perfect, plans(small, "greedy"))
    ]
    assert lost[0] == pytest.approx(0, abs=1e-9)
    assert lost[1] > 0.01
