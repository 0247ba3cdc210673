"""Exact play, once every hand is known."""

from typing import Any

from dominosim._engine.game import stopped
from dominosim._engine.greed import greed
from dominosim._engine.records import (
    ANY_RANK,
    DRAW,
    PLAY,
    PLAYING,
    Hidden,
    InfoState,
    Moves,
    Table,
    new_moves,
)
from dominosim._engine.rng import Rng
from dominosim._engine.rounds import settle
from dominosim._engine.rules import NO_TARGET
from dominosim._engine.tiles import add
from dominosim._engine.turn import list_moves, play, show_stuck, stuck_action
from dominosim._inference.proved.sampler import (
    any_filling,
    fill_hidden,
    hands_are_known,
    new_sampler,
    start_sampler,
)
from dominosim._inference.suggested.clues import Clues
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import copy, on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import new_chances
from dominosim._players.definition import parameter

from .._judgement.judge import SURE_WIN, Judges, judge_settled, on_side_of
from .choice import BEYOND, MAX_BUDGET, set_estimate

# With no more tiles than this in the hands, a certain win is sought on a far larger budget.
_FEW_TILES = 12
_PATIENCE = 1000


class _Open(Record):
    table: Table
    hidden: Hidden


class _Solver(Record):
    seat: int
    limit: int


_new_open, _new_solver = on_stack(_Open), on_stack(_Solver)


def nodes_parameter(default: int) -> Any:
    summary = "the most positions to visit in solving an endgame; 0 solves none"
    return parameter(default, summary, low=0, high=MAX_BUDGET)


@inline
def out_of_budget(view: InfoState, limit: int) -> bool:
    """Count a node. Calling the run off uses up the budget, so one test serves for both."""
    view.work += 1
    if view.work & 1023 == 0 and stopped(view):
        view.work += limit
    return view.work > limit


@inline
def _greediest_first(table: Table, moves: Moves) -> None:
    for index in range(1, moves.count):
        if greed(table, moves.move[index], True) > greed(table, moves.move[0], True):
            moves.move[0], moves.move[index] = moves.move[index], moves.move[0]


@inline
def _take(now: _Open, action: int, option: int) -> None:
    """`option` is a move, or the position in the boneyard of the tile to draw."""
    table, hand, pile = now.table, now.hidden.hands[now.table.turn], now.hidden.pile
    if action == PLAY:
        play(table, hand, option)
    else:
        add(hand, pile[option & 255])
        pile[option & 255] = pile[table.boneyard - 1 & 255]
        show_stuck(table, DRAW)


@routine
def _worth_after(
    view: InfoState,
    judges: Judges,
    solver: _Solver,
    before: _Open,
    action: int,
    option: int,
    alpha: float,
    beta: float,
) -> float:
    """Alpha-beta search, with every other side and every draw against the solver.

    The answer means nothing once `view.work` is past the limit.
    """
    if out_of_budget(view, solver.limit):
        return 0.0
    now, moves = _new_open(), new_moves()
    copy(now, before)
    _take(now, action, option)
    table, action = now.table, PLAY
    while table.ending == PLAYING and not list_moves(table, now.hidden.hands[table.turn], moves):
        if stuck_action(table) == DRAW:
            action = DRAW
            break
        show_stuck(table, stuck_action(table))
    if table.ending != PLAYING:
        settle(table, now.hidden)
        return judge_settled(judges, table, solver.seat)
    _greediest_first(table, moves)
    ours = action == PLAY and on_side_of(table, solver.seat, table.turn)
    for index in range(moves.count if action == PLAY else int(table.boneyard)):
        option = moves.move[index] if action == PLAY else index
        worth = _worth_after(view, judges, solver, now, action, option, alpha, beta)
        alpha, beta = (max(alpha, worth), beta) if ours else (alpha, min(beta, worth))
        if alpha >= beta or view.work > solver.limit:
            break
    return alpha if ours else beta


@inline
def _may_be_known(view: InfoState, clues: Clues) -> bool:
    """A quick test: a hand of which nothing is known could trade a tile with the boneyard."""
    table = view.table
    if not table.boneyard or view.start.best_dealt != ANY_RANK:
        return True
    for seat in range(table.rules.players):
        fewest = table.held[seat] + 0.0
        for number in range(table.rules.highest + 1):
            fewest = min(fewest, clues.belief.seat[seat].candidates[number])
        if seat != table.turn and fewest > table.held[seat] - 0.01 > 0:
            return False
    return True


@inline
def _may_end_game(table: Table) -> bool:
    """False only where no round could be the last."""
    return table.rules.target != NO_TARGET or table.round + 1 >= table.rules.rounds


@routine
def solve_endgame(view: InfoState, judges: Judges, clues: Clues, nodes: int, rng: Rng) -> bool:
    """If that settles the choice, correct `view.values` and return True."""
    table, rules, tiles = view.table, view.table.rules, 0
    for seat in range(rules.players):
        tiles += table.held[seat]
    may_draw = rules.draws > 0 and table.boneyard > rules.reserve
    exact, few = (rules.players == 2 or rules.teams) and not may_draw, tiles <= _FEW_TILES
    if not (nodes and (exact or few) and _may_be_known(view, clues)):
        return False
    sampler, root, solver, worths = new_sampler(), _new_open(), _new_solver(), new_chances()
    start_sampler(view, sampler)
    any_filling(sampler, rng)
    if not hands_are_known(sampler.slots, sampler.filling):
        return False
    fill_hidden(view, sampler.slots, sampler.filling, root.hidden)
    copy(root.table, table)
    solver.seat, solver.limit = table.turn, view.work + nodes
    for index in range(view.moves.count * exact):
        move = view.moves.move[index]
        worths.of[index] = _worth_after(view, judges, solver, root, PLAY, move, -BEYOND, BEYOND)
    if exact and view.work <= solver.limit:
        for index in range(view.moves.count):
            set_estimate(view, index, worths.of[index], 0.0)
        return True
    if not (few and _may_end_game(table)):
        return False
    solver.limit, won = view.work + _PATIENCE * nodes, False
    for index in range(view.moves.count):
        move = view.moves.move[index]
        worth = _worth_after(view, judges, solver, root, PLAY, move, SURE_WIN - 1e-9, SURE_WIN)
        if worth >= SURE_WIN and view.work <= solver.limit:
            view.values[index], won = 1.0, True
    return won
