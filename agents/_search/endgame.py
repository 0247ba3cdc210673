"""Exact play between two sides, once nothing is hidden."""

from dominosim._facade import (
    Hidden,
    InfoState,
    Moves,
    Record,
    Rng,
    Table,
    advance,
    copy,
    fill_hidden,
    greed,
    inline,
    new_moves,
    new_sampler,
    next_filling,
    nothing_hidden,
    on_stack,
    play,
    routine,
    settle,
    start_sampler,
    stopped,
)

from .._judgement.utility import Utility, final_worth, on_own_side
from .choice import BEYOND


class _Open(Record):
    table: Table
    hidden: Hidden


_new_open = on_stack(_Open)


@inline
def out_of_budget(view: InfoState, limit: int) -> bool:
    """Count a node. Calling the run off uses up the budget, so one test serves for both."""
    view.work += 1
    if view.work & 1023 == 0 and stopped(view):
        view.work += limit
    return view.work > limit


@inline
def _ignore(position: _Open, table: Table, action: int) -> None:
    """With every hand known, a pass tells nothing."""


@inline
def _greediest_first(table: Table, moves: Moves) -> None:
    for index in range(1, moves.count):
        if greed(table, moves.move[index], True) > greed(table, moves.move[0], True):
            moves.move[0], moves.move[index] = moves.move[index], moves.move[0]


@routine
def _worth_after(
    view: InfoState,
    utility: Utility,
    limit: int,
    before: _Open,
    move: int,
    alpha: float,
    beta: float,
) -> float:
    """Alpha-beta search. The answer means nothing once `view.work` is past `limit`."""
    if out_of_budget(view, limit):
        return 0.0
    now, moves = _new_open(), new_moves()
    copy(now, before)
    table, hands = now.table, now.hidden.hands
    play(table, hands[table.turn], move)
    if not advance(table, now.hidden, moves, _ignore, now):
        settle(table, now.hidden)
        return final_worth(utility, table)
    _greediest_first(table, moves)
    ours = on_own_side(utility, table, table.turn)
    for index in range(moves.count):
        worth = _worth_after(view, utility, limit, now, moves.move[index], alpha, beta)
        alpha, beta = (max(alpha, worth), beta) if ours else (alpha, min(beta, worth))
        if alpha >= beta or view.work > limit:
            break
    return alpha if ours else beta


@routine
def solve_endgame(view: InfoState, utility: Utility, nodes: int, rng: Rng) -> bool:
    """Fill `view.values` and return True, if nothing is hidden and `nodes` are enough."""
    rules = view.table.rules
    if view.table.boneyard or not (rules.players == 2 or rules.teams):
        return False
    sampler, root = new_sampler(), _new_open()
    start_sampler(view, sampler)
    if not nothing_hidden(sampler.slots):
        return False
    next_filling(sampler, rng)
    fill_hidden(view, sampler.slots, sampler.filling, root.hidden)
    copy(root.table, view.table)
    limit = view.work + nodes
    for index in range(view.moves.count):
        move = view.moves.move[index]
        view.values[index] = _worth_after(view, utility, limit, root, move, -BEYOND, BEYOND)
    return view.work <= limit
