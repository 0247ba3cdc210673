"""The rows of the three tables. They are written after a round, so its turns pay nothing."""

from typing import Annotated

from dominosim._base.pieces import UNUSED
from dominosim._engine.records import DEAL, DRAW, END_CHAIN, PASS, PLAY, Hidden, InfoState, Table
from dominosim._engine.rounds import win_share
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._engine.shuffle import dealt_tile
from dominosim._engine.tiles import pips_in, place_of, showing, touching, turn_order
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I8, I16, I32, U8
from dominosim._jit.records import Record


# Whatever people add up is at least 32 bits wide, since pandas wraps small integers silently.
class GameRow(Record):
    game_id: int
    deal_id: int
    seat: I8
    player: I8
    turn_order: I8
    score: I32
    win: float
    rounds: I32


class RoundRow(Record):
    game_id: int
    deal_id: int
    round_id: I16
    seat: I8
    player: I8
    turn_order: I8
    points: I32
    pips_left: I32
    tiles_left: I32
    ending: I8


class MoveRow(Record):
    game_id: int
    round_id: I16
    step: I16
    seat: I8
    action: I8
    a: I32
    b: I32
    place: I8
    points: I32


class LogCursor(Record):
    """Which game is being played, by whom, and how many rows of each table are filled."""

    game_id: int
    deal_id: int
    player: Annotated[list[U8], MAX_PLAYERS]  # the line-up's index for each seat
    games: int
    rounds: int
    moves: int


@inline
def log_game(cursor: LogCursor, rows: list[GameRow], table: Table, first: int) -> None:
    for seat in range(table.rules.players):
        row = rows[cursor.games]
        row.game_id, row.deal_id = cursor.game_id, cursor.deal_id
        row.seat, row.player = seat, cursor.player[seat]
        row.turn_order = turn_order(table, seat, first)
        row.score, row.win = table.score[seat], win_share(table, seat)
        row.rounds = table.round + 1
        cursor.games += 1


@routine
def log_round(cursor: LogCursor, rows: list[RoundRow], view: InfoState, hidden: Hidden) -> None:
    table = view.table
    for seat in range(table.rules.players):
        row = rows[cursor.rounds]
        row.game_id, row.deal_id, row.round_id = cursor.game_id, cursor.deal_id, table.round
        row.seat, row.player = seat, cursor.player[seat]
        row.turn_order = turn_order(table, seat, table.first)
        row.points = table.score[seat] - view.start.score[seat]
        row.pips_left, row.tiles_left = pips_in(table, hidden.hands[seat]), table.held[seat]
        row.ending = table.ending
        cursor.rounds += 1


@inline
def _fill(row: MoveRow, seat: int, action: int, move: int, points: int) -> None:
    row.seat, row.action, row.points = seat, action, points
    row.a = UNUSED if action == PASS else touching(move)
    row.b = UNUSED if action == PASS else showing(move)
    row.place = place_of(move) if action == PLAY else UNUSED


@routine
def log_moves(cursor: LogCursor, rows: list[MoveRow], view: InfoState, hidden: Hidden) -> None:
    """Write the history, with the tiles that were dealt and drawn, which the pile remembers."""
    table, start = view.table, cursor.moves
    for seat in range(table.rules.players):
        for index in range(table.rules.hand):
            _fill(rows[cursor.moves], seat, DEAL, dealt_tile(table, hidden, seat, index), 0)
            cursor.moves += 1
    boneyard = view.start.boneyard
    for index in range(view.events):
        event = view.history[index]
        if event.action != END_CHAIN:
            boneyard -= event.action == DRAW
            move = hidden.pile[boneyard] if event.action == DRAW else event.move
            _fill(rows[cursor.moves], event.seat, event.action, move, event.points)
            cursor.moves += 1
    for step in range(cursor.moves - start):
        row = rows[start + step]
        row.game_id, row.round_id, row.step = cursor.game_id, table.round, step
