"""Information-set Monte Carlo tree search: one tree of plays, a sampled world for each descent."""

import math
from typing import Annotated

import numpy as np

from dominosim._facade import (
    F32,
    I32,
    MAX_MOVES,
    MAX_TILES,
    NOBODY,
    Filling,
    InfoState,
    Moves,
    Record,
    Rng,
    Sampler,
    Seating,
    compiled_agent,
    copy,
    dtype_of,
    fill_hidden,
    form_belief,
    inline,
    new_moves,
    next_filling,
    on_stack,
    parameter,
    routine,
    start_sampler,
    stopped,
)

from ._judgement.contract import unit
from ._judgement.policy import Judges, load_judges, quick_value
from ._judgement.utility import Utility, on_own_side, point_worth, set_utility
from ._search.choice import BEYOND, MAX_BUDGET, best_searched
from ._search.playout import (
    Style,
    World,
    advance_in,
    horizon_parameter,
    new_world,
    play_in,
    playout,
    policy_parameter,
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


class IsmctsSettings(Record):
    iterations: int = parameter(160, "descents of the tree for a move", low=1, high=MAX_BUDGET)
    explore: float = parameter(15.0, "the pull of little-tried moves, in points", low=0, high=1000)
    trust: float = parameter(30.0, "visits that a quick value counts for", low=0.01, high=1e6)
    policy: int = policy_parameter("learned", "its own side")
    opponents: int = policy_parameter("greedy", "the others")
    horizon: int = horizon_parameter(1)
    judges: Judges
    tree: int  # its address
    capacity: int


class _Priors(Record):
    value: Annotated[list[F32], MAX_MOVES]  # each move's quick value, less the best one's


class _TreeSearch(Record):
    utility: Utility
    style: Style
    points_per_worth: float
    root_priors: _Priors
    depth: int
    path: Annotated[list[I32], MAX_TILES + 1]
    sampler: Sampler
    worlds: Annotated[list[Filling], _SHARED_WORLDS]


_new_priors, _new_search = on_stack(_Priors), on_stack(_TreeSearch)


def _set_up(params: IsmctsSettings, seating: Seating) -> object:
    load_judges(params, seating)
    params.capacity = min(params.iterations + 1, MAX_NODES)
    memory = np.empty(1 + params.capacity, dtype_of(TreeNode))  # the first holds the two counts
    params.tree = memory.ctypes.data
    return memory


@routine
def _set_priors(judges: Judges, policy: int, world: World, moves: Moves, priors: _Priors) -> None:
    table, best = world.table, -BEYOND
    hand = world.hidden.hands[table.turn]
    for index in range(moves.count):
        priors.value[index] = quick_value(
            judges, policy, table, world.belief, hand, moves.move[index]
        )
        best = max(best, priors.value[index])
    for index in range(moves.count):
        priors.value[index] -= best


@inline
def _edge(
    params: IsmctsSettings, node: TreeNode, usual: float, scale: float, prior: float
) -> float:
    """A move's edge in points for its mover: its `prior` at first, then mostly its results."""
    results = (node.total - usual * node.visits) * scale
    return (params.trust * prior + results) / (params.trust + node.visits)


@routine
def _select(
    params: IsmctsSettings, parent: int, seat: int, moves: Moves, priors: _Priors, scale: float
) -> int:
    """The move with the highest upper bound, among those that are legal in this world."""
    tree, best, best_bound = tree_at(params.tree), 0, -BEYOND
    usual = mean_worth(tree.node[parent])
    for index in range(moves.count):
        child = find_child(tree, parent, seat, moves.move[index])
        bound, offered, visits = priors.value[index], tree.node[parent].visits + 1, 0
        if child != ABSENT:
            node = tree.node[child]
            node.offered += 1
            bound = _edge(params, node, usual, scale, priors.value[index])
            offered, visits = node.offered, node.visits
        bound += params.explore * math.sqrt(math.sqrt(offered) / (params.trust + visits))
        if bound > best_bound:
            best, best_bound = index, bound
    return moves.move[best]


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
    """Play down the tree until a play is new to it, and add that."""
    tree, table, moves, priors = tree_at(params.tree), world.table, new_moves(), _new_priors()
    search.path[0], search.depth = ROOT, 1
    while True:
        parent, seat = search.path[search.depth - 1], table.turn
        play_in(world, move)
        known = find_child(tree, parent, seat, move)
        child = known or add_child(tree, parent, seat, move)
        search.path[search.depth] = child
        search.depth += child != ABSENT
        if known == ABSENT or not advance_in(world, moves, NOBODY):
            return
        move = moves.move[0]
        if moves.count > 1:
            ours = on_own_side(search.utility, table, table.turn)
            _set_priors(
                params.judges, params.policy if ours else params.opponents, world, moves, priors
            )
            scale = search.points_per_worth if ours else -search.points_per_worth
            move = _select(params, child, table.turn, moves, priors, scale)


@compiled_agent(version=1, setup=_set_up)
def ismcts(view: InfoState, rng: Rng, params: IsmctsSettings) -> int:
    """Grows one search tree over many samples of the hidden tiles."""
    search, root, world, seat = _new_search(), new_world(), new_world(), view.table.turn
    set_utility(search.utility, view.table, params.judges.network)
    search.style.policy, search.style.opponents = params.policy, params.opponents
    search.style.horizon = params.horizon
    scale = search.points_per_worth = 1 / (
        point_worth(search.utility, view.table) * unit(view.table)
    )
    start_sampler(view, search.sampler)
    copy(root.table, view.table)
    form_belief(view, root.belief)
    copy(root.hidden.hands[seat], view.hand)
    _set_priors(params.judges, params.policy, root, view.moves, search.root_priors)
    tree = tree_at(params.tree)
    plant(tree, params.capacity)
    for _ in range(params.iterations):
        move = _select(params, ROOT, seat, view.moves, search.root_priors, scale)
        copy(world, root)
        _sample_world(view, params, search, move, world, rng)
        _descend(params, search, world, move)
        worth = playout(world, search.utility, params.judges, search.style, rng)
        for step in range(search.depth):
            tree.node[search.path[step]].total += worth
            tree.node[search.path[step]].visits += 1
        view.work += 1
        if stopped(view):
            break
    usual = mean_worth(tree.node[ROOT])
    for index in range(view.moves.count):
        child, edge = (
            find_child(tree, ROOT, seat, view.moves.move[index]),
            search.root_priors.value[index],
        )
        if child != ABSENT:
            edge = _edge(params, tree.node[child], usual, scale, edge)
        view.values[index] = usual + edge / scale
    return best_searched(view, rng)
