"""Depth-limited search over the searcher's choices and the chances of all that it cannot see."""

from typing import Annotated

from dominosim._facade import (
    DRAW,
    F32,
    MAX_MOVES,
    NO_TILE,
    PLAY,
    InfoState,
    Record,
    Rng,
    compiled_agent,
    copy,
    form_belief,
    inline,
    list_moves,
    new_moves,
    on_stack,
    parameter,
    random_bits,
    routine,
    stuck_action,
)

from ._judgement.contract import is_over_for
from ._judgement.policy import Judges, load_judges, weigh_move
from ._judgement.utility import Utility, judged_worth, set_utility, worth_ceiling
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
from ._search.choice import BEYOND, MAX_BUDGET, best_searched
from ._search.endgame import out_of_budget, solve_endgame

# Root moves are searched against a little less than the best so far, so that a tie shows as one.
_TIE_MARGIN = 1e-5
# One more turn of depth costs at least this many times the nodes, so do not start what cannot end.
_GROWTH = 2


class ExpectimaxSettings(Record):
    depth: int = parameter(2, "the most own turns to look ahead, this one included", low=1, high=20)
    nodes: int = parameter(20_000, "the most positions to visit for a move", low=1, high=MAX_BUDGET)
    grain: float = parameter(
        0.005, "outcomes rarer than this are pooled; 0 follows them all", low=0, high=1
    )
    prune: bool = parameter(True, "cut off chance nodes that cannot change the choice")
    judges: Judges


class _Search(Record):
    utility: Utility
    ceiling: float  # worths are capped here, which is what lets a chance node be cut off
    limit: int
    branch: Branch
    values: Annotated[list[F32], MAX_MOVES]


_new_search = on_stack(_Search)


@inline
def _expand(
    params: ExpectimaxSettings, node: Node, seat: int, depth: int, branches: Branches
) -> bool:
    """List what can happen. Return True if the searcher chooses, and False if chance does."""
    table, moves = node.table, new_moves()
    branches.count = 0
    if table.turn != seat:
        their_moves(node, branches)
    elif list_moves(table, node.hand, moves):
        for index in range(moves.count):
            move, promise = moves.move[index], 0.0
            if depth > 1 and moves.count > 1:
                promise = weigh_move(params.judges.weights, table, node.belief, node.hand, move)
            add_branch(branches, PLAY, move, promise)
        return True
    elif stuck_action(table) == DRAW:
        own_draws(node, branches)
    else:
        add_branch(branches, stuck_action(table), NO_TILE, 1.0)
    pool_rare(node, branches, params.grain)
    return False


@routine
def _worth_after(
    view: InfoState,
    params: ExpectimaxSettings,
    search: _Search,
    parent: Node,
    taken: Branch,
    depth: int,
    alpha: float,
) -> float:
    """The worth of a branch, or if that is below `alpha`, some bound on it that is too.

    `depth` counts the searcher's turns still to play.
    """
    if out_of_budget(view, search.limit):
        return 0.0
    node, branches, seat = new_node(), new_branches(), search.utility.seat
    follow(parent, seat, taken, node)
    table = node.table
    if is_over_for(table, seat):
        return min(ended_worth(search.utility, node), search.ceiling)
    if parent.table.turn == seat and taken.action != DRAW and not table.layout.chain:
        depth -= 1
        # Other players' opening chains have far too many branches to search.
        if depth == 0 or table.layout.unopened:
            return min(judged_worth(search.utility, table, node.belief, node.hand), search.ceiling)
    chooses = _expand(params, node, seat, depth, branches)
    worth, chance_left = -BEYOND if chooses else 0.0, 1.0
    for index in range(branches.count):
        branch = branches.branch[index]
        if chooses:
            floor = max(alpha, worth) if params.prune else alpha
            worth = max(worth, _worth_after(view, params, search, node, branch, depth, floor))
        else:
            # Ballard's Star1: what this branch must be worth if all the rest are at the ceiling.
            chance_left -= branch.chance
            at_best = chance_left * search.ceiling
            floor = (alpha - worth - at_best) / branch.chance if params.prune else alpha
            found = _worth_after(view, params, search, node, branch, depth, floor)
            worth += branch.chance * found
            if found < floor:
                return worth + at_best
        if view.work > search.limit:
            break
    return worth


@inline
def _search_root(
    view: InfoState, params: ExpectimaxSettings, search: _Search, root: Node, depth: int
) -> None:
    """Fill `search.values`, starting with the best move so far."""
    count, first, best = view.moves.count, 0, -BEYOND
    for index in range(count):
        first = index if view.values[index] > view.values[first] else first
    for step in range(count):
        index = (first + step) % count
        search.branch.action, search.branch.move = PLAY, view.moves.move[index]
        alpha = best - _TIE_MARGIN if params.prune else -BEYOND
        worth = _worth_after(view, params, search, root, search.branch, depth, alpha)
        search.values[index], best = worth, max(best, worth)


@compiled_agent(version=1, setup=load_judges)
def expectimax(view: InfoState, rng: Rng, params: ExpectimaxSettings) -> int:
    """Searches a few turns ahead, averaging over the unseen tiles and the draws."""
    search, root = _new_search(), new_node()
    set_utility(search.utility, view.table, params.judges.network)
    if solve_endgame(view, search.utility, params.nodes // 2, rng):
        return best_searched(view, rng)
    copy(root.table, view.table)
    copy(root.hand, view.hand)
    form_belief(view, root.belief)
    root.reach, root.luck.state = 1.0, random_bits(rng)
    search.ceiling, search.limit = (
        worth_ceiling(search.utility, view.table),
        params.nodes,
    )
    # These stand if the budget does not cover even one turn.
    for index in range(view.moves.count):
        move = view.moves.move[index]
        view.values[index] = weigh_move(
            params.judges.weights, view.table, root.belief, view.hand, move
        )
    for depth in range(1, params.depth + 1):
        before = view.work
        _search_root(view, params, search, root, depth)
        if view.work > search.limit:
            break
        for index in range(view.moves.count):
            view.values[index] = search.values[index]
        if view.table.layout.unopened or view.work + _GROWTH * (view.work - before) > search.limit:
            break
    return best_searched(view, rng)
