"""The engine's steps, for Python to call one at a time. Records are passed by address."""

from dominosim._engine.belief import Slots, find_slots
from dominosim._engine.contract import open_round, points_of, show_play
from dominosim._engine.game import (
    Dealer,
    ask,
    make_play,
    reach_move,
    record_event,
    start_history,
    start_round,
)
from dominosim._engine.line.play import adjusted
from dominosim._engine.records import NOBODY, PLAY, Entrant, InfoState, Table, Tiles, set_rules
from dominosim._engine.rounds import game_over, settle, start_game, win_share
from dominosim._engine.rules import Rules
from dominosim._engine.sampler import can_fill
from dominosim._engine.shuffle import clear_table, lead_rank
from dominosim._engine.tiles import add, remove
from dominosim._engine.train.play import countdown_engine
from dominosim._engine.turn import list_moves, show_stuck, stuck_action
from dominosim._game.memory import blank
from dominosim._jit.decorators import kernel
from dominosim._jit.intrinsics import at_address, copy
from dominosim._jit.records import Record


class GameState(Record):
    """One whole game."""

    shown: InfoState  # Numba takes an attribute named `view` for the array method
    dealer: Dealer
    over: bool


state_at = at_address(GameState)
view_at = at_address(InfoState)
tiles_at = at_address(Tiles)
_table_at = at_address(Table)
_entrant_at = at_address(Entrant)
_slots_at = at_address(Slots)


def new_state(rules: Rules) -> GameState:
    state = blank(GameState)
    set_rules(state.shown.table.rules, rules)
    return state


@kernel
def close_round(address: int) -> None:
    state = state_at(address)
    settle(state.shown.table, state.dealer.hidden)
    state.over = game_over(state.shown.table)


@kernel
def reach_next_move(address: int) -> int:
    """Draw and pass, or close the round. Count the mover's moves: 0 if the round is over."""
    state = state_at(address)
    moves = reach_move(state.shown, state.dealer.hidden)
    if not moves:
        close_round(address)
    return moves


@kernel
def next_round(address: int, first: bool) -> int:
    """Deal a game's first round, or its next. Count the mover's moves: 0 if the round is over."""
    state = state_at(address)
    if first:
        start_game(state.shown.table)
        state.over = False
    else:
        state.shown.table.round += 1
    start_round(state.shown, state.dealer)
    return reach_next_move(address)


@kernel
def play_move(address: int, move: int) -> int:
    """Play a legal move, then any draws and passes. Count the next mover's moves likewise."""
    state = state_at(address)
    make_play(state.shown, state.dealer.hidden, move)
    return reach_next_move(address)


@kernel
def ask_agent(address: int, entrant: int) -> int:
    state = state_at(address)
    return ask(state.shown, state.dealer, _entrant_at(entrant))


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
    clear_table(view.table)
    open_round(view.table, seat, tile)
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


@kernel
def find_onlookers_slots(address: int, slots: int) -> None:
    find_slots(view_at(address), NOBODY, _slots_at(slots))


@kernel
def any_world_fits(slots: int) -> bool:
    return can_fill(_slots_at(slots))


@kernel
def score_after(table: int, score: int, points: int) -> int:
    """A side's score after a play worth `points` with its bonus, unless they are lost."""
    rules = _table_at(table).rules
    return score + adjusted(rules, points, False, score == 0, rules.target - score)
