"""Counts an agent's two plainest blunders in a line game, with no code from the bot."""

import numpy as np

from dominosim._engine.contract import points_of
from dominosim._engine.game import GameState
from dominosim._engine.records import PLAYING
from dominosim._engine.rounds import game_over, settle, win_share
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.tiles import tile_of
from dominosim._engine.turn import play
from dominosim._game.asking.advice import Adviser, guest_at
from dominosim._game.bindings.steps import new_state
from dominosim._game.game import call_python
from dominosim._game.history.rows import LogReader
from dominosim._inference.history.cursor import cursor_at, next_play
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.intrinsics import copy, on_stack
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
    cursor = cursor_at(address)
    game = cursor.follower.game
    table, moves = game.shown.table, game.shown.moves
    while next_play(cursor):
        made, chosen, could_win, could_score = (
            cursor.follower.move,
            cursor.follower.choice,
            False,
            0,
        )
        if moves.count == 1:
            continue
        for index in range(moves.count):
            move = moves.move[index]
            could_win |= _wins(game, move)
            if tile_of(move) == tile_of(made) and points_of(table, move):
                could_score |= 1 << index
        counts[0] += could_win
        counts[1] += could_win and not _wins(game, made)
        counts[2] += could_score != 0
        if could_score and not points_of(table, made):
            counts[3] += 1
            _value_moves(neural, game, 0)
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
        moves = match.play(first, min(_GAMES_AT_ONCE, games - first)).tables["moves"]
        reader = LogReader(rules, moves)
        _count(reader.address, neural.address, counts)  # type: ignore[arg-type]
    return dict(zip(COUNTS, counts.tolist(), strict=True))
