"""The studies' measures and probes mean what they say."""

from functools import partial

import best_response
import chains
import estimates
import leads
import numpy as np
import pandas as pd
import passes
import points
import pytest
from publish import PROBES, Bench
from scipy.stats import linregress, ttest_1samp
from small_game import SmallGame

import dominosim
from dominosim import Game

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:No shipped network")]


def test_intervals_agree_with_scipy():
    rng = np.random.default_rng(0)
    x = pd.Series(rng.normal(size=5000))
    rows = pd.DataFrame({"deal_id": x.index, "x": x, "y": 2 * x + rng.normal(size=5000)})
    assert [*estimates.mean("y", rows, rows.y).values()] == pytest.approx(
        [rows.y.mean(), *ttest_1samp(rows.y, 0).confidence_interval()], abs=1e-4
    )
    line = linregress(x, rows.y)
    value, _, high = estimates.slope("y", rows, "x", "y").values()
    assert value == pytest.approx(line.slope)
    assert high - value == pytest.approx(1.96 * line.stderr, rel=0.05)
    rows = rows.assign(kind=x > 0, y=rows.y + 10 * (x > 0))
    _, low, high = estimates.slope("y", rows, "x", "y", within=["kind"]).values()
    assert 1.9 < low < 2 < high < 2.1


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
    rows = pd.DataFrame({"deal_id": range(50), "gain": np.arange(50) % 7, "times": 2})
    once, tenfold = (
        estimates.ratio("gain", each, each.gain, each.times)
        for each in (rows, pd.concat([rows] * 10, ignore_index=True))
    )
    assert tenfold == pytest.approx(once)
    assert once == pytest.approx(estimates.mean("gain", rows, rows.gain / 2))


def choices(rules, deals):
    for deal in range(deals):
        game = Game(rules, deal=deal)
        while not game.over:
            if len(game.moves) > 1:
                yield game.copy()
            game.play(game.ask("neural"))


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
            for world in map(game.view().sample, range(5)):
                world.play(sticking)
                history = (world.finished_rounds or [world])[0].history
                assert history[len(game.history) + 1].action == "pass"
    assert differing > 5


@pytest.mark.parametrize(("rules", "players"), [("muggins", 2), ("block", 2), ("partnership", 4)])
def test_how_a_play_was_met(tmp_path, rules, players):
    run = Bench(tmp_path, None, 1).first_rounds("run", rules, ["greedy"] * players, 40, 0, "moves")
    found, events = passes.answers(run), run.moves.query("round_id == 0")
    for play in found.itertuples():
        later = events[(events.game_id == play.deal_id) & (events.step > play.step)]
        turn = later.action[(later.seat == later.seat.iloc[0]).cummin()].tolist()
        ended = next(action for action in turn if action != "draw")
        expected = "passes" if ended == "pass" else "draws" if turn[0] == "draw" else "follows"
        assert play.answer == expected
    assert found.answer.nunique() == (3 if rules == "muggins" else 2)


def test_a_round_changes_only_if_the_forbidden_stake_was_given_up(tmp_path):
    play = partial(Bench(tmp_path, None, 1).first_rounds, rules="muggins", seed=0, log="moves")
    free = play("free", agents=["neural"] * 2, games=150)
    firm = play("firm", agents=[f"{PROBES}:taking:stake=5"] * 2, games=150)
    before, after = (
        run.moves.query("round_id == 0").groupby("game_id")[["a", "b", "place"]].agg(tuple)
        for run in (free, firm)
    )
    declined = {*points.dilemmas(free).query("chosen and stake == 5").deal_id}
    assert {*before.index[(before != after).any(axis=1)]} == declined
    assert len(declined) > 5
    assert points.dilemmas(firm).query("chosen and stake == 5").empty


def test_a_leads_margin_is_that_of_the_round_that_it_began(tmp_path):
    found = leads.played_leads(Bench(tmp_path, 30, 1), "block", 7)
    own = dominosim.load(tmp_path / "block").hands().to_pandas().query("turn_order == 0")
    assert found[found.chosen].round_margin.tolist() == own.round_margin.tolist()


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
