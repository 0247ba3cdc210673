"""Counts the plays that would make a bot look broken, with no code from the bot."""

from typing import Any

import numpy as np

from dominosim._engine.contract import points_of, show_play
from dominosim._engine.game import GameState
from dominosim._engine.records import PASS, PLAY, PLAYING, InfoState, new_table
from dominosim._engine.rounds import game_over, settle, win_share
from dominosim._engine.rules import Rules
from dominosim._engine.tiles import partner, place_of, tile_of
from dominosim._engine.turn import play, show_entry
from dominosim._game.asking.advice import Adviser, guest_at
from dominosim._game.bindings.steps import new_state
from dominosim._game.game import call_python
from dominosim._game.history.rows import LogReader
from dominosim._inference.history.cursor import cursor_at, next_play
from dominosim._inference.unseen import open_numbers
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.intrinsics import copy, on_stack
from dominosim._players.player import resolve_agent
from dominosim._review.grading import _value_moves
from dominosim._runs.match import Match

DUTIES = ("win on the spot", "score with its tile", "lift its marker", "leave its partner a move")
WIN, SCORE, LIFT, HELP = range(4)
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


@inline
def _partner_lacks(view: InfoState) -> int:
    table, ally, lacks = new_table(), partner(view.table, view.table.turn), 0
    copy(table, view.start)
    for index in range(view.events if table.rules.teams else 0):
        event = view.history[index]
        if event.seat == ally and event.action != PLAY:
            lacks = lacks | open_numbers(table) if event.action == PASS else 0
        show_entry(table, event)
    return lacks


@routine
def _does(duty: int, game: GameState, move: int, made: int) -> bool:
    table, after = game.shown.table, new_table()
    if duty == WIN:
        return _wins(game, move)
    if duty == SCORE:
        return tile_of(move) == tile_of(made) and points_of(table, move) > 0
    if duty == LIFT:
        return table.layout.marked >> table.turn & 1 != 0 and place_of(move) == table.turn
    copy(after, table)
    show_play(after, move)
    return open_numbers(after) & ~_partner_lacks(game.shown) != 0


@kernel
def _count(address: int, neural: int, chances: list[int], failures: list[int]) -> None:
    """A chance is where some moves do a duty and some do not."""
    cursor, adviser = cursor_at(address), guest_at(neural)
    game, moves, values = (
        cursor.follower.game,
        cursor.follower.game.shown.moves,
        adviser.state.shown.values,
    )
    while next_play(cursor):
        made, chosen = cursor.follower.move, cursor.follower.choice
        for duty in range(len(DUTIES) if moves.count > 1 else 0):
            doing = 0
            for index in range(moves.count):
                doing += _does(duty, game, moves.move[index], made)
            chances[duty] += 0 < doing < moves.count
            if doing and not _does(duty, game, made, made):
                _value_moves(neural, adviser.entrant, game, 0)
                advised = duty == WIN
                for index in range(moves.count):
                    better = values[index] > values[chosen]
                    advised |= better and _does(duty, game, moves.move[index], made)
                failures[duty] += advised


def audit(rules: Rules, agent: str, games: int, seed: int) -> dict[str, tuple[int, int]]:
    """Have it play itself. By duty: the times that it failed against advice, and its chances."""
    counts: Any = np.zeros((2, len(DUTIES)), np.int64)
    match = Match(rules, (resolve_agent(agent),) * rules.players, seed, "moves")
    neural = Adviser(resolve_agent("neural"), rules, new_state(rules).shown, call_python)
    for first in range(0, games, _GAMES_AT_ONCE):
        moves = match.play(first, min(_GAMES_AT_ONCE, games - first)).tables["moves"]
        reader = LogReader(rules, moves)
        _count(reader.address, neural.address, counts[1], counts[0])
    return dict(zip(DUTIES, map(tuple, counts.T.tolist()), strict=True))
