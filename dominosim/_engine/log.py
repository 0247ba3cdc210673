"""The rows of the three tables. They are written after a round, so its turns pay nothing."""

from functools import cache
from typing import Annotated

from dominosim._base.pieces import UNUSED
from dominosim._engine.records import (
    DEAL,
    DRAW,
    END_CHAIN,
    PASS,
    PLAY,
    Hidden,
    InfoState,
    Leftovers,
    Table,
)
from dominosim._engine.rounds import win_share
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._engine.shuffle import dealt_tile
from dominosim._engine.tiles import place_of, showing, touching, turn_order
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE, I8, I16, I32, U8
from dominosim._jit.lanes import where
from dominosim._jit.records import Record, numba_type, pointer_to

Int8s = Annotated[list[int], pointer_to(I8)]
Int16s = Annotated[list[int], pointer_to(I16)]
Int32s = Annotated[list[int], pointer_to(I32)]
Int64s = Annotated[list[int], pointer_to(int)]
Float64s = Annotated[list[float], pointer_to(float)]


# Whatever people add up is at least 32 bits wide, since pandas wraps small integers silently.
class GameColumns(Record):
    game_id: Int64s
    deal_id: Int64s
    seat: Int8s
    player: Int8s
    turn_order: Int8s
    score: Int32s
    win: Float64s
    rounds: Int32s


class RoundColumns(Record):
    game_id: Int64s
    deal_id: Int64s
    round_id: Int16s
    seat: Int8s
    player: Int8s
    turn_order: Int8s
    points: Int32s
    pips_left: Int32s
    tiles_left: Int32s
    ending: Int8s


class MoveColumns(Record):
    game_id: Int64s
    round_id: Int16s
    step: Int16s
    seat: Int8s
    action: Int8s
    a: Int32s
    b: Int32s
    place: Int8s
    points: Int32s


class Log(Record):
    """Where the rows go. A table with no room at all is not logged."""

    games: GameColumns
    rounds: RoundColumns
    moves: MoveColumns
    rounds_room: int
    rounds_filled: int
    moves_room: int
    moves_filled: int


class Fixture(Record):
    """Which game is being played, and by whom."""

    game_id: int
    deal_id: int
    player: Annotated[list[U8], MAX_PLAYERS]  # the line-up's index for each seat
    first_mover: int  # the seat that moved first in the first round


@inline
def log_game(rows: GameColumns, game: int, fixture: Fixture, table: Table) -> None:
    """`game` counts from the first game of these rows."""
    for seat in range(table.rules.players):
        row = game * table.rules.players + seat
        rows.game_id[row], rows.deal_id[row] = fixture.game_id, fixture.deal_id
        rows.seat[row], rows.player[row] = seat, fixture.player[seat]
        rows.turn_order[row] = turn_order(table, seat, fixture.first_mover)
        rows.score[row], rows.win[row] = table.score[seat], win_share(table, seat)
        rows.rounds[row] = table.round + 1


@inline
def log_round(log: Log, fixture: Fixture, table: Table, before: list[I32], left: Leftovers) -> None:
    rows = log.rounds
    for seat in range(table.rules.players):
        row = log.rounds_filled + seat
        rows.game_id[row], rows.deal_id[row] = fixture.game_id, fixture.deal_id
        rows.round_id[row], rows.seat[row], rows.player[row] = (
            table.round,
            seat,
            fixture.player[seat],
        )
        rows.turn_order[row] = turn_order(table, seat, table.first)
        rows.points[row] = table.score[seat] - before[seat]
        rows.pips_left[row], rows.tiles_left[row] = left.pips[seat], table.held[seat]
        rows.ending[row] = table.ending
    log.rounds_filled += table.rules.players


@inline
def _fill(rows: MoveColumns, row: int, seat: int, action: int, move: int, points: int) -> None:
    rows.seat[row], rows.action[row], rows.points[row] = seat, action, points
    rows.a[row] = where(action == PASS, UNUSED, touching(move))
    rows.b[row] = where(action == PASS, UNUSED, showing(move))
    rows.place[row] = where(action == PLAY, place_of(move), UNUSED)


@routine
def log_moves(log: Log, fixture: Fixture, view: InfoState, hidden: Hidden) -> None:
    """Write the history, with the tiles that were dealt and drawn, which the pile remembers."""
    table, rows = view.table, log.moves
    start = row = log.moves_filled
    for seat in range(table.rules.players):
        for index in range(table.rules.hand):
            _fill(rows, row, seat, DEAL, dealt_tile(table, hidden, seat, index), 0)
            row += 1
    boneyard = view.start.boneyard
    for index in range(view.events):
        event = view.history[index]
        boneyard -= event.action == DRAW
        move = where(event.action == DRAW, hidden.pile[boneyard & BYTE], event.move)
        _fill(rows, row, event.seat, event.action, move, event.points)
        row += event.action != END_CHAIN  # which has no row, so the next one takes its place
    for step in range(row - start):
        rows.game_id[start + step], rows.round_id[start + step] = fixture.game_id, table.round
        rows.step[start + step] = step
    log.moves_filled = row


@cache
def column_types(columns: type) -> dict[str, str]:
    """The NumPy type of each column."""
    return {name: str(field.dtype) for name, field in numba_type(columns).members}
