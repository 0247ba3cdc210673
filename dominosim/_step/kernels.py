"""The engine's steps, for Python to call one at a time. Records are passed by address."""

from dominosim._engine.game import (
    Dealer,
    advance,
    ask,
    make_play,
    record_event,
    start_history,
    start_round,
)
from dominosim._engine.intrinsics import at_address, copy
from dominosim._engine.jit import kernel, routine
from dominosim._engine.layout import Record
from dominosim._engine.rounds import (
    clear_table,
    countdown_engine,
    game_over,
    lead_rank,
    open_trains,
    settle,
    start_game,
    win_share,
)
from dominosim._engine.state import PLAY, Entrant, Table, Tiles, View
from dominosim._engine.tiles import add, remove, showing
from dominosim._engine.turn import list_moves, points_of, show_play, show_stuck, stuck_action


class Desk(Record):
    """One whole game."""

    shown: View  # Numba takes an attribute named `view` for the array method
    dealer: Dealer
    over: bool


desk_at = at_address(Desk)
view_at = at_address(View)
tiles_at = at_address(Tiles)
_table_at = at_address(Table)
_entrant_at = at_address(Entrant)


@kernel
def close_round(address: int) -> None:
    desk = desk_at(address)
    settle(desk.shown.table, desk.dealer.hidden)
    desk.over = game_over(desk.shown.table)


@routine
def _reach_next_move(address: int) -> int:
    desk = desk_at(address)
    moves = advance(desk.shown, desk.dealer.hidden)
    if not moves:
        close_round(address)
    return moves


@kernel
def open_round(address: int, first: bool) -> int:
    """Deal a game's first round, or its next. Count the mover's moves: 0 if the round is over."""
    desk = desk_at(address)
    if first:
        start_game(desk.shown.table)
        desk.over = False
    else:
        desk.shown.table.round += 1
    start_round(desk.shown, desk.dealer)
    return _reach_next_move(address)


@kernel
def play_move(address: int, move: int) -> int:
    """Play a legal move, then any draws and passes. Count the next mover's moves likewise."""
    desk = desk_at(address)
    make_play(desk.shown, desk.dealer.hidden, move)
    return _reach_next_move(address)


@kernel
def ask_agent(address: int, entrant: int) -> int:
    desk = desk_at(address)
    return ask(desk.shown, desk.dealer, _entrant_at(entrant))


@kernel
def fill_view(target: int, source: int, hand: int, to_move: bool) -> None:
    """Give a blank view a hand and what is public in another, but none of its leftovers."""
    view, public = view_at(target), view_at(source)
    copy(view.table, public.table)
    copy(view.start, public.start)
    copy(view.hand, tiles_at(hand))
    view.events = public.events
    for index in range(public.events):
        copy(view.history[index], public.history[index])
    if to_move:
        list_moves(view.table, view.hand, view.moves)


@kernel
def set_table(address: int, seat: int, tile: int) -> None:
    """Start a round without a deal: with the engine and its holder, or a leader and forced lead."""
    view = view_at(address)
    table = view.table
    clear_table(table)
    if table.rules.train:
        open_trains(table, showing(tile), seat)
    else:
        table.first = table.turn = seat
        table.forced_lead = tile
    start_history(view, seat)


@kernel
def show_event(address: int, action: int, move: int) -> int:
    """Change the table and the history, but no hand, for the mover's action. Return its points."""
    view, points = view_at(address), 0
    seat = view.table.turn
    if action == PLAY:
        points = show_play(view.table, move)
    else:
        show_stuck(view.table, action)
    record_event(view, action, seat, move, points)
    return points


@kernel
def change_hand(hand: int, tile: int, gained: bool) -> None:
    if gained:
        add(tiles_at(hand), tile)
    else:
        remove(tiles_at(hand), tile)


@kernel
def action_if_stuck(table: int) -> int:
    return stuck_action(_table_at(table))


@kernel
def engine_set_aside(table: int) -> int:
    return countdown_engine(_table_at(table))


@kernel
def points_for(table: int, move: int) -> int:
    return points_of(_table_at(table), move)


@kernel
def share_of_win(table: int, seat: int) -> float:
    return win_share(_table_at(table), seat)


@kernel
def rank_as_lead(tile: int) -> int:
    return lead_rank(tile)
