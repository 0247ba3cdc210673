"""The pile of tiles, and dealing from it."""

import numpy as np

from dominosim._engine.records import ANY_RANK, NO_TILE, NOBODY, PLAYING, Hidden, Table
from dominosim._engine.rng import Rng, below
from dominosim._engine.rules import MAX_PLAYERS, SUITS
from dominosim._engine.tiles import add, is_double, showing, touching
from dominosim._jit.decorators import inline, shared
from dominosim._jit.fields import BYTE
from dominosim._jit.intrinsics import clear
from dominosim._jit.lanes import Each, where

# In this order every smaller set comes first, and ends with its highest double.
ALL_TILES = np.array([a << 4 | b for a in range(SUITS) for b in range(a + 1)], np.uint8)


@inline
def position_of_double(number: int) -> int:
    """In `ALL_TILES`."""
    return (number + 1) * (number + 2) // 2 - 1


@inline
def tiles_in_play(table: Table) -> int:
    """How many tiles are shuffled: the set, less an engine that is set aside."""
    return table.rules.tiles - table.rules.set_aside


@inline
def clear_table(table: Table) -> None:
    """Set the table as it is after the deal, before anyone knows who starts."""
    rules = table.rules
    clear(table.layout)
    for seat in range(MAX_PLAYERS):
        table.held[seat] = rules.hand if seat < rules.players else 0
    table.boneyard = tiles_in_play(table) - rules.players * rules.hand
    table.playable = table.drawn = table.passes = 0
    table.forced_lead = NO_TILE
    table.best_dealt = ANY_RANK
    table.ending = PLAYING
    table.went_out = NOBODY


@shared
def lead_rank(tile: Each) -> Each:
    """Ranks tiles for `lead=double`: doubles first, then by weight, then by the higher half."""
    a, b = touching(tile), showing(tile)
    return where(a == b, 1 << 9, 0) | a + b << 4 | max(a, b)


@inline
def dealt_tile(table: Table, hidden: Hidden, seat: int, index: int) -> int:
    return hidden.pile[tiles_in_play(table) - 1 - seat * table.rules.hand - index]


@inline
def take_tile(hidden: Hidden, rng: Rng, left: int) -> int:
    """One step of a shuffle: move one of the pile's first `left` tiles to the last of those."""
    index, last = below(rng, left), left - 1 & BYTE
    tile = hidden.pile[index]
    hidden.pile[index] = hidden.pile[last]
    hidden.pile[last] = tile
    return tile


@inline
def shuffle_boneyard(table: Table, hidden: Hidden, rng: Rng) -> None:
    # Shuffling as tiles are drawn does less work, but a turn then waits on the generator.
    if table.rules.draws:
        for left in range(table.boneyard, 1, -1):
            take_tile(hidden, rng, left)


@inline
def deal_hands(table: Table, hidden: Hidden, rng: Rng) -> int:
    """Deal every hand, and return the mask of the doubles that were dealt."""
    left, doubles = tiles_in_play(table), 0
    for seat in range(table.rules.players):
        hand = hidden.hands[seat]
        clear(hand)
        for _ in range(table.rules.hand):
            tile = take_tile(hidden, rng, left)
            add(hand, tile)
            doubles |= is_double(tile) << showing(tile)
            left -= 1
    return doubles
