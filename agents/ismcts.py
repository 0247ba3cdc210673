"""Information-set Monte Carlo tree search: one tree of plays, a sampled world for each descent."""

import math
from collections.abc import Mapping
from typing import Annotated

import numpy as np

from dominosim._engine.contract import points_of
from dominosim._engine.game import stopped
from dominosim._engine.records import NOBODY, InfoState, Moves, new_moves
from dominosim._engine.rng import Rng
from dominosim._engine.rules import MAX_TILES
from dominosim._engine.tiles import weight
from dominosim._inference.proved.sampler import (
    Filling,
    Sampler,
    fill_hidden,
    next_filling,
    start_sampler,
)
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32
from dominosim._jit.intrinsics import copy, on_stack
from dominosim._jit.records import Record, dtype_of
from dominosim._network.judge import Chances, new_chances
from dominosim._players.definition import Seating, Setting, compiled_agent, parameter

from ._judgement.contract import unit
from ._judgement.judge import (
    Judges,
    Opinion,
    form_opinion,
    judge_choice,
    load_judges,
    network_parameter,
    new_opinion,
    on_side_of,
)
from ._judgement.ply import weigh_move
from ._search.choice import BEYOND, MAX_BUDGET, best_valued, budget_of, is_close, set_estimate
from ._search.endgame import nodes_parameter, solve_endgame
from ._search.playout import (
    GREEDY,
    HEURISTIC,
    LEARNED,
    Style,
    World,
    advance_in,
    horizon_parameter,
    new_world,
    play_in,
    playout,
    policy_parameter,
    set_style,
    start_world,
)
from ._search.tree import (
    ABSENT,
    MAX_NODES,
    ROOT,
    TreeNode,
    add_child,
    find_child,
    mean_worth,
    plant,
    tree_at,
)

_SHARED_WORLDS = 512
_PER_PIP = 0.2


class IsmctsSettings(Record):
    iterations: int = parameter(
        600,
        "descents of the tree for a move; a quarter as many in train games",
        low=1,
        high=MAX_BUDGET,
    )
    explore: float = parameter(5.0, "the pull of little-tried moves, in points", low=0, high=1000)
    trust: float = parameter(60.0, "visits that a quick value counts for", low=0.01, high=1e6)
    policy: int = policy_parameter("learned", "its own side")
    opponents: int = policy_parameter("greedy", "the others")
    horizon: int = horizon_parameter(1)
    drop: float = parameter(
        1.5,
        "search only if a move is within so many of the network's errors of the best; 0: always",
        low=0,
        high=100,
    )
    nodes: int = nodes_parameter(5000)
    network: int = network_parameter()
    judges: Judges
    tree: int  # its address
    capacity: int


class _TreeSearch(Record):
    points_per_chance: float
    root_priors: Chances  # each move's quick value in points, less the best one's
    depth: int
    path: Annotated[list[I32], MAX_TILES + 1]
    squares: Chances  # of the results of each first move
    style: Style
    sampler: Sampler
    worlds: Annotated[list[Filling], _SHARED_WORLDS]


_new_search = on_stack(_TreeSearch)


def _set_up(params: IsmctsSettings, given: Mapping[str, Setting], seating: Seating) -> object:
    params.capacity = min(params.iterations + 1, MAX_NODES)
    memory = np.empty(1 + params.capacity, dtype_of(TreeNode))  # the first holds the two counts
    params.tree = memory.ctypes.data
    return memory, load_judges(params, given, seating)


@inline
def _against_best(priors: Chances, count: int, scale: float) -> None:
    best = -BEYOND
    for index in range(count):
        best = max(best, priors.of[index])
    for index in range(count):
        priors.of[index] = (priors.of[index] - best) * scale


@routine
def _set_priors(
    judges: Judges, policy: int, world: World, moves: Moves, scale: float, priors: Chances
) -> None:
    table, hand = world.table, world.hidden.hands[world.table.turn]
    if policy == LEARNED:
        judge_choice(judges, table, world.clues, hand, moves, priors)
    for index in range(moves.count * (policy != LEARNED)):
        move, value = moves.move[index], 0.0
        if policy == GREEDY:
            value = points_of(table, move) / unit(table) + _PER_PIP * weight(move)
        elif policy == HEURISTIC:
            value = weigh_move(judges.weights, table, world.clues.belief, hand, move)
        priors.of[index] = value
    _against_best(priors, moves.count, scale if policy == LEARNED else 1.0)


@inline
def _edge(
    params: IsmctsSettings, node: TreeNode, usual: float, scale: float, prior: float
) -> float:
    """A move's edge in points for its mover: its `prior` at first, then mostly its results."""
    results = (node.total - usual * node.visits) * scale
    return (params.trust * prior + results) / (params.trust + node.visits)


@routine
def _select(
    params: IsmctsSettings, parent: int, seat: int, moves: Moves, priors: Chances, scale: float
) -> int:
    """The index of the move with the highest upper bound, of those that are legal in this world."""
    tree, best, best_bound = tree_at(params.tree), 0, -BEYOND
    usual = mean_worth(tree.node[parent])
    for index in range(moves.count):
        child = find_child(tree, parent, seat, moves.move[index])
        bound, offered, visits = priors.of[index], tree.node[parent].visits + 1, 0
        if child != ABSENT:
            node = tree.node[child]
            node.offered += 1
            bound = _edge(params, node, usual, scale, priors.of[index])
            offered, visits = node.offered, node.visits
        bound += params.explore * math.sqrt(math.sqrt(offered) / (params.trust + visits))
        if bound > best_bound:
            best, best_bound = index, bound
    return best


@inline
def _sample_world(
    view: InfoState, params: IsmctsSettings, search: _TreeSearch, move: int, world: World, rng: Rng
) -> None:
    """The nth try of each first move is in the same world, so that luck does not set them apart."""
    tree, sampler = tree_at(params.tree), search.sampler
    child = find_child(tree, ROOT, view.table.turn, move)
    tries = 0 if child == ABSENT else tree.node[child].visits
    shared = search.worlds[tries % _SHARED_WORLDS]
    if tries >= sampler.samples or sampler.samples > _SHARED_WORLDS:
        next_filling(sampler, rng)
        copy(shared, sampler.filling)
    fill_hidden(view, sampler.slots, shared, world.hidden)


@inline
def _descend(params: IsmctsSettings, search: _TreeSearch, world: World, move: int) -> None:
    """Play down the tree until a play has been too little tried to look beyond."""
    tree, table, moves, priors = tree_at(params.tree), world.table, new_moves(), new_chances()
    search.path[0], search.depth = ROOT, 1
    while True:
        parent, seat = search.path[search.depth - 1], table.turn
        play_in(world, move)
        child = find_child(tree, parent, seat, move) or add_child(tree, parent, seat, move)
        search.path[search.depth] = child
        search.depth += child != ABSENT
        # Until then the policy would choose much as the tree does, and at less cost.
        young = child == ABSENT or tree.node[child].visits < params.trust
        if young or not advance_in(world, moves, NOBODY):
            return
        move = moves.move[0]
        if moves.count > 1:
            ours, scale = on_side_of(table, search.style.seat, table.turn), search.points_per_chance
            policy = params.policy if ours else params.opponents
            _set_priors(params.judges, policy, world, moves, scale, priors)
            move = moves.move[
                _select(params, child, table.turn, moves, priors, scale if ours else -scale)
            ]


@routine
def _grow(
    view: InfoState, params: IsmctsSettings, opinion: Opinion, search: _TreeSearch, rng: Rng
) -> None:
    root, world, tree, seat = new_world(), new_world(), tree_at(params.tree), view.table.turn
    set_style(search.style, seat, params.policy, params.opponents, params.horizon)
    start_sampler(view, search.sampler)
    start_world(view, opinion.clues, root)
    plant(tree, params.capacity)
    for _ in range(budget_of(view, params.iterations)):
        first = _select(
            params, ROOT, seat, view.moves, search.root_priors, search.points_per_chance
        )
        copy(world, root)
        _sample_world(view, params, search, view.moves.move[first], world, rng)
        _descend(params, search, world, view.moves.move[first])
        worth = playout(world, params.judges, search.style, rng)
        search.squares.of[first] += worth**2
        for step in range(search.depth):
            tree.node[search.path[step]].total += worth
            tree.node[search.path[step]].visits += 1
        view.work += 1
        if stopped(view):
            break


@inline
def _report(view: InfoState, params: IsmctsSettings, opinion: Opinion, search: _TreeSearch) -> None:
    tree, scale = tree_at(params.tree), search.points_per_chance
    root = tree.node[ROOT]
    usual = mean_worth(root)
    level = (params.trust * opinion.chances.of[opinion.best] + root.total) / (
        params.trust + root.visits
    )
    for index in range(view.moves.count):
        child = find_child(tree, ROOT, view.table.turn, view.moves.move[index])
        edge, error = search.root_priors.of[index], 0.0
        if child != ABSENT:
            node = tree.node[child]
            edge = _edge(params, node, usual, scale, edge)
            scatter = max(search.squares.of[index] - node.total * mean_worth(node), 0.0)
            error = math.sqrt(scatter) / (params.trust + node.visits)
        set_estimate(view, index, level + edge / scale, error)


@compiled_agent(version=3, setup=_set_up)
def ismcts(view: InfoState, rng: Rng, params: IsmctsSettings) -> int:
    """Grows one search tree over many samples of the hidden tiles."""
    judges, opinion, search = params.judges, new_opinion(), _new_search()
    form_opinion(view, judges, NOBODY, opinion)
    window = params.drop * judges.error * opinion.worth if params.drop else 1.0
    solved = solve_endgame(view, judges, opinion.clues, params.nodes, rng)
    if not solved and is_close(view, opinion, window):
        search.points_per_chance = judges.network.scales.spread / (opinion.worth * unit(view.table))
        for index in range(view.moves.count):
            search.root_priors.of[index], search.squares.of[index] = opinion.chances.of[index], 0.0
        _against_best(search.root_priors, view.moves.count, search.points_per_chance)
        _grow(view, params, opinion, search, rng)
        _report(view, params, opinion, search)
    return best_valued(view, rng)
