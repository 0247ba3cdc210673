"""Exact play once every hand is known, and wins that are certain before that."""

from typing import Any

from dominosim._engine.greed import greed
from dominosim._engine.records import (
    ANY_RANK,
    DRAW,
    PLAY,
    PLAYING,
    SOLVED,
    Hidden,
    InfoState,
    Moves,
    Table,
    new_moves,
)
from dominosim._engine.rng import Rng
from dominosim._engine.rounds import game_over, settle, win_share
from dominosim._engine.tiles import add
from dominosim._engine.turn import list_moves, play, show_stuck, stuck_action
from dominosim._inference.proved.sampler import (
    Sampler,
    any_filling,
    fill_hidden,
    hands_are_known,
    new_sampler,
    next_filling,
    start_sampler,
)
from dominosim._inference.suggested.clues import Clues
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE
from dominosim._jit.intrinsics import copy, on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import new_chances
from dominosim._players.definition import parameter

from .._judgement.evaluators import BY_NETWORK, Judges
from .._judgement.judge import FOR_MARGIN, judge_settled, on_side_of
from .._judgement.opinion import Opinion
from .._judgement.ply import BEYOND
from .choice import MAX_BUDGET, note_end, out_of_budget, set_estimate

# A certain win is sought with no more tiles than these in all the hands, or in the mover's.
_FEW_TILES, _FEW_OWN_TILES = 12, 2
_PATIENCE = 1000  # times the budget, for a win with few tiles and no draws left
_WORLDS_FOR_CERTAINTY = 500
_NEAR_THE_END = 4.0  # spreads from the target. No round is sure to bring more
_HOPEFUL = 0.5  # while tiles can be drawn, only the network's good positions are tried
VALUE, WIN, WIN_ANYHOW = range(3)  # what is sought; the last whatever the own side plays next


class _Open(Record):
    table: Table
    hidden: Hidden


class _Solver(Record):
    seat: int
    limit: int
    seeks: int


_new_open, _new_solver = on_stack(_Open), on_stack(_Solver)


def nodes_parameter(default: int) -> Any:
    summary = "the most positions to visit in solving an endgame; 0 solves none"
    return parameter(default, summary, low=0, high=MAX_BUDGET)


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
        add(hand, pile[option & BYTE])
        pile[option & BYTE] = pile[table.boneyard - 1 & BYTE]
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
        if solver.seeks == VALUE:
            return judge_settled(judges, view, table, solver.seat)
        return 1.0 if game_over(table) and win_share(table, solver.seat) == 1 else 0.0
    _greediest_first(table, moves)
    ours = (
        action == PLAY and solver.seeks != WIN_ANYHOW and on_side_of(table, solver.seat, table.turn)
    )
    for index in range(moves.count if action == PLAY else int(table.boneyard)):
        option = moves.move[index] if action == PLAY else index
        worth = _worth_after(view, judges, solver, now, action, option, alpha, beta)
        alpha, beta = (max(alpha, worth), beta) if ours else (alpha, min(beta, worth))
        if alpha >= beta or view.work > solver.limit:
            break
    return alpha if ours else beta


@inline
def _may_be_known(view: InfoState, clues: Clues) -> bool:
    """A quick test: a hand of which nothing is known could trade a tile with another place."""
    table, owners = view.table, view.table.rules.players - 1 + (view.table.boneyard > 0)
    if owners == 1 or view.start.best_dealt != ANY_RANK:
        return True
    free = int(table.boneyard > 0)
    for seat in range(table.rules.players):
        fewest = table.held[seat] + 0.0
        for number in range(table.rules.highest + 1):
            fewest = min(fewest, clues.belief.seat[seat].candidates[number])
        free += seat != table.turn and fewest > table.held[seat] - 0.01 > 0
    return free < 2


@inline
def _may_win_game(table: Table, judges: Judges) -> bool:
    rules = table.rules
    reach = _NEAR_THE_END * judges.spread + rules.capicua + rules.pass_bonus
    return table.round + 1 >= rules.rounds or rules.target - table.score[table.turn] <= reach


@inline
def _value_exactly(view: InfoState, judges: Judges, solver: _Solver, root: _Open) -> bool:
    worths, solver.seeks = new_chances(), VALUE
    for index in range(view.moves.count):
        move = view.moves.move[index]
        worths.of[index] = _worth_after(view, judges, solver, root, PLAY, move, -BEYOND, BEYOND)
    if view.work > solver.limit:
        return False
    for index in range(view.moves.count):
        set_estimate(view, judges, index, worths.of[index], 0.0)
    return True


@routine
def _find_certain_wins(
    view: InfoState, judges: Judges, solver: _Solver, sampler: Sampler, worlds: int, rng: Rng
) -> bool:
    """Put at the top the moves that win in every world tried, and above those any that win anyhow.

    Most fail in the first world, which is the one in the sampler.
    """
    root, levels, top = _new_open(), new_chances(), -BEYOND
    copy(root.table, view.table)
    for index in range(view.moves.count):
        levels.of[index], top = WIN, max(top, view.values[index])
    for world in range(worlds):
        if world:
            next_filling(sampler, rng)
        fill_hidden(view, sampler.slots, sampler.filling, root.hidden)
        left = False
        for index in range(view.moves.count):
            move, solver.seeks = view.moves.move[index], int(levels.of[index])
            while solver.seeks and not _worth_after(view, judges, solver, root, PLAY, move, 0, 1):
                solver.seeks -= 1
            if not world and solver.seeks:
                solver.seeks = WIN_ANYHOW
                solver.seeks -= not _worth_after(view, judges, solver, root, PLAY, move, 0, 1)
            levels.of[index], left = solver.seeks, left or solver.seeks > 0
        if not left or view.work > solver.limit:
            return False
    for index in range(view.moves.count):
        if levels.of[index] and judges.evaluator != BY_NETWORK:
            view.values[index] = top + levels.of[index]
        elif levels.of[index] and view.values[index] < 1:
            view.values[index] = 1 - FOR_MARGIN * (1 + WIN_ANYHOW - levels.of[index])
    return True


@routine
def solve_endgame(view: InfoState, judges: Judges, opinion: Opinion, nodes: int, rng: Rng) -> bool:
    """If that settles the choice, correct `view.values` and return True."""
    table, rules, tiles = view.table, view.table.rules, 0
    for seat in range(rules.players):
        tiles += table.held[seat]
    may_draw = rules.draws > 0 and table.boneyard > rules.reserve
    exact = (rules.players == 2 or rules.teams) and not may_draw
    exact = exact and _may_be_known(view, opinion.clues)
    hopeless = judges.evaluator == BY_NETWORK and opinion.chances.of[opinion.best] < _HOPEFUL
    few = tiles <= _FEW_TILES and not may_draw
    seeks_win = few or (table.held[table.turn] <= _FEW_OWN_TILES and not hopeless)
    seeks_win = seeks_win and _may_win_game(table, judges)
    if not (nodes and opinion.worth and (exact or seeks_win)):
        return False
    sampler, root, solver = new_sampler(), _new_open(), _new_solver()
    start_sampler(view, sampler)
    any_filling(sampler, rng)
    known = _may_be_known(view, opinion.clues) and hands_are_known(sampler.slots, sampler.filling)
    fill_hidden(view, sampler.slots, sampler.filling, root.hidden)
    copy(root.table, table)
    solver.seat, solver.limit = table.turn, view.work + nodes
    solved = exact and known and _value_exactly(view, judges, solver, root)
    if seeks_win and not solved:
        solver.limit = view.work + nodes * (_PATIENCE if few else 1)
        worlds = 1 if known else _WORLDS_FOR_CERTAINTY
        solved = _find_certain_wins(view, judges, solver, sampler, worlds, rng)
    if solved:
        note_end(view, SOLVED, 0)
    return solved
