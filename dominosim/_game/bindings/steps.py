"""The engine's steps, for Python to call one at a time. Records are passed by address."""

from functools import lru_cache

from dominosim._engine.contract import points_of, show_play
from dominosim._engine.game import (
    GameState,
    copy_history,
    make_play,
    reach_move,
    record_event,
    round_key,
    start_round,
)
from dominosim._engine.records import (
    PLAY,
    Hidden,
    InfoState,
    Table,
    Tiles,
    set_rules,
)
from dominosim._engine.rng import subkey
from dominosim._engine.rounds import game_over, settle, start_game, win_share
from dominosim._engine.rules import Rules
from dominosim._engine.turn import list_moves, show_stuck, stuck_action
from dominosim._game.bindings.memory import blank, clone
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.intrinsics import at_address, copy

state_at = at_address(GameState)
view_at = at_address(InfoState)
tiles_at = at_address(Tiles)
_table_at = at_address(Table)


def new_state(rules: Rules) -> GameState:
    return clone(_blank_state(rules))


@lru_cache(maxsize=16)
def _blank_state(rules: Rules) -> GameState:
    state = blank(GameState)
    set_rules(state.shown.table.rules, rules)
    return state


@routine
def find_moves(view: InfoState, hidden: Hidden) -> int:
    """The engine's `reach_move`, compiled once for all the kernels here."""
    return reach_move(view, hidden)


@routine
def lay_tile(view: InfoState, hidden: Hidden, move: int) -> None:
    """Its `make_play`, likewise."""
    make_play(view, hidden, move)


@routine
def go_on(state: GameState) -> int:
    """Draw and pass, or close the round. Count the mover's moves: 0 if the round is over."""
    moves = find_moves(state.shown, state.dealer.hidden)
    if not moves:
        settle(state.shown.table, state.dealer.hidden)
        state.over = game_over(state.shown.table)
    return moves


@inline
def play_on(state: GameState, move: int) -> int:
    """Play a legal move, and go on."""
    lay_tile(state.shown, state.dealer.hidden, move)
    return go_on(state)


@routine
def deal_on(state: GameState, first: bool) -> int:
    """Deal a game's first round, or its next, and go on."""
    if first:
        start_game(state.shown.table)
        state.over = False
    else:
        state.shown.table.round += 1
    start_round(state.shown, state.dealer)
    return go_on(state)


@kernel
def reach_next_move(address: int) -> int:
    return go_on(state_at(address))


@kernel
def next_round(address: int, first: bool) -> int:
    return deal_on(state_at(address), first)


@kernel
def play_move(address: int, move: int) -> int:
    return play_on(state_at(address), move)


@kernel
def start_streams(address: int) -> None:
    """Give the agents their random streams, in a round that the engine did not deal."""
    table, dealer = state_at(address).shown.table, state_at(address).dealer
    key = round_key(dealer.agent_key, dealer.deal_id, table.round)
    for seat in range(table.rules.players):
        dealer.streams[seat].state = subkey(key, seat)


@routine
def show_view(view: InfoState, public: InfoState, hand: Tiles, to_move: bool) -> None:
    """Give a blank view a hand and what is public in another, but none of its leftovers."""
    copy(view.table, public.table)
    copy(view.hand, hand)
    copy_history(view, public)
    if to_move:
        list_moves(view.table, view.hand, view.moves)


@kernel
def fill_view(target: int, source: int, hand: int, to_move: bool) -> None:
    show_view(view_at(target), view_at(source), tiles_at(hand), to_move)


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
def action_if_stuck(table: int) -> int:
    return stuck_action(_table_at(table))


@kernel
def points_for(address: int, move: int) -> int:
    return points_of(view_at(address).table, move)


@kernel
def share_of_win(table: int, seat: int) -> float:
    return win_share(_table_at(table), seat)
