"""The rules of train games. Train k belongs to seat k, and the shared train comes after them."""

from dominosim._engine.intrinsics import lowest_bit
from dominosim._engine.jit import inline
from dominosim._engine.seats import next_seat
from dominosim._engine.state import BLOCKED, OPENING_SINGLE, Hidden, Table, Tiles
from dominosim._engine.tiles import (
    add,
    is_double,
    make_move,
    pips_in,
    place_of,
    set_end,
    showing,
    up_to,
)


@inline
def _double_to_cover(table: Table) -> int:
    """The bit of the train with the oldest open double, or 0."""
    layout = table.layout
    while layout.doubles:
        # Only opening chains leave several, and they did so in turn order.
        from_first = layout.doubles >> table.first << table.first
        train = lowest_bit(from_first if from_first else layout.doubles)
        if layout.tiles.suit[layout.end[train]] != up_to(table.rules.highest):
            return 1 << train
        layout.doubles &= ~(1 << train)
    return 0


@inline
def _start_ordinary_turn(table: Table, seat: int) -> None:
    table.turn = seat
    table.drawn = 0
    due = _double_to_cover(table)
    table.playable = due if due else 1 << seat | table.layout.marked | table.rules.shared_train


@inline
def _start_turn(table: Table, seat: int) -> None:
    if table.layout.unopened:
        table.turn = seat
        table.drawn = 0
        table.playable = 1 << seat
    else:
        _start_ordinary_turn(table, seat)


@inline
def lay_engine(table: Table, number: int, first: int) -> None:
    layout, rules = table.layout, table.rules
    add(layout.tiles, make_move(0, number, number))
    layout.laid = 1
    layout.engine = number
    layout.places = rules.players + (rules.shared_train != 0)
    for train in range(layout.places):
        set_end(layout, train, number)
    layout.unopened = 0 if rules.opening == OPENING_SINGLE else up_to(rules.players - 1)
    table.first = first
    _start_turn(table, first)


@inline
def end_first_turn(table: Table) -> None:
    table.layout.unopened &= ~(1 << table.turn)
    table.layout.chain = 0
    _start_turn(table, next_seat(table, table.turn))


@inline
def lay(table: Table, move: int) -> None:
    """Change the trains and markers for a tile."""
    layout, train = table.layout, place_of(move)
    set_end(layout, train, showing(move))
    layout.laid += 1
    layout.marked &= ~(1 << train & 1 << table.turn)
    layout.doubles &= ~(1 << train)
    if is_double(move):
        layout.doubles |= 1 << train


@inline
def go_on(table: Table, move: int) -> None:
    """Decide whose turn it is after a play that did not end the round."""
    if table.layout.unopened:
        table.layout.chain += 1
    elif table.rules.self_cover and is_double(move) and _double_to_cover(table):
        _start_ordinary_turn(table, table.turn)
    else:
        _start_ordinary_turn(table, next_seat(table, table.turn))


@inline
def pass_turn(table: Table) -> None:
    layout, rules = table.layout, table.rules
    # A pass shows that the passer fits no train only if every train was open to them.
    if table.boneyard == 0 and table.playable == up_to(layout.places - 1):
        table.passes += 1
        if table.passes == rules.players:
            table.ending = BLOCKED
    layout.marked |= 1 << table.turn
    if layout.unopened:
        end_first_turn(table)
    else:
        _start_ordinary_turn(table, next_seat(table, table.turn))


@inline
def penalty(table: Table, hand: Tiles) -> int:
    """What a hand scores if the round ends now."""
    return pips_in(table, hand) + table.rules.blank * (hand.suit[0] & 1)


@inline
def settle(table: Table, hidden: Hidden) -> None:
    for seat in range(table.rules.players):
        table.score[seat] += penalty(table, hidden.hands[seat])
