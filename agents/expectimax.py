"""Depth-limited search over the searcher's choices and the chances of all that it cannot see."""

from dominosim._engine.records import DRAW, NO_TILE, NOBODY, PASS, PLAY, InfoState, new_moves
from dominosim._engine.rng import Rng, random_bits
from dominosim._engine.turn import list_moves, stuck_action
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import copy
from dominosim._jit.records import Record
from dominosim._network.judge import Chances, new_chances
from dominosim._players.definition import compiled_agent, parameter

from ._judgement.contract import is_over_for, playout_cost
from ._judgement.judge import (
    Judges,
    Opinion,
    form_opinion,
    judge_choice,
    judge_pass,
    load_judges,
    network_parameter,
    new_opinion,
)
from ._search.branches import (
    Branch,
    Branches,
    Node,
    add_branch,
    ended_worth,
    follow,
    new_branches,
    new_node,
    own_draws,
    pool_rare,
    their_moves,
)
from ._search.choice import MAX_BUDGET, best_valued, is_close, set_estimate
from ._search.endgame import out_of_budget, solve_endgame

# One more turn of depth costs at least this many times the nodes, so do not start what cannot end.
_GROWTH = 2
_WINDOW = 0.6  # of the evaluation's usual error: moves further behind its favourite are pruned
_FAITH = 0.8  # the search's share in a value. It errs too, in other ways than the evaluation


class ExpectimaxSettings(Record):
    depth: int = parameter(2, "the most own turns to look ahead, this one included", low=1, high=20)
    nodes: int = parameter(20_000, "the most positions to visit for a move", low=1, high=MAX_BUDGET)
    grain: float = parameter(
        0.005,
        "outcomes rarer than this are pooled; four times this in train games",
        low=0,
        high=1,
    )
    prune: bool = parameter(True, "search only the moves that the network rates near the best")
    network: int = network_parameter()
    judges: Judges


@inline
def _list_chances(node: Node, seat: int, grain: float, branches: Branches) -> None:
    """What can happen when the searcher has no choice to make."""
    branches.count = 0
    if node.table.turn != seat:
        their_moves(node, branches)
    elif stuck_action(node.table) == DRAW:
        own_draws(node, branches)
    else:
        add_branch(branches, stuck_action(node.table), NO_TILE, 1.0)
    pool_rare(node, branches, grain)


@inline
def _best_of(chances: Chances, count: int) -> float:
    best = 0.0
    for index in range(count):
        best = max(best, chances.of[index])
    return best


@routine
def _worth_after(
    view: InfoState,
    params: ExpectimaxSettings,
    parent: Node,
    taken: Branch,
    depth: int,
    window: float,
) -> float:
    """`depth` counts the searcher's turns still to play, after this branch if it is one."""
    if out_of_budget(view, params.nodes):
        return 0.0
    node, branches, moves, chances = new_node(), new_branches(), new_moves(), new_chances()
    seat, judges, table = view.table.turn, params.judges, node.table
    follow(parent, seat, taken, node)
    if is_over_for(table, seat):
        return ended_worth(judges, node, seat)
    if parent.table.turn == seat and taken.action == PASS:
        depth -= 1
        if not depth:
            return judge_pass(judges, table, node.clues, seat, node.hand)
    worth = 0.0
    if table.turn == seat and list_moves(table, node.hand, moves):
        judge_choice(judges, table, node.clues, node.hand, moves, chances)
        best, branch = _best_of(chances, moves.count), branches.branch[0]
        if best == 1 or (depth == 1 and table.held[seat] > 1):
            return best
        for index in range(moves.count):
            if chances.of[index] >= best - window:
                branch.action, branch.move = PLAY, moves.move[index]
                worth = max(worth, _worth_after(view, params, node, branch, depth - 1, window))
        return worth
    _list_chances(node, seat, params.grain * playout_cost(table), branches)
    for index in range(branches.count):
        branch = branches.branch[index]
        worth += branch.chance * _worth_after(view, params, node, branch, depth, window)
        if view.work > params.nodes:
            break
    return worth


@inline
def _search_root(
    view: InfoState,
    params: ExpectimaxSettings,
    opinion: Opinion,
    root: Node,
    depth: int,
    window: float,
) -> None:
    """Correct `view.values`, unless the budget runs out."""
    priors, best, gains, branch = (
        opinion.chances.of,
        opinion.best,
        new_chances(),
        new_branches().branch[0],
    )
    for step in range(view.moves.count):
        index = (best + step) % view.moves.count
        if priors[index] >= priors[best] - window:
            branch.action, branch.move = PLAY, view.moves.move[index]
            gains.of[index] = (
                _worth_after(view, params, root, branch, depth - 1, window) - priors[index]
            )
        else:
            gains.of[index] = gains.of[best]
    for index in range(view.moves.count * (view.work <= params.nodes)):
        set_estimate(view, index, priors[index] + _FAITH * gains.of[index], 0.0)


@compiled_agent(version=3, setup=load_judges)
def expectimax(view: InfoState, rng: Rng, params: ExpectimaxSettings) -> int:
    """Searches a few turns ahead, averaging over the unseen tiles and the draws."""
    opinion, root = new_opinion(), new_node()
    form_opinion(view, params.judges, NOBODY, opinion)
    window = _WINDOW * params.judges.error * opinion.worth if params.prune else 1.0
    solved = solve_endgame(view, params.judges, opinion.clues, params.nodes // 2, rng)
    # Other players' opening chains have far too many branches to search.
    if solved or view.table.layout.unopened or not is_close(view, opinion, window):
        return best_valued(view, rng)
    copy(root.table, view.table)
    copy(root.hand, view.hand)
    copy(root.clues, opinion.clues)
    root.reach, root.luck.state = 1.0, random_bits(rng)
    for depth in range(2, params.depth + 1):
        before = view.work
        _search_root(view, params, opinion, root, depth, window)
        if view.work + _GROWTH * (view.work - before) > params.nodes:
            break
    return best_valued(view, rng)
