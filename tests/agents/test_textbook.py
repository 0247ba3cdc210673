"""With `evaluator=score`, each search gives the values of a slow and obvious one."""

import copy
import math
from collections import defaultdict
from itertools import combinations

import numba
import numpy as np
import pytest
from logged_games import rules_for
from positions import choices, moments, spread_out
from referee.table import Row, pips, tile
from worlds import exact_worlds

from dominosim import kit
from dominosim._engine.lanes import playouts
from dominosim._players.player import resolve_agent

pytestmark = pytest.mark.slow

NO_DRAWS = rules_for(
    "muggins", 2, {"set": 4, "hand": 5, "draws": 0, "multiple": 3, "award": "none", "rounds": 1}
)
TINY = {
    "line": rules_for("muggins", 2, {"set": 3, "hand": 3, "multiple": 3, "draws": 1, "rounds": 1}),
    "train": rules_for("mexican-train-standard", 2, {"set": 3, "hand": 3, "rounds": 1}),
}


def with_choices(rules, deals, count):
    return spread_out((each for each in moments(rules, deals) if len(each.view.moves) > 1), count)


def after(position, play, action="play"):
    now = copy.deepcopy(position)
    points = getattr(now, "points_for", lambda play: 0)(play) if action == "play" else 0
    now.follow(Row(now.turn, action, *play, points))
    return now


def lead_of(position, seat):
    points = position.points() if position.ending else position.scored
    return (points[seat] - points[1 - seat]) * (-1 if "engine" in position.options else 1)


def plays_of(position):
    return [min(group) for group in position.distinct_plays()]


def expectimax(position, seat, play, depth, unseen, lacked):
    """After the seat's play or pass. The rival holds any tiles that its passes allow."""
    position.boneyard, position.ending = set(), None
    now = after(position, play) if play else after(position, (-1, -1, -1), "pass")
    if depth == 1 or not now.hands[seat]:
        return now.scored[seat] - now.scored[1 - seat]
    possible = [held for held in unseen if not lacked & {*held}]
    replies, hands = defaultdict(float), [*combinations(possible, len(now.hands[1 - seat]))]
    for hand in hands:
        now.hands[1 - seat] = set(hand)
        most = max(map(now.points_for, plays_of(now)), default=0)
        best = [each for each in plays_of(now) if now.points_for(each) == most]
        tiles = [tile(*each[:2]) for each in best]
        for each, held in zip(best, tiles, strict=True):
            replies[each] += 1 / len({*tiles}) / tiles.count(held) / len(hands)
        replies[None] += (not best) / len(hands)
    total, size = 0, len(hands[0])
    for reply, chance in filter(lambda pair: pair[1], replies.items()):
        now.ending, laid = None, {tile(*reply[:2])} if reply else set()
        now.hands[1 - seat] = laid | {(9, 9 + at) for at in range(size - len(laid))}  # stand-ins
        then = after(now, reply) if reply else after(now, (-1, -1, -1), "pass")
        lacks = lacked if reply else lacked | {place.shows for place in now.layout.places}
        if not then.hands[1 - seat] or not (reply or play):
            total += chance * (then.scored[seat] - then.scored[1 - seat])
            continue
        own = plays_of(then) or ([None] if reply else [])
        values = (expectimax(then, seat, each, depth - 1, unseen - laid, lacks) for each in own)
        total += chance * max(values, default=then.scored[seat] - then.scored[1 - seat])
    return total


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_expectimax_averages_over_every_hand_that_the_rival_could_hold(depth):
    found = with_choices(NO_DRAWS, 12, 40)
    found = [each for each in found if all(row.action == "play" for _, row in each.past)][:8]
    assert len(found) == 8
    for view, truth, _ in found:
        values = view.values(f"expectimax:evaluator=score,depth={depth},grain=0")
        for move in view.moves:
            start, play = copy.deepcopy(truth), (move.a, move.b, move.place)
            expected = expectimax(start, view.seat, play, depth, {*view.unseen}, set())
            assert values[move] == pytest.approx(expected, abs=1e-3)


def test_in_a_train_game_expectimax_weighs_the_pips_held():
    for view in spread_out(choices(rules_for("mexican-train")), 6):
        rivals = (len(view.unseen) - view.boneyard) / 3 * pips(view.unseen) / len(view.unseen)
        for move, value in view.values("expectimax:evaluator=score,depth=1").items():
            assert value == pytest.approx(rivals - pips(view.hand) + move.tile.pips, abs=1e-3)


def random_play(position, seat):
    """The mean of the seat's lead, over every way for the round to go on."""
    if position.ending:
        return lead_of(position, seat)
    ways = {
        "play": plays_of(position),
        "draw": [(*held, -1) for held in position.boneyard],
        "pass": [(-1, -1, -1)],
    }[position.due()]
    return np.mean([random_play(after(position, way, position.due()), seat) for way in ways])


@pytest.mark.parametrize("family", TINY)
def test_flat_monte_carlo_finds_the_mean_of_random_play_in_every_world(family):
    agent = "montecarlo:evaluator=score,samples=40000"
    for moment in with_choices(TINY[family], 12, 4):
        view, worlds = moment.view, exact_worlds(moment)
        values, errors = view.values(agent), view.standard_errors(agent)
        for move in view.moves:
            expected = 0
            for world, ways in worlds.items():
                start = copy.deepcopy(moment.truth)
                start.hands[1 - view.seat] = set(world[1 - view.seat])
                start.boneyard = {*view.unseen} - world[1 - view.seat]
                outcome = random_play(after(start, (move.a, move.b, move.place)), view.seat)
                expected += outcome * ways / worlds.total()
            assert values[move] == pytest.approx(expected, abs=0.02 + 5 * errors[move])


def ismcts(view, iterations, explore, rng):
    """Cowling, Powley and Whitehouse's single-observer search. Return each move's mean result."""
    visits, offers, totals = defaultdict(int), defaultdict(int), defaultdict(float)
    sign = -1 if view.family == "train" else 1

    def bound(node):
        return totals[node] / visits[node] + explore * math.sqrt(
            math.log(offers[node]) / visits[node]
        )

    for _ in range(iterations):
        game, path = view.sample(rng), [()]
        while not game.over and (len(path) == 1 or visits[path[-1]]):
            nodes = [(*path[-1], (game.turn, move)) for move in game.moves]
            untried = [node for node in nodes if not visits[node]]
            for node in nodes:
                offers[node] += bool(visits[node])
            path.append(untried[rng.integers(len(untried))] if untried else max(nodes, key=bound))
            offers[path[-1]] += bool(untried)
            game.play(path[-1][-1][1])
        scores = (game if game.over else game.playout("random")).scores
        for node in path[1:]:
            visits[node] += 1
            totals[node] += sign * (scores[node[-1][0]] - scores[1 - node[-1][0]])
    return [totals[(view.seat, move),] / visits[(view.seat, move),] for move in view.moves]


@pytest.mark.parametrize("family", TINY)
def test_ismcts_gives_the_means_that_the_published_algorithm_does(family):
    rules = rules_for(TINY[family].preset, 2, {**TINY[family].options, "set": 4, "hand": 4})
    rng, agent, runs = (
        np.random.default_rng(0),
        "ismcts:evaluator=score,iterations=150,explore=4",
        30,
    )
    for view in spread_out(choices(rules, 3), 3):
        ours = [[*map(view.values(agent, seed=seed).get, view.moves)] for seed in range(10 * runs)]
        plain = [ismcts(view, 150, 4, rng) for _ in range(runs)]
        error = np.std(ours, axis=0) * math.sqrt(1.1 / runs)
        assert np.all(abs(np.mean(ours, axis=0) - np.mean(plain, axis=0)) <= 4 * error + 1e-6)


@pytest.mark.parametrize(
    "rules",
    [
        rules_for("muggins"),
        rules_for("dominican"),
        rules_for("five-up", 3, {"target": 30, "exact": True, "spinners": "all"}),
        rules_for("mexican-train"),
        rules_for("mexican-train-standard", 3, {"rounds": 2}),
    ],
    ids=lambda rules: rules.preset,
)
def test_playouts_end_the_same_in_lanes_as_singly(rules, monkeypatch):
    views = spread_out(choices(rules, 2), 25)
    agent = "montecarlo:evaluator=score,samples=37,opponents=greedy"
    in_lanes = [view.values(agent) for view in views]
    monkeypatch.setattr(playouts, "HAS_WIDE_VECTORS", False)
    assert [view.values(f"{agent},") for view in views] == in_lanes  # another spec is seated anew


def test_the_kits_playouts_and_draws_are_those_of_its_worlds():
    @numba.njit
    def flat(view, rng, lanes=kit.LANES, way=0):
        sampler, seat = kit.sampler(view), kit.own_seat(view)
        margins = kit.playouts(lanes, sampler, rng, 4000, False)
        for index in range(kit.move_count(view)):
            for sample in range(4000 * way):
                world = kit.sample(sampler, rng)
                kit.play(world, index)
                kit.playout(world, rng, 1.0)
                margins[sample, index] = kit.margin(world, seat)
            kit.set_value(view, index, margins[:, index].mean())
        return 0

    @numba.njit
    def drawer(view, rng):
        outcomes, world = kit.draw_outcomes(kit.belief(view)), kit.sample(kit.sampler(view), rng)
        kit.set_value(view, 0, sum([chance * (a + b) for a, b, chance in outcomes]))
        kit.set_value(view, 1, sum([int(kit.draw_next(world, b, a)) for a, b, _ in outcomes]))
        return 0

    singly = resolve_agent(flat).with_params(way=1)
    for view in spread_out(choices(rules_for("muggins", 2, {"rounds": 1})), 3):
        assert view.values(flat) == pytest.approx(view.values(singly), abs=2.5)
        drawn, in_boneyard = map(view.values(drawer).get, view.moves[:2])
        chances = view.beliefs(reads=False).boneyard
        weights = [sum(map(int, name.split("-"))) for name in chances.index]
        assert drawn == pytest.approx(np.average(weights, weights=chances), abs=0.15)
        assert in_boneyard == view.boneyard
