"""The tiles that a seat cannot see, and going back over the round that hid them."""

from collections.abc import Callable

import numpy as np

from dominosim._engine.records import ENGINE, NO_TILE, PLAY, InfoState, Table, Tiles, new_table
from dominosim._engine.rules import SUITS, tiles_in_set
from dominosim._engine.tiles import up_to
from dominosim._engine.turn import Observer, show_entry
from dominosim._jit.decorators import inline, template
from dominosim._jit.intrinsics import copy, lowest_bit, without_lowest

# A tile's position in `ALL_TILES`, either way round.
TILE_INDEX = np.array(
    [tiles_in_set(max(a, b) - 1) + min(a, b) for a in range(SUITS) for b in range(SUITS)], np.uint8
)


@inline
def unseen_suit(table: Table, hand: Tiles, number: int) -> int:
    """The other halves of the tiles of a number that are neither in `hand` nor on the table."""
    return up_to(table.rules.highest) ^ table.layout.tiles.suit[number] ^ hand.suit[number]


@inline
def unseen_count(table: Table, seat: int) -> int:
    return table.rules.tiles - table.layout.laid - table.held[seat]


@inline
def numbers_at(table: Table, places: int) -> int:
    """The mask of the numbers that some places show."""
    numbers = 0
    while places:
        numbers |= 1 << table.layout.end[lowest_bit(places)]
        places = without_lowest(places)
    return numbers


@inline
def open_numbers(table: Table) -> int:
    """The mask of the numbers that the mover could play on, and lacks if they are stuck."""
    return numbers_at(table, table.playable)


@template
def go_through(
    view: InfoState,
    observer: Observer,
    on_play: Callable[[Observer, Table, int], None],
    on_stuck: Callable[[Observer, Table, int], None],
) -> None:
    """Tell an observer of each move or action of the round so far, before it is shown."""
    table = new_table()
    copy(table, view.start)
    for index in range(view.events):
        event = view.history[index]
        if event.action == PLAY:
            on_play(observer, table, event.move)
        elif event.action != ENGINE:
            on_stuck(observer, table, event.action)
        show_entry(table, event)


@inline
def none_of(expected: float) -> float:
    """The chance that a thing expected this many times does not happen: about exp(-expected).

    Plain arithmetic gives the same bits on every machine, which the C library's exp does not.
    """
    return 1 / (1 + expected * (1 + expected * (0.5 + expected * 0.25)))


@inline
def is_forced(table: Table) -> bool:
    """Whether everyone can see that the mover has only one tile to play."""
    leads_best = not table.layout.laid and table.forced_lead != NO_TILE
    return leads_best or table.held[table.turn] == 1
