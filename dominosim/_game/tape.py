"""The rows of a `moves` table played back by the engine, stopping at each play.

A folder may be anybody's, so every row is checked against the rules before it is followed.
"""

from typing import Annotated

from dominosim._engine.contract import open_round
from dominosim._engine.families import FAMILIES
from dominosim._engine.game import start_history
from dominosim._engine.line.play import choose_leader, give_head_start
from dominosim._engine.log import MoveColumns
from dominosim._engine.records import (
    DEAL,
    DRAW,
    END_CHAIN,
    ENGINE,
    NO_TILE,
    NOBODY,
    PLAY,
    PLAYING,
    Tiles,
    new_tiles,
)
from dominosim._engine.rounds import start_game
from dominosim._engine.rules import MAX_PLACES, MAX_PLAYERS
from dominosim._engine.shuffle import clear_table, lead_rank
from dominosim._engine.tiles import add, contains, is_double, make_move, remove, showing, touching
from dominosim._engine.train.play import countdown_engine
from dominosim._game.encoding import Shape, Trail, action_of, encode_row
from dominosim._game.steps import GameState, go_on, play_on
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.fields import F32, I8, I32
from dominosim._jit.intrinsics import at_address, clear
from dominosim._jit.records import Record

_LINE = list(FAMILIES).index("line")


class BrokenRow(Exception):
    """The row at `Tape.row`, or one later in its round, breaks the rules."""


class Tape(Record):
    """The rows of some whole games, and the game as it stands before `row`."""

    rows: MoveColumns
    length: int
    row: int
    seen: int  # the events of the round's history that have been matched with rows
    at_play: bool  # whether `row` is a play that has been shown, and is still to be made
    shape: Shape
    trail: Trail
    game: GameState


class Situation(Record):
    """The public state before a play."""

    legal_moves: I32
    count: I32
    boneyard: I32
    score: Annotated[list[I32], MAX_PLAYERS]
    tiles: Annotated[list[I32], MAX_PLAYERS]
    end: Annotated[list[I8], MAX_PLACES]


_tape_at = at_address(Tape)


@inline
def _need(condition: bool) -> None:
    if not condition:
        raise BrokenRow


@inline
def _tile_at(tape: Tape, row: int) -> int:
    highest = tape.game.shown.table.rules.highest
    _need(row < tape.length and 0 <= tape.rows.a[row] <= highest)
    _need(0 <= tape.rows.b[row] <= highest)
    return make_move(0, tape.rows.a[row], tape.rows.b[row])


@inline
def _move_at(tape: Tape, row: int) -> int:
    return _tile_at(tape, row) | tape.rows.place[row] << 8


@inline
def _take(tape: Tape, row: int, taken: Tiles) -> int:
    """The tile that a row deals or draws, which must still be in the pile."""
    tile = _tile_at(tape, row)
    _need(not contains(taken, tile))
    add(taken, tile)
    return make_move(0, max(touching(tile), showing(tile)), min(touching(tile), showing(tile)))


@routine
def _deal_from_rows(tape: Tape) -> None:
    """Start the round whose first row is next, with its draws to come at the top of the pile."""
    view, hidden, rows, taken = tape.game.shown, tape.game.dealer.hidden, tape.rows, new_tiles()
    table, best, holder = view.table, NO_TILE, NOBODY
    clear(taken)
    clear(hidden)
    for seat in range(table.rules.players):
        for _ in range(table.rules.hand):
            tile = _take(tape, tape.row, taken)
            _need(rows.action[tape.row] == DEAL and rows.seat[tape.row] == seat)
            add(hidden.hands[seat], tile)
            if best == NO_TILE or lead_rank(tile) > lead_rank(best):
                best, holder = tile, seat
            tape.row += 1
    _need(tape.row < tape.length)
    if table.rules.family == _LINE:
        _need(0 <= rows.seat[tape.row] < table.rules.players)
        leader = choose_leader(table, rows.seat[tape.row])
        clear_table(table)
        if leader == NOBODY:
            open_round(table, holder, best)
        else:
            open_round(table, leader, NO_TILE)
        give_head_start(table, table.first)
    else:
        if table.rules.set_aside:
            best, holder = _take(tape, tape.row, taken), NOBODY
            _need(showing(best) == countdown_engine(table))
        else:
            remove(hidden.hands[holder], best)
        _need(is_double(best))
        clear_table(table)
        open_round(table, holder, best)
    start_history(view, holder)
    row, left = tape.row, int(table.boneyard)
    while row < tape.length and rows.action[row] != DEAL:
        if rows.action[row] == DRAW:
            left -= 1
            _need(left >= 0)
            hidden.pile[left] = _take(tape, row, taken)
        row += 1
    # Should the rows leave out a draw, the engine still has to find a real tile there.
    for high in range(table.rules.highest + 1):
        for low in range(high + 1):
            if left and not contains(taken, make_move(0, high, low)):
                left -= 1
                hidden.pile[left] = make_move(0, high, low)
    tape.seen = tape.trail.events = 0


@inline
def _match_events(tape: Tape) -> None:
    """Move past the rows of all that the engine has done since the last call."""
    view, rows = tape.game.shown, tape.rows
    for index in range(tape.seen, view.events):
        event, row = view.history[index], tape.row
        if event.action != END_CHAIN:
            _need(row < tape.length and rows.action[row] == event.action)
            _need(rows.seat[row] == event.seat and rows.points[row] == event.points)
            _need(rows.round_id[row] == view.table.round)
            _need(event.action != ENGINE or _tile_at(tape, row) == event.move)
            tape.row += 1
    tape.seen = view.events


@routine
def _next_play(tape: Tape) -> bool:
    """Reach the position before the next play, unless the rows have run out."""
    state, view = tape.game, tape.game.shown
    if tape.at_play:
        play_on(state, _move_at(tape, tape.row))
        _match_events(tape)
    while state.over or view.table.ending != PLAYING:
        if not state.over:
            view.table.round += 1
        elif tape.row < tape.length:
            start_game(view.table)
            state.over = False
        else:
            tape.at_play = False
            return False
        _deal_from_rows(tape)
        go_on(state)
        _match_events(tape)
    move, listed = _move_at(tape, tape.row), False
    for index in range(view.moves.count):
        listed |= view.moves.move[index] == move
    _need(listed and tape.rows.action[tape.row] == PLAY)
    _need(tape.rows.seat[tape.row] == view.table.turn)
    tape.at_play = True
    return True


@kernel
def read_situations(address: int, out: list[Situation]) -> None:
    """Describe the position at every play. `out` has one record for each."""
    tape, index = _tape_at(address), 0
    view, table = tape.game.shown, tape.game.shown.table
    while _next_play(tape):
        now = out[index]
        now.legal_moves, now.count = view.moves.count, table.layout.count
        now.boneyard = table.boneyard
        for seat in range(table.rules.players):
            now.score[seat], now.tiles[seat] = table.score[seat], table.held[seat]
        for place in range(tape.shape.places):
            now.end[place] = table.layout.end[place] if place < table.layout.places else -1
        index += 1


@kernel
def read_examples(
    address: int, wanted: list[int], actions: list[int], observations: list[F32], masks: list[I8]
) -> None:
    """Encode the mover's view at some plays, given by their rows, in order."""
    tape = _tape_at(address)
    view, hands = tape.game.shown, tape.game.dealer.hidden.hands
    for index in range(len(wanted)):
        while not (tape.at_play and tape.row == wanted[index]):
            _need(_next_play(tape))
        seat = view.table.turn
        encode_row(tape.shape, view, tape.trail, hands[seat], seat, index, observations, masks)
        actions[index] = action_of(tape.shape, view.table, _move_at(tape, tape.row))
