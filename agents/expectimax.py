"""Depth-limited search over the searcher's choices and the chances of all that it cannot see."""

from dominosim._engine.game import copy_history
from dominosim._engine.records import (
    BUDGET_SPENT,
    CLEAR_CHOICE,
    DEPTH_REACHED,
    DRAW,
    NO_TILE,
    PASS,
    PLAY,
    ROUND_SEARCHED,
    InfoState,
    new_moves,
)
from dominosim._engine.rng import Rng, random_bits
from dominosim._engine.turn import list_moves, stuck_action
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import copy, on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import new_chances
from dominosim._players.definition import Setting, compiled_agent, parameter

from ._judgement.contract import is_over_for
from ._judgement.evaluators import (
    BY_NETWORK,
    Judges,
    defaults_by_evaluator,
    evaluator_parameter,
    load_judges,
)
from ._judgement.judge import form_opinion, judge_choice, judge_pass
from ._judgement.opinion import Opinion, network_parameter, new_opinion
from ._judgement.ply import BEYOND, best_valued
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
from ._search.choice import (
    MAX_BUDGET,
    is_close,
    note_end,
    out_of_budget,
    set_estimate,
    share_at,
    train_share_parameter,
)
from ._search.endgame import solve_endgame

# One more turn of depth costs at least this many times the nodes, so do not start what cannot end.
_GROWTH = 2
_WINDOW = 0.6  # of the evaluator's usual error: moves further behind its favourite are pruned
_FAITH = 0.8  # the search's share beside a prior. It errs too, in other ways than the evaluator


class ExpectimaxSettings(Record):
    evaluator: int = evaluator_parameter()
    depth: int = parameter(2, "the most own turns to look ahead, this one included", low=1, high=20)
    nodes: int = parameter(20_000, "the most positions to visit for a move", low=1, high=MAX_BUDGET)
    grain: float = parameter(
        0.08, "lines rarer than this are sampled; 0 follows every one", low=0, high=1
    )
    train_share: float = train_share_parameter()
    opponents: int = parameter(
        "greedy", "how it expects the others to choose", choices=("random", "greedy", "learned")
    )
    prune: bool = parameter(True, "search only the moves that the evaluator rates near the best")
    prior: bool = parameter(True, "let the evaluator's own value of a move count for a fifth")
    solve: bool = parameter(True, "solve endgames, with up to half of the nodes")
    network: int = network_parameter()
    judges: Judges


class _Search(Record):
    past: InfoState  # the line that is being followed
    seat: int
    window: float
    grain: float
    cut_short: bool  # whether the depth has ended any line


_new_search = on_stack(_Search)


@inline
def _list_chances(
    params: ExpectimaxSettings, search: _Search, node: Node, branches: Branches
) -> None:
    """What can happen when the searcher has no choice to make."""
    branches.count = 0
    if node.table.turn != search.seat:
        their_moves(node, params.judges, params.opponents, branches)
    elif stuck_action(node.table) == DRAW:
        own_draws(node, search.grain == 0, branches)
    else:
        add_branch(branches, stuck_action(node.table), NO_TILE, 1.0)
    pool_rare(node, branches, search.grain)


@routine
def _worth_after(
    view: InfoState,
    params: ExpectimaxSettings,
    search: _Search,
    parent: Node,
    taken: Branch,
    depth: int,
) -> float:
    """`depth` counts the searcher's turns still to play, after this branch if it is one."""
    if out_of_budget(view, params.nodes):
        return 0.0
    node, branches, moves, values = new_node(), new_branches(), new_moves(), new_chances()
    seat, judges, table = search.seat, params.judges, node.table
    follow(parent, seat, taken, node, search.past)
    if is_over_for(table, seat):
        return ended_worth(judges, search.past, node, seat)
    if parent.table.turn == seat and taken.action == PASS:
        depth -= 1
        if not depth:
            search.cut_short = True
            return judge_pass(judges, search.past, node.clues, seat, node.hand)
    if table.turn == seat and list_moves(table, node.hand, moves):
        judge_choice(judges, search.past, node.clues, node.hand, moves, values)
        best, worth, branch = -BEYOND, -BEYOND, branches.branch[0]
        for index in range(moves.count):
            best = max(best, values.of[index])
        if best == 1 and judges.evaluator == BY_NETWORK:
            return best
        if depth == 1 and table.held[seat] > 1:
            search.cut_short = True
            return best
        for index in range(moves.count):
            if values.of[index] >= best - search.window:
                branch.action, branch.move = PLAY, moves.move[index]
                worth = max(worth, _worth_after(view, params, search, node, branch, depth - 1))
        return worth
    _list_chances(params, search, node, branches)
    worth = 0.0
    for index in range(branches.count):
        branch = branches.branch[index]
        worth += branch.chance * _worth_after(view, params, search, node, branch, depth)
        if view.work > params.nodes:
            break
    return worth


@inline
def _search_root(
    view: InfoState,
    params: ExpectimaxSettings,
    search: _Search,
    opinion: Opinion,
    root: Node,
    depth: int,
) -> bool:
    """Correct `view.values`, unless the budget runs out."""
    priors, best, gains = opinion.chances.of, opinion.best, new_chances()
    branch, search.cut_short = new_branches().branch[0], False
    for step in range(view.moves.count):
        index = (best + step) % view.moves.count
        if priors[index] >= priors[best] - search.window:
            branch.action, branch.move = PLAY, view.moves.move[index]
            worth = _worth_after(view, params, search, root, branch, depth - 1)
            gains.of[index] = worth - priors[index]
        else:
            gains.of[index] = gains.of[best]
    if view.work > params.nodes:
        return False
    faith = _FAITH if params.prior else 1.0
    for index in range(view.moves.count):
        set_estimate(view, params.judges, index, priors[index] + faith * gains.of[index], 0.0)
    return True


@routine
def _deepen(
    view: InfoState, params: ExpectimaxSettings, search: _Search, opinion: Opinion, rng: Rng
) -> None:
    root = new_node()
    copy(root.table, view.table)
    copy(root.hand, view.hand)
    copy(root.clues, opinion.clues)
    copy_history(search.past, view)
    root.events, root.reach, root.luck.state = view.events, 1.0, random_bits(rng)
    note_end(view, DEPTH_REACHED, 1)
    for depth in range(2, params.depth + 1):
        before = view.work
        if not _search_root(view, params, search, opinion, root, depth):
            note_end(view, BUDGET_SPENT, depth - 1)
            return
        note_end(view, DEPTH_REACHED if search.cut_short else ROUND_SEARCHED, depth)
        if not search.cut_short or depth == params.depth:
            return
        if view.work + _GROWTH * (view.work - before) > params.nodes:
            note_end(view, BUDGET_SPENT, depth)
            return


_TEXTBOOK: dict[str, Setting] = {
    "opponents": "greedy",
    "prune": False,
    "prior": False,
    "solve": False,
}


@compiled_agent(
    version=3,
    setup=load_judges,
    defaults=defaults_by_evaluator(
        score={**_TEXTBOOK, "train_share": 1.0, "nodes": 1_000_000, "grain": 0.005},
        heuristic={"opponents": "greedy"},
        own={},
    ),
)
def expectimax(view: InfoState, rng: Rng, params: ExpectimaxSettings) -> int:
    """Averages over replies and draws to a depth, and judges by the network or an `evaluator`."""
    judges, opinion, search = params.judges, new_opinion(), _new_search()
    form_opinion(view, judges, view.table.turn, opinion)
    search.seat = view.table.turn
    search.window = _WINDOW * judges.error * opinion.worth if params.prune else BEYOND
    search.grain = params.grain / share_at(view.table, params.train_share)
    if solve_endgame(view, judges, opinion, params.solve * params.nodes // 2, rng):
        return best_valued(view, rng)
    note_end(view, CLEAR_CHOICE, 1)
    # Other players' opening chains have too many branches to repay a search that prunes.
    if is_close(view, opinion, search.window) and not (params.prune and view.table.layout.unopened):
        _deepen(view, params, search, opinion, rng)
    return best_valued(view, rng)
