"""Information-set Monte Carlo tree search: one tree of plays, a sampled world for each descent."""

import math
from collections.abc import Mapping
from typing import Annotated

import numpy as np

from dominosim._engine.contract import points_of
from dominosim._engine.game import stopped
from dominosim._engine.margin import margin_of
from dominosim._engine.records import (
    BUDGET_SPENT,
    CLEAR_CHOICE,
    NOBODY,
    PLAYING,
    InfoState,
    Moves,
    new_moves,
)
from dominosim._engine.rng import Rng, below
from dominosim._engine.rules import MAX_TILES
from dominosim._engine.tiles import weight
from dominosim._inference.suggested.model import model_at
from dominosim._inference.suggested.policy import new_move_odds, weigh_moves
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32
from dominosim._jit.intrinsics import highest_bit, on_stack
from dominosim._jit.records import Record, dtype_of
from dominosim._network.judge import Chances, new_chances
from dominosim._network.race import logarithm
from dominosim._network.scrutiny import Scrutiny
from dominosim._players.definition import Seating, Setting, compiled_agent, parameter

from ._judgement.contract import unit
from ._judgement.evaluators import (
    BY_SCORE,
    Judges,
    defaults_by_evaluator,
    evaluator_parameter,
    load_judges,
)
from ._judgement.judge import form_opinion, judge_choice, on_side_of
from ._judgement.opinion import Opinion, network_parameter, new_opinion
from ._judgement.ply import BEYOND, best_valued, weigh_move
from ._search.choice import (
    MAX_BUDGET,
    budget_of,
    is_close,
    note_end,
    set_estimate,
    train_share_parameter,
)
from ._search.endgame import nodes_parameter, solve_endgame
from ._search.playout import (
    Line,
    advance_in,
    play_in,
    play_out,
    restart,
    start_lines,
    update_clues,
    viewer_for,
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
from ._search.worlds import (
    EVALUATOR,
    GREEDY,
    HEURISTIC,
    LEARNED,
    Style,
    World,
    draw_world,
    horizon_parameter,
    policy_parameter,
    reads_parameter,
    set_style,
    start_worlds,
)
from .montecarlo import HEURISTIC_PLAYOUTS, OWN_PLAYOUTS, TEXTBOOK_PLAYOUTS

_SHARED_WORLDS = 256
_PER_PIP, _FOR_SURE_CHOICE = 0.2, 10.0  # in points
_LOG_2 = 0.6931471805599453


class IsmctsSettings(Record):
    evaluator: int = evaluator_parameter()
    iterations: int = parameter(600, "descents of the tree for a move", low=1, high=MAX_BUDGET)
    train_share: float = train_share_parameter()
    explore: float = parameter(5.0, "the pull of little-tried moves, in points", low=0, high=1000)
    trust: float = parameter(
        60.0, "visits that a move's prior counts for; 0 is plain UCB", low=0, high=1e6
    )
    reads: bool = reads_parameter()
    policy: int = policy_parameter("evaluator", "its own side")
    opponents: int = policy_parameter("learned", "the others")
    horizon: int = horizon_parameter(1)
    drop: float = parameter(
        1.5,
        "search only if a move is within so many of the evaluator's errors of the best; 0: always",
        low=0,
        high=100,
    )
    nodes: int = nodes_parameter(5000)
    network: int = network_parameter()
    judges: Judges
    tree: int  # its address
    capacity: int


class _TreeSearch(Record):
    scale: float  # the points, in units, that 1 of the evaluator's values stands for
    root_priors: Chances  # each move's, in points, less the best one's
    depth: int
    deepest: int
    path: Annotated[list[I32], MAX_TILES + 1]
    squares: Chances  # of the results of each first move
    style: Style
    line: Line
    source: Scrutiny
    drawn: int  # worlds
    worlds: Annotated[list[World], _SHARED_WORLDS]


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
def _set_priors(judges: Judges, line: Line, moves: Moves, scale: float, priors: Chances) -> None:
    """By the mover's policy."""
    table, odds, total = line.shown.table, new_move_odds(), 1.0
    policy, hand = line.world.policy[table.turn], line.world.hidden.hands[table.turn]
    if policy in (HEURISTIC, EVALUATOR):
        update_clues(line)
    if policy == EVALUATOR:
        judge_choice(judges, line.shown, line.clued.clues, hand, moves, priors)
        _against_best(priors, moves.count, scale)
        return
    if policy == LEARNED:
        total = weigh_moves(model_at(judges.network.weights), table, line.tells, hand, moves, odds)
    for index in range(moves.count):
        move, value = moves.move[index], 0.0
        if policy == GREEDY:
            value = points_of(table, move) / unit(table) + _PER_PIP * weight(move)
        elif policy == HEURISTIC:
            value = weigh_move(judges.weights, table, line.clued.clues.belief, hand, move)
        elif policy == LEARNED:
            value = _FOR_SURE_CHOICE * odds.of[index] / total
        priors.of[index] = value
    _against_best(priors, moves.count, 1.0)


@inline
def _edge(
    params: IsmctsSettings, node: TreeNode, usual: float, scale: float, prior: float
) -> float:
    """A move's edge in points for its mover: its `prior` at first, then mostly its results."""
    results = (node.total - usual * node.visits) * scale
    return (params.trust * prior + results) / (params.trust + node.visits)


@routine
def _select_by_prior(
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


@routine
def _select_by_ucb(
    params: IsmctsSettings, parent: int, seat: int, moves: Moves, scale: float, rng: Rng
) -> int:
    """Any untried move, or else the best by UCB1, which counts the descents that offered each."""
    tree, best, best_bound, untried = tree_at(params.tree), 0, -BEYOND, 0
    for index in range(moves.count):
        child = find_child(tree, parent, seat, moves.move[index])
        if child == ABSENT:
            untried += 1
            best = index if below(rng, untried) == 0 else best
            continue
        node = tree.node[child]
        node.offered += 1
        doublings = highest_bit(node.offered)
        log = doublings * _LOG_2 + logarithm(node.offered / (1 << doublings))
        bound = scale * node.own_total / node.visits + params.explore * math.sqrt(log / node.visits)
        if bound > best_bound and not untried:
            best, best_bound = index, bound
    return best


@inline
def _select(
    params: IsmctsSettings, search: _TreeSearch, parent: int, moves: Moves, rng: Rng
) -> int:
    line, priors = search.line, new_chances()
    table, scale = line.shown.table, search.scale
    if not params.trust:
        return _select_by_ucb(params, parent, table.turn, moves, scale, rng)
    _set_priors(params.judges, line, moves, scale, priors)
    scale = scale if on_side_of(table, line.seat, table.turn) else -scale
    return _select_by_prior(params, parent, table.turn, moves, priors, scale)


@inline
def _enter_world(
    view: InfoState, params: IsmctsSettings, search: _TreeSearch, move: int, rng: Rng
) -> None:
    """With priors, the nth try of each first move is in the same world, to even out their luck."""
    tree = tree_at(params.tree)
    child = find_child(tree, ROOT, view.table.turn, move)
    tries = 0 if child == ABSENT else tree.node[child].visits
    world = search.worlds[tries % _SHARED_WORLDS]
    if not params.trust or tries >= search.drawn or search.drawn > _SHARED_WORLDS:
        draw_world(view, params.judges, search.style, search.source, rng, world)
        search.drawn += 1
    restart(search.line, world)


@inline
def _descend(params: IsmctsSettings, search: _TreeSearch, move: int, rng: Rng) -> None:
    """Play down the tree until a play has been too little tried to look beyond."""
    tree, line, moves = tree_at(params.tree), search.line, new_moves()
    search.path[0], search.depth = ROOT, 1
    while True:
        parent, seat = search.path[search.depth - 1], line.shown.table.turn
        play_in(line, move)
        child = find_child(tree, parent, seat, move) or add_child(tree, parent, seat, move)
        search.path[search.depth] = child
        search.depth += child != ABSENT
        # Until then the policy would choose much as the tree does, and at less cost.
        young = child == ABSENT or tree.node[child].visits < max(params.trust, 1)
        if young or not advance_in(line, moves, NOBODY):
            return
        by_tree = moves.count > 1 or not params.trust
        move = moves.move[_select(params, search, child, moves, rng) if by_tree else 0]


@inline
def _back_up(params: IsmctsSettings, search: _TreeSearch, worth: float) -> None:
    """By the score each seat plays for its own margin. Otherwise all play against the searcher."""
    tree, table = tree_at(params.tree), search.line.shown.table
    each_its_own = params.judges.evaluator == BY_SCORE and table.ending != PLAYING
    for step in range(search.depth):
        node = tree.node[search.path[step]]
        own = worth if on_side_of(table, search.line.seat, node.seat) else -worth
        node.own_total += margin_of(table, node.seat) if each_its_own else own
        node.total += worth
        node.visits += 1
    search.deepest = max(search.deepest, search.depth - 1)


@routine
def _grow(
    view: InfoState, params: IsmctsSettings, opinion: Opinion, search: _TreeSearch, rng: Rng
) -> None:
    seat, moves, search.drawn, search.deepest = view.table.turn, view.moves, 0, 0
    iterations = budget_of(view.table, params.iterations, params.train_share)
    start_worlds(view, params.judges, search.style, search.source, rng)
    start_lines(view, opinion.clues, search.style, iterations, search.line)
    plant(tree_at(params.tree), params.capacity)
    for _ in range(iterations):
        if params.trust:
            first = _select_by_prior(params, ROOT, seat, moves, search.root_priors, search.scale)
        else:
            first = _select_by_ucb(params, ROOT, seat, moves, search.scale, rng)
        _enter_world(view, params, search, moves.move[first], rng)
        _descend(params, search, moves.move[first], rng)
        worth = play_out(search.line, params.judges, rng)
        search.squares.of[first] += worth**2
        _back_up(params, search, worth)
        view.work += 1
        if stopped(view):
            break


@inline
def _report(view: InfoState, params: IsmctsSettings, opinion: Opinion, search: _TreeSearch) -> None:
    tree, scale, trust = tree_at(params.tree), search.scale, params.trust
    root = tree.node[ROOT]
    level = (trust * opinion.chances.of[opinion.best] + root.total) / (trust + root.visits)
    for index in range(view.moves.count):
        child = find_child(tree, ROOT, view.table.turn, view.moves.move[index])
        edge, error = search.root_priors.of[index] if trust else -math.inf, 0.0
        if child != ABSENT:
            node = tree.node[child]
            edge = _edge(params, node, mean_worth(root), scale, search.root_priors.of[index])
            scatter = max(search.squares.of[index] - node.total * mean_worth(node), 0.0)
            error = math.sqrt(scatter) / (trust + node.visits)
        set_estimate(view, params.judges, index, level + edge / scale, error)
    note_end(view, BUDGET_SPENT, search.deepest)


@compiled_agent(
    version=3,
    setup=_set_up,
    defaults=defaults_by_evaluator(
        score=TEXTBOOK_PLAYOUTS | {"trust": 0.0, "explore": 30.0},
        heuristic=HEURISTIC_PLAYOUTS,
        own=OWN_PLAYOUTS,
    ),
)
def ismcts(view: InfoState, rng: Rng, params: IsmctsSettings) -> int:
    """Grows one tree over many sampled worlds, and judges by the network or an `evaluator`."""
    judges, opinion, search = params.judges, new_opinion(), _new_search()
    set_style(search.style, params.reads, params.policy, params.opponents, params.horizon)
    form_opinion(view, judges, viewer_for(view.table, search.style), opinion)
    if solve_endgame(view, judges, opinion, params.nodes, rng):
        return best_valued(view, rng)
    note_end(view, CLEAR_CHOICE, 0)
    if is_close(view, opinion, params.drop * judges.error * opinion.worth or BEYOND):
        search.scale = judges.spread / (opinion.worth * unit(view.table))
        for index in range(view.moves.count):
            search.root_priors.of[index], search.squares.of[index] = opinion.chances.of[index], 0.0
        _against_best(search.root_priors, view.moves.count, search.scale)
        _grow(view, params, opinion, search, rng)
        _report(view, params, opinion, search)
    return best_valued(view, rng)
