"""Playing on in a made-up world, to see what it is worth.

No policy sees any hand but its own, even in a made-up world.
"""

from typing import Annotated

from dominosim._engine.contract import relax_rules
from dominosim._engine.game import copy_history, record_event
from dominosim._engine.greed import greediest
from dominosim._engine.records import (
    NOBODY,
    PLAY,
    PLAYING,
    InfoState,
    Moves,
    Table,
    new_moves,
)
from dominosim._engine.rng import Rng, below, scaled, subkey
from dominosim._engine.rounds import settle
from dominosim._engine.turn import advance, play, show_entry
from dominosim._inference.suggested.clues import Clues, clue_play, clue_stuck
from dominosim._inference.suggested.model import model_at
from dominosim._inference.suggested.policy import policy_choice
from dominosim._inference.suggested.tells import Tells, tell_play, tell_stuck
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import F32, I32
from dominosim._jit.intrinsics import copy, on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import new_chances

from .._judgement.contract import is_over_for
from .._judgement.evaluators import Judges
from .._judgement.judge import judge_choice, judge_pass, judge_settled
from .._judgement.ply import BEYOND, weigh_move
from .target import hand_key, target_at, targets_move
from .worlds import EVALUATOR, GREEDY, HEURISTIC, LEARNED, TARGET, Style, World

_MOST_MEMORIES, _MEMORIES_A_SAMPLE = 4096, 4
_EMPTY = -1


class _Memory(Record):
    key: int
    value: F32
    choice: I32


class _Moment(Record):
    """The clues after some of a line's events, and the table then."""

    events: int
    table: Table
    clues: Clues


class Line(Record):
    """A line of play from the position that the search was asked about."""

    shown: InfoState  # its table and history
    world: World
    tells: Tells
    path: int  # a hash of what everyone has seen happen in it
    seat: int  # the searcher's
    style: Style
    root: _Moment
    # Clues are costly and often not needed, so they catch up only when they are asked for.
    clued: _Moment
    # The same hand after the same events is judged alike in every world, so once is enough.
    memories: int
    memory: Annotated[list[_Memory], _MOST_MEMORIES]


new_line = on_stack(Line)


@inline
def viewer_for(table: Table, style: Style) -> int:
    """The one seat that the evaluator will judge for, or NOBODY if there are others."""
    by_partner = table.rules.teams and style.policy == EVALUATOR
    return NOBODY if by_partner or style.opponents == EVALUATOR else table.turn


@routine
def start_lines(view: InfoState, clues: Clues, style: Style, samples: int, line: Line) -> None:
    copy_history(line.shown, view)
    copy(line.style, style)
    copy(line.root.table, view.table)
    copy(line.root.clues, clues)
    relax_rules(line.root.table)
    line.root.events, line.seat, line.shown.stop_flag = view.events, view.table.turn, view.stop_flag
    line.memories = 64
    while line.memories < min(_MEMORIES_A_SAMPLE * samples, _MOST_MEMORIES):
        line.memories *= 2
    for index in range(line.memories):
        line.memory[index].key = 0


@inline
def restart(line: Line, world: World) -> None:
    copy(line.shown.table, line.root.table)
    copy(line.world, world)
    copy(line.tells, line.root.clues.tells)
    line.shown.events, line.path, line.clued.events = line.root.events, 0, -1


@routine
def update_clues(line: Line) -> None:
    now = line.clued
    if now.events < 0:
        copy(now, line.root)
    for index in range(now.events, line.shown.events):
        event = line.shown.history[index]
        if event.action == PLAY:
            clue_play(now.clues, now.table, event.move)
        else:
            clue_stuck(now.clues, now.table, event.action)
        show_entry(now.table, event)
    now.events = line.shown.events


@routine
def play_in(line: Line, move: int) -> None:
    table, seat = line.shown.table, line.shown.table.turn
    tell_play(line.tells, table, move)
    line.path = subkey(line.path, move)
    record_event(line.shown, PLAY, seat, move, play(table, line.world.hidden.hands[seat], move))


@inline
def _note_stuck(line: Line, table: Table, action: int) -> None:
    tell_stuck(line.tells, table, action)
    line.path = subkey(line.path, -action)
    record_event(line.shown, action, table.turn, 0, 0)


@routine
def advance_in(line: Line, moves: Moves, watched: int) -> int:
    """The engine's `advance`, with the line kept up."""
    return advance(line.shown.table, line.world.hidden, moves, _note_stuck, line, watched)


@inline
def _memory_of(line: Line, seat: int, path: int) -> _Memory:
    """That for a seat's hand after some events. It may be empty."""
    key = hand_key(line.shown.table, line.world.hidden.hands[seat], path)
    memory = line.memory[key >> 8 & line.memories - 1]
    if memory.key != key:
        memory.key, memory.choice = key, _EMPTY
    return memory


@routine
def _think(line: Line, judges: Judges, moves: Moves) -> _Memory:
    """The evaluator's choice for the mover, and the value that it leaves them."""
    seat, values = line.shown.table.turn, new_chances()
    memory = _memory_of(line, seat, line.path + (1 + moves.move[0]) * (moves.count == 1))
    if memory.choice == _EMPTY:
        update_clues(line)
        hand = line.world.hidden.hands[seat]
        judge_choice(judges, line.shown, line.clued.clues, hand, moves, values)
        # Starting anywhere in the list keeps ties from favouring some seats' trains.
        best = scaled(memory.key, moves.count)
        for index in range(moves.count):
            best = index if values.of[index] > values.of[best] else best
        memory.choice, memory.value = best, values.of[best]
    return memory


@inline
def _value_of_pass(line: Line, judges: Judges) -> float:
    memory = _memory_of(line, line.seat, ~line.path)
    if memory.choice == _EMPTY:
        update_clues(line)
        hand = line.world.hidden.hands[line.seat]
        memory.choice = 0
        memory.value = judge_pass(judges, line.shown, line.clued.clues, line.seat, hand)
    return memory.value


@inline
def _weigh_all(line: Line, judges: Judges, moves: Moves, rng: Rng) -> int:
    table, best_value = line.shown.table, -BEYOND
    update_clues(line)
    best = index = below(rng, moves.count)
    for _ in range(moves.count):
        hand, move = line.world.hidden.hands[table.turn], moves.move[index]
        value = weigh_move(judges.weights, table, line.clued.clues.belief, hand, move)
        if value > best_value:
            best, best_value = index, value
        index = index + 1 if index + 1 < moves.count else 0
    return best


@routine
def _choose(line: Line, judges: Judges, moves: Moves, rng: Rng) -> int:
    """The mover's move, of two or more."""
    shown, table = line.shown, line.shown.table
    policy, hand = line.world.policy[table.turn], line.world.hidden.hands[table.turn]
    if policy == TARGET:
        target = target_at(line.style.target)
        return targets_move(target, shown, shown.events, table, hand, line.path)
    if policy == GREEDY:
        index = greediest(table, moves, rng)
    elif policy == HEURISTIC:
        index = _weigh_all(line, judges, moves, rng)
    elif policy == LEARNED:
        index = policy_choice(model_at(judges.network.weights), table, line.tells, hand, moves, rng)
    elif policy == EVALUATOR:
        index = _think(line, judges, moves).choice
    else:
        index = below(rng, moves.count)
    return moves.move[index]


@routine
def play_out(line: Line, judges: Judges, rng: Rng) -> float:
    """The searcher's value, by one way for the round to go on."""
    table, moves, turns, own = line.shown.table, new_moves(), 0, line.seat
    while table.ending == PLAYING:
        if not advance_in(line, moves, own):  # the searcher has passed, if the round goes on
            turns += 1
            if turns == line.style.horizon and not is_over_for(table, own):
                return _value_of_pass(line, judges)
            continue
        turns += table.turn == own and not table.layout.chain
        last = table.turn == own and 0 < turns == line.style.horizon and table.held[own] > 1
        if moves.count > 1 and not (last and line.world.policy[own] == EVALUATOR):
            moves.move[0], moves.count = _choose(line, judges, moves, rng), 1
        if last:
            return _think(line, judges, moves).value
        play_in(line, moves.move[0])
    settle(table, line.world.hidden)
    return judge_settled(judges, line.shown, table, own)
