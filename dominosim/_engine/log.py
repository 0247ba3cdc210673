"""The rows of the three tables. They are written after a round, so its turns pay nothing."""

from typing import Annotated

from dominosim._engine.jit import inline, routine
from dominosim._engine.layout import I8, I16, I32, U8, Record
from dominosim._engine.rounds import dealt_tile, win_share
from dominosim._engine.seats import turn_order
from dominosim._engine.state import (
    DEAL,
    DRAW,
    END_CHAIN,
    MAX_PLAYERS,
    PASS,
    PLAY,
    Hidden,
    Table,
    View,
)
from dominosim._engine.tiles import pips_in, place_of, showing, touching

UNUSED = -1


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


class Sheet(Record):
    """Which game is being played, by whom, and how many rows of each table are filled."""

    game_id: int
    deal_id: int
    player: Annotated[list[U8], MAX_PLAYERS]  # the line-up's index for each seat
    games: int
    rounds: int
    moves: int


@inline
def log_game(sheet: Sheet, rows: list[GameRow], table: Table, first: int) -> None:
    for seat in range(table.rules.players):
        row = rows[sheet.games]
        row.game_id, row.deal_id = sheet.game_id, sheet.deal_id
        row.seat, row.player = seat, sheet.player[seat]
        row.turn_order = turn_order(table, seat, first)
        row.score, row.win = table.score[seat], win_share(table, seat)
        row.rounds = table.round + 1
        sheet.games += 1


@routine
def log_round(sheet: Sheet, rows: list[RoundRow], view: View, hidden: Hidden) -> None:
    table = view.table
    for seat in range(table.rules.players):
        row = rows[sheet.rounds]
        row.game_id, row.deal_id, row.round_id = sheet.game_id, sheet.deal_id, table.round
        row.seat, row.player = seat, sheet.player[seat]
        row.turn_order = turn_order(table, seat, table.first)
        row.points = table.score[seat] - view.start.score[seat]
        row.pips_left, row.tiles_left = pips_in(table, hidden.hands[seat]), table.held[seat]
        row.ending = table.ending
        sheet.rounds += 1


@inline
def _fill(row: MoveRow, seat: int, action: int, move: int, points: int) -> None:
    row.seat, row.action, row.points = seat, action, points
    row.a = UNUSED if action == PASS else touching(move)
    row.b = UNUSED if action == PASS else showing(move)
    row.place = place_of(move) if action == PLAY else UNUSED


@routine
def log_moves(sheet: Sheet, rows: list[MoveRow], view: View, hidden: Hidden) -> None:
    """Write the history, with the tiles that were dealt and drawn, which the pile remembers."""
    table, start = view.table, sheet.moves
    for seat in range(table.rules.players):
        for index in range(table.rules.hand):
            _fill(rows[sheet.moves], seat, DEAL, dealt_tile(table, hidden, seat, index), 0)
            sheet.moves += 1
    boneyard = view.start.boneyard
    for index in range(view.events):
        event = view.history[index]
        if event.action != END_CHAIN:
            boneyard -= event.action == DRAW
            move = hidden.pile[boneyard] if event.action == DRAW else event.move
            _fill(rows[sheet.moves], event.seat, event.action, move, event.points)
            sheet.moves += 1
    for step in range(sheet.moves - start):
        row = rows[start + step]
        row.game_id, row.round_id, row.step = sheet.game_id, table.round, step
