"""What each search promises: budgets, pruning, exact endgames, and playing to win."""

import copy
from itertools import permutations

import pytest
from logged_games import rules_for
from positions import SEARCHES, choices, moments, on_a_budget, probe, spread_out
from referee.table import Row
from worlds import sample_hidden, sampled_worlds

from dominosim import Game
from dominosim._engine.records import DRAW, NO_TILE, PLAY, PLAYING, new_moves, new_view
from dominosim._engine.rng import below, new_rng
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.turn import list_moves, stuck_action
from dominosim._game.bindings.memory import address_of
from dominosim._game.bindings.steps import view_at
from dominosim._inference.suggested.clues import form_clues
from dominosim._jit.intrinsics import copy as copy_record
from dominosim._jit.records import allocate
from dominosim._players.networks.files import seat_network
from dominosim_agents._judgement.evaluators import Judges
from dominosim_agents._search.branches import (
    add_branch,
    follow,
    new_branches,
    new_node,
    own_draws,
    pool_rare,
    their_moves,
)
from dominosim_agents._search.worlds import GREEDY, LEARNED, POLICIES, RANDOM

pytestmark = pytest.mark.slow

GAMES = {
    "muggins": rules_for("muggins", 2, {"target": 100}),
    "all-fives-3": rules_for("all-fives", 3, {"target": 100}),
    "block": rules_for("block"),
    "train": rules_for("mexican-train-standard", 3, {"set": 6, "hand": 6, "rounds": 2}),
}
# Everything is dealt to two players, so each can work out the other's hand.
OPEN_GAMES = {
    "block": rules_for("block", 2, {"set": 3, "hand": 5}),
    "threes": rules_for("muggins", 2, {"set": 3, "hand": 5, "multiple": 3, "rounds": 1}),
    "train": rules_for("mexican-train-standard", 2, {"set": 4, "hand": 7, "rounds": 1}),
}


def some_views(name, count=20):
    return spread_out(choices(GAMES[name], deals=4), count)


def test_pruning_saves_nodes_and_seldom_changes_the_move():
    views, full = some_views("muggins", 40), "expectimax:prune=false"
    assert sum(v.effort("expectimax").work for v in views) < 0.5 * sum(
        v.effort(full).work for v in views
    )
    assert sum(view.ask("expectimax") == view.ask(full) for view in views) >= 36


@pytest.mark.parametrize("nodes", [1, 40, 1000])
def test_the_node_budget_holds(nodes):
    views = [*some_views("muggins"), *some_views("train")]
    known = choices(rules_for("block", 2, {"hand": 14}))
    views += [view for view in known if sum(view.tile_counts) > 12]  # too large to solve
    # Each move that is left when the budget runs out counts a node that it never opens.
    over = [
        v.effort(f"expectimax:depth=20,prune=false,nodes={nodes}").work - 2 * len(v.moves)
        for v in views
    ]
    assert max(over) <= nodes


@probe
def worst_total(address: int, seed: int, grain: float, judges: Judges) -> float:
    """Go down one random line. Return how far any chance node's sum was from 1."""
    view, node, child, rng, past = view_at(address), new_node(), new_node(), new_rng(), new_view()
    branches, moves, seat, worst = new_branches(), new_moves(), view.table.turn, 0.0
    copy_record(node.table, view.table)
    copy_record(node.hand, view.hand)
    form_clues(view, judges.network.weights, 0, node.clues)
    rng.state, node.luck.state, node.reach, node.events = seed, -seed, 1.0, 0
    # The line need not end: chances are estimates, and may leave nobody able to cover a double.
    for _ in range(100):
        if node.table.ending != PLAYING:
            break
        branches.count = 0
        if node.table.turn != seat:
            their_moves(node, judges, (RANDOM, GREEDY, LEARNED)[seed % 3], branches)
        elif list_moves(node.table, node.hand, moves):
            add_branch(branches, PLAY, moves.move[below(rng, moves.count)], 1.0)
        elif stuck_action(node.table) == DRAW:
            own_draws(node, grain == 0, branches)
        else:
            add_branch(branches, stuck_action(node.table), NO_TILE, 1.0)
        pool_rare(node, branches, grain)
        total = 0.0
        for index in range(branches.count):
            if not branches.branch[index].chance > 0:
                return 1.0
            total += branches.branch[index].chance
        worst = max(worst, abs(total - 1))
        follow(node, seat, branches.branch[below(rng, branches.count)], child, past)
        copy_record(node, child)
    return worst


@pytest.mark.parametrize("grain", [0.0, 0.005, 0.1])
@pytest.mark.parametrize("name", GAMES)
def test_the_chances_at_a_node_are_positive_and_sum_to_one(name, grain):
    judges = allocate(Judges)
    seat_network(judges.network, "", resolve_rules(*GAMES[name][:3]))
    for view in some_views(name):
        address = address_of(view._record)
        assert max(worst_total(address, seed, grain, judges) for seed in range(50)) < 1e-5


def minimax(position, seat, play):
    """The seat's `(share of the win, margin)` after a play, in a one-round game of two."""
    now = copy.deepcopy(position)
    if play is None:
        now.follow(Row(now.turn, "pass", -1, -1, -1, 0))
    else:
        now.follow(Row(now.turn, "play", *play, now.points_for(play)))
    if not now.ending:
        pick = max if now.turn == seat else min
        plays = [min(group) for group in now.distinct_plays()] or [None]
        return pick(minimax(now, seat, reply) for reply in plays)
    points = now.points()
    margin = lead = points[seat] - points[1 - seat]
    if "engine" in now.options:
        margin, lead = -margin, -lead or (seat in now.went_out) - (1 - seat in now.went_out)
    return (lead > 0) + (lead == 0) / 2, margin


def solved(rules, deals, wanted=lambda view: True):
    for view, truth, _ in moments(rules, deals):
        if len(view.moves) > 1 and sum(view.tile_counts) <= 7 and wanted(view):
            yield view, {m: minimax(truth, view.seat, (m.a, m.b, m.place)) for m in view.moves}


@pytest.mark.parametrize("name", OPEN_GAMES)
def test_with_nothing_hidden_the_values_are_those_of_plain_minimax(name):
    unequal = 0
    for view, exact in solved(OPEN_GAMES[name], deals=12):
        for agent in SEARCHES:
            values = view.values(agent)
            # A value is the share of the win, and a very little for each point of margin.
            assert all(abs(values[move] - share) < 1e-4 for move, (share, _) in exact.items())
            for a, b in permutations(view.moves, 2):
                assert values[a] <= values[b] or exact[a] > exact[b]
            assert exact[view.ask(agent)][0] == max(exact.values())[0]
        unequal += len(set(exact.values())) > 1
    assert unequal >= 5


@pytest.fixture(scope="module")
def traps():
    """Positions where the move that scores most loses the game, and another wins it."""
    options = {"set": 3, "hand": 5, "multiple": 3, "rounds": 1, "target": 15}
    rules, found = rules_for("muggins", 2, options), []
    for view, exact in solved(rules, 100, lambda view: any(map(view.points, view.moves))):
        most = max(map(view.points, view.moves))
        grabs = [exact[move][0] for move in view.moves if view.points(move) == most]
        if max(grabs) == 0 and max(exact.values())[0] == 1:
            found.append((view, exact))
    assert len(found) >= 8
    return found


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_gives_up_points_to_win_the_game(name, traps):
    assert all(exact[view.ask(name)][0] == 1 for view, exact in traps)


def wins_for_certain(position, side, play):
    """Whether a side wins a one-round game after a play, whatever the others do."""
    now = copy.deepcopy(position)
    row = ("play", *play, now.points_for(play)) if play else ("pass", -1, -1, -1, 0)
    now.follow(Row(now.turn, *row))
    if now.ending:
        points = now.points()
        return all(points[side[0]] > other for seat, other in enumerate(points) if seat not in side)
    plays = [min(group) for group in now.distinct_plays()] or [None]
    return (any if now.turn in side else all)(wins_for_certain(now, side, reply) for reply in plays)


@pytest.mark.parametrize(
    ("players", "options", "deals", "most"),
    [
        (2, {"hand": 14}, 40, 12),
        (4, {"teams": True}, 300, 11),
        (3, {"set": 4, "hand": 5}, 150, 7),
        (2, {"set": 4, "hand": 6}, 250, 7),
    ],
)
def test_no_search_declines_a_certain_win_once_the_hands_are_known(players, options, deals, most):
    chances = 0
    for view, truth, _ in moments(rules_for("block", players, options), deals):
        if len(view.moves) < 2 or sum(view.tile_counts) > most or not hands_are_known(view):
            continue
        side = (view.seat, view.seat ^ 2) if options.get("teams") else (view.seat,)
        wins = [m for m in view.moves if wins_for_certain(truth, side, (m.a, m.b, m.place))]
        if 0 < len(wins) < len(view.moves):
            # The last has too few nodes to value the moves, and must find the win all the same.
            for agent in (*SEARCHES, "montecarlo:nodes=20,samples=1"):
                assert view.ask(agent) in wins
            chances += 1
    assert chances >= (1 if players == 4 else 3)  # four hands are seldom all known


@pytest.mark.parametrize("name", SEARCHES)
def test_a_win_that_is_certain_in_every_deal_is_taken_though_the_hands_are_unknown(name):
    game = Game.from_deal("jamaican", Game("jamaican", seed=437).hands, scores=[5] * 4, seed=437)
    while sum(game.tile_counts) > 9:
        game.play(game.ask("greedy"))
    assert not hands_are_known(game.view())
    assert (str(game.ask(name)), game.effort(name).ended_by) == ("2-1@0", "solved")


def test_no_search_declines_a_win_that_is_certain_in_every_possible_deal():
    chances = 0
    for moment in moments(rules_for("block", 4, {"teams": True}), 150):
        view, side = moment.view, (moment.view.seat, moment.view.seat ^ 2)
        if len(view.moves) < 2 or sum(view.tile_counts) > 8:
            continue
        wins = set(view.moves)
        for world in sampled_worlds(view, sample_hidden(view, 2000)):
            truth = copy.deepcopy(moment.truth)
            truth.hands = [set(hand or own) for hand, own in zip(world, truth.hands, strict=True)]
            wins = {m for m in wins if wins_for_certain(truth, side, (m.a, m.b, m.place))}
        if 0 < len(wins) < len(view.moves):
            assert {view.ask(agent) for agent in SEARCHES} <= wins
            chances += 1
    assert chances >= 5


def hands_are_known(view):
    hands = sample_hidden(view, 200, per_search=10)["hands"]
    return len({each.tobytes() for each in hands}) == 1


@pytest.mark.parametrize("name", SEARCHES)
def test_the_one_winning_move_of_a_known_endgame_is_found(name):
    game = Game("block", options={"hand": 14}, seed=52)
    moves = """6-5@0 6-6@0 5-5@1 6-4@0 4-4@0 5-4@1 4-2@0 2-6@0 6-3@0 3-5@0 5-2@0 4-3@1 2-1@0 3-3@1
        1-6@0 3-2@1 6-0@0 2-2@1 0-5@0 5-1@0 1-4@0 2-0@1"""
    for move in moves.split():
        game.play(move)
    assert str(game.ask(name)) == "0-4@1"


@pytest.mark.parametrize("name", ["heuristic", "neural", *SEARCHES])
def test_a_move_that_reaches_the_target_is_always_taken(name):
    agent, chances = on_a_budget(name, samples=32, iterations=64), 0
    for view in choices(rules_for("muggins", 2, {"target": 50}), deals=150):
        needed, points = 50 - view.scores[view.seat], list(map(view.points, view.moves))
        if min(points) < needed <= max(points):
            assert view.points(view.ask(agent.label)) >= needed
            chances += 1
    assert chances >= 50


def test_montecarlo_plays_every_move_out_on_the_same_samples():
    """A last tile wins the same pips wherever it goes, but only the sample says how many."""
    views = [view for view in choices(GAMES["block"], deals=300) if len(view.hand) == 1]
    assert len(views) >= 3
    for view in views:
        by_seed = [
            [*view.values("montecarlo:samples=3,nodes=0,drop=0", seed=n).values()] for n in range(4)
        ]
        assert all(values == pytest.approx(values[:1] * len(values)) for values in by_seed)
        assert len({values[0] for values in by_seed}) > 1


def test_dropping_hopeless_moves_saves_playouts_and_seldom_changes_the_choice():
    views = [v for v in some_views("muggins", 33) if max(v.values("neural").values()) < 1][:30]
    keeping, dropping = (f"montecarlo:samples=128,nodes=0,drop={drop}" for drop in (0, 1.3))
    full = [view.effort(keeping).work for view in views]
    assert full == [128 * len(view.moves) for view in views]
    assert sum(view.effort(dropping).work for view in views) < 0.8 * sum(full)
    assert sum(view.ask(keeping) == view.ask(dropping) for view in views) >= 26


@pytest.mark.parametrize("agent", ["montecarlo:samples=32,drop=0", "ismcts:iterations=64,drop=0"])
@pytest.mark.parametrize("name", ["muggins", "train"])
def test_each_policy_and_horizon_gives_playouts_of_its_own(agent, name):
    views = some_views(name, 8)
    styles = [f"policy={p},opponents={p},horizon={n}" for p in POLICIES[:-1] for n in (0, 2)]
    styles.append("policy=random,opponents=greedy,horizon=0")
    values = {tuple(tuple(v.values(f"{agent},{s}").values()) for v in views) for s in styles}
    assert len(values) == len(styles)
    assert all(0 <= min(at_view) <= max(at_view) <= 1 for run in values for at_view in run)


def test_ismcts_descends_as_often_as_it_is_told():
    assert {
        view.effort("ismcts:iterations=37,drop=0,nodes=0").work for view in some_views("muggins", 5)
    } == {37}
