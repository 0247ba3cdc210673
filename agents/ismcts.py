"""Information-set Monte Carlo tree search: one tree of plays, and a new world for each descent."""

import math
from typing import Annotated

import numpy as np

from dominosim._engine.game import stopped
from dominosim._engine.intrinsics import at_address, clear, copy, on_stack
from dominosim._engine.jit import inline
from dominosim._engine.layout import F32, I16, I32, Record, dtype_of
from dominosim._engine.rng import Rng
from dominosim._engine.state import MAX_MOVES, MAX_TILES, Moves, View
from dominosim._lineup.definition import compiled_agent
from dominosim._lineup.parameters import parameter
from dominosim._rules import Rules

from ._judgement.network import FILES
from ._judgement.policy import LEARNED, POLICIES, Judges, load_judges, quick_value
from ._judgement.stakes import Stakes, new_stakes, on_own_side, point_worth, set_stakes
from ._knowledge.clues import gather_clues
from ._knowledge.sampler import fill_hidden, new_sampler, next_filling, start_sampler
from ._search.choice import BEYOND, MAX_BUDGET, best_valued
from ._search.playout import new_style, playout
from ._search.world import World, advance_in, new_moves, new_world, play_in

# Past this the tree stops growing, and further iterations refine what is there.
_MAX_NODES = 1 << 20
_ROOT = _NONE = 0  # the root is nobody's child or sibling


class _Node(Record):
    total: float  # of the searcher's worth
    visits: I32
    offered: I32  # descents in which its play was legal
    first_child: I32
    sibling: I32
    move: I16
    seat: I16


class _Tree(Record):
    size: int
    node: Annotated[list[_Node], _MAX_NODES]


class _Path(Record):
    length: int
    node: Annotated[list[I32], MAX_TILES + 1]


class _Priors(Record):
    value: Annotated[list[F32], MAX_MOVES]  # each move's quick value, less the best one's


class Settings(Record):
    iterations: int = parameter(250, "descents of the tree for a move", low=1, high=MAX_BUDGET)
    explore: float = parameter(15.0, "the pull of little-tried moves, in points", low=0, high=1000)
    trust: float = parameter(60.0, "visits that a quick evaluation counts for", low=0.01, high=1e6)
    policy: int = parameter("heuristic", "how everyone plays in a playout", choices=POLICIES)
    horizon: int = parameter(
        1, "own turns before the network judges a playout; 0 plays the round out", low=0, high=200
    )
    judges: Judges
    tree: int  # its address
    capacity: int


_tree_at, _new_path, _new_priors = at_address(_Tree), on_stack(_Path), on_stack(_Priors)


def _set_up(params: Settings, rules: Rules, view: View) -> object:
    load_judges(params, rules, view)
    params.capacity = min(params.iterations + 1, _MAX_NODES)
    memory = np.empty(params.capacity + 1, dtype_of(_Node))
    params.tree = memory.ctypes.data
    return memory


@inline
def _find_child(tree: _Tree, parent: int, seat: int, move: int) -> int:
    child = tree.node[parent].first_child
    while child != _NONE and (tree.node[child].move != move or tree.node[child].seat != seat):
        child = tree.node[child].sibling
    return child


@inline
def _add_node(tree: _Tree, parent: int, seat: int, move: int) -> int:
    node = tree.node[tree.size]
    node.total, node.visits, node.offered, node.first_child = 0.0, 0, 1, _NONE
    node.move, node.seat, node.sibling = move, seat, tree.node[parent].first_child
    tree.node[parent].first_child = tree.size
    tree.size += 1
    return tree.size - 1


@inline
def _estimate(params: Settings, node: _Node, usual: float, per_worth: float, prior: float) -> float:
    """How much better a move is for its mover than their usual, in points.

    It starts at the `prior`, a quick evaluation, and goes over to the results as they come in.
    """
    results = (node.total - usual * node.visits) * per_worth
    return (params.trust * prior + results) / (params.trust + node.visits)


@inline
def _set_priors(params: Settings, world: World, moves: Moves, priors: _Priors) -> None:
    table, best = world.table, -BEYOND
    for index in range(moves.count):
        hand, move = world.hidden.hands[table.turn], moves.move[index]
        priors.value[index] = quick_value(params.judges, LEARNED, table, world.clues, hand, move)
        best = max(best, priors.value[index])
    for index in range(moves.count):
        priors.value[index] -= best


@inline
def _select(
    params: Settings,
    tree: _Tree,
    parent: int,
    seat: int,
    moves: Moves,
    priors: _Priors,
    per_worth: float,
) -> int:
    """The index of the move with the highest upper bound, among those legal in this world."""
    usual = tree.node[parent].total / max(tree.node[parent].visits, 1)
    best, best_bound = 0, -BEYOND
    for index in range(moves.count):
        child = _find_child(tree, parent, seat, moves.move[index])
        bound, offered, visits = priors.value[index], tree.node[parent].visits + 1, 0
        if child != _NONE:
            node = tree.node[child]
            node.offered += 1
            bound = _estimate(params, node, usual, per_worth, priors.value[index])
            offered, visits = node.offered, node.visits
        bound += params.explore * math.sqrt(math.sqrt(offered) / (params.trust + visits))
        if bound > best_bound:
            best, best_bound = index, bound
    return best


@inline
def _descend(
    params: Settings,
    stakes: Stakes,
    world: World,
    root_priors: _Priors,
    per_worth: float,
    path: _Path,
) -> None:
    """Play down the tree until a play is new to it, and add that."""
    tree, table, moves, priors = _tree_at(params.tree), world.table, new_moves(), _new_priors()
    path.node[0] = parent = _ROOT
    path.length = 1
    while advance_in(world, moves):
        seat, choice = table.turn, 0
        if parent == _ROOT:
            choice = _select(params, tree, parent, seat, moves, root_priors, per_worth)
        elif moves.count > 1:
            _set_priors(params, world, moves, priors)
            sign = 1 if on_own_side(stakes, table, seat) else -1
            choice = _select(params, tree, parent, seat, moves, priors, sign * per_worth)
        move = moves.move[choice]
        play_in(world, move)
        child = _find_child(tree, parent, seat, move)
        known = child != _NONE
        if not known and tree.size == params.capacity:
            return
        parent = child if known else _add_node(tree, parent, seat, move)
        path.node[path.length] = parent
        path.length += 1
        if not known:
            return


@compiled_agent(_set_up, FILES)
def ismcts(view: View, rng: Rng, params: Settings) -> int:
    """Grows one search tree over many samples of the hidden tiles."""
    stakes, sampler, style = new_stakes(), new_sampler(), new_style()
    set_stakes(stakes, view.table, params.judges.network)
    start_sampler(view, sampler)
    style.policy = style.opponents = params.policy
    style.horizon = params.horizon
    root, world, priors, path = new_world(), new_world(), _new_priors(), _new_path()
    copy(root.table, view.table)
    gather_clues(view, root.clues)
    copy(root.hidden.hands[stakes.seat], view.hand)
    _set_priors(params, root, view.moves, priors)
    tree, per_worth = _tree_at(params.tree), 1 / point_worth(stakes, view.table)
    clear(tree.node[_ROOT])
    tree.size = 1
    for _ in range(params.iterations):
        copy(world, root)
        next_filling(sampler, rng)
        fill_hidden(view, sampler.slots, sampler.filling, world.hidden)
        _descend(params, stakes, world, priors, per_worth, path)
        worth = playout(world, stakes, params.judges, style, rng)
        for step in range(path.length):
            tree.node[path.node[step]].total += worth
            tree.node[path.node[step]].visits += 1
        view.work += 1
        if stopped(view):
            break
    usual = tree.node[_ROOT].total / tree.node[_ROOT].visits
    for index in range(view.moves.count):
        child, edge = (
            _find_child(tree, _ROOT, stakes.seat, view.moves.move[index]),
            priors.value[index],
        )
        if child != _NONE:
            edge = _estimate(params, tree.node[child], usual, per_worth, edge)
        view.values[index] = usual + edge / per_worth
    return best_valued(view, rng)
