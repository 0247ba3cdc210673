"""Counts an agent's two plainest blunders in a line game, with no code from the bot."""

from typing import Any

import numpy as np

from dominosim._engine.contract import points_of
from dominosim._engine.records import PLAYING, set_rules
from dominosim._engine.rounds import game_over, settle, win_share
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.tiles import make_move, showing, touching
from dominosim._engine.turn import play
from dominosim._game.advice import Adviser, guest_at
from dominosim._game.steps import GameState, new_state
from dominosim._game.tape import Tape, _move_at, _next_play, _tape_at
from dominosim._game.view import call_python
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.intrinsics import copy, on_stack
from dominosim._jit.records import address_in_memory, allocate
from dominosim._players.player import resolve_agent
from dominosim._review.grading import _value_moves
from dominosim._runs.match import Match

COUNTS = (
    "could win",
    "declined",
    "tile could score",
    "laid for nothing",
    "against the evaluation",
)
_GAMES_AT_ONCE = 1000
_new_state = on_stack(GameState)


@inline
def _wins(state: GameState, move: int) -> bool:
    """By reaching the target, or by going out for an award that does."""
    after, seat = _new_state(), state.shown.table.turn
    table, hidden = after.shown.table, after.dealer.hidden
    copy(table, state.shown.table)
    copy(hidden, state.dealer.hidden)
    play(table, hidden.hands[seat], move)
    if table.ending == PLAYING:
        return False
    settle(table, hidden)
    return game_over(table) and win_share(table, seat) == 1


@kernel
def _count(address: int, neural: int, counts: list[int]) -> None:
    tape = _tape_at(address)
    table, moves = tape.game.shown.table, tape.game.shown.moves
    while _next_play(tape):
        made, chosen, could_win, could_score = _move_at(tape, tape.row), 0, False, 0
        turned = make_move(0, showing(made), touching(made))
        for index in range(moves.count * (moves.count > 1)):
            move = moves.move[index]
            chosen = index if move == made else chosen
            could_win |= _wins(tape.game, move)
            if (move & 255 == made & 255 or move & 255 == turned) and points_of(table, move):
                could_score |= 1 << index
        counts[0] += could_win
        counts[1] += could_win and not _wins(tape.game, made)
        counts[2] += could_score != 0
        if could_score and not points_of(table, made):
            counts[3] += 1
            _value_moves(neural, tape.game, 0)
            values, unwanted = guest_at(neural).state.shown.values, False
            for index in range(moves.count):
                unwanted |= could_score >> index & 1 != 0 and values[index] > values[chosen]
            counts[4] += unwanted


def audit(preset: str, agent: str, games: int, seed: int) -> dict[str, int]:
    """Have it play itself, and count the plays of each kind."""
    rules, counts = resolve_rules(preset), np.zeros(len(COUNTS), np.int64)
    match = Match(rules, (resolve_agent(agent),) * rules.players, seed, "moves")
    neural = Adviser(resolve_agent("neural"), rules, new_state(rules).shown, call_python)
    for first in range(0, games, _GAMES_AT_ONCE):
        moves: Any = match.play(first, min(_GAMES_AT_ONCE, games - first)).tables["moves"]
        tape = allocate(Tape)
        set_rules(tape.game.shown.table.rules, rules)
        tape.length, tape.game.over = len(moves["action"]), True
        for name, column in moves.items():
            setattr(tape.rows, name, column.ctypes.data)
        _count(address_in_memory(tape), neural.address, counts)  # type: ignore[arg-type]
    return dict(zip(COUNTS, counts.tolist(), strict=True))
