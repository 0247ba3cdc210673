"""Stepping a game of any family: the legal moves, a play, and the way to the next move.

The functions that take only a `Table` need no hidden tile, so a history can be replayed on one.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from dominosim._engine.contract import end_turn, keep_legal, show_play
from dominosim._engine.records import (
    DRAW,
    END_CHAIN,
    ENGINE,
    MOVE_INDEX_MASK,
    NO_TILE,
    NOBODY,
    PASS,
    PLAY,
    PLAYING,
    Hidden,
    HistoryEntry,
    Moves,
    Table,
    Tiles,
)
from dominosim._engine.rules import WHOLE_SUIT
from dominosim._engine.tiles import NUMBER_MASK, PLACE_MASK, add, make_move, remove, up_to
from dominosim._jit.decorators import inline, template
from dominosim._jit.fields import BYTE
from dominosim._jit.intrinsics import lowest_bit, without_lowest

Observer = TypeVar("Observer")

# For each choice among four places, the 16-bit quarters of a word that stand for them.
_QUARTERS = np.array(
    [sum(WHOLE_SUIT << 16 * i for i in range(4) if n >> i & 1) for n in range(16)], np.uint64
).view(np.int64)
_GROUP_MASK = 0b1111  # a bit for each of four places


@inline
def _list_leads(table: Table, hand: Tiles, moves: Moves) -> int:
    if table.forced_lead != NO_TILE:
        moves.move[0] = table.forced_lead
        return 1
    count = 0
    for group in range(0, table.rules.highest + 1, 4):
        tiles = 0
        for offset in range(4):
            high = group + offset
            tiles |= (hand.suit[high] & up_to(high)) << 16 * offset
        while tiles:
            moves.move[count] = 16 * group + lowest_bit(tiles)
            count += 1
            tiles = without_lowest(tiles)
    return count


@inline
def _end_at(table: Table, group: int, offset: int) -> int:
    if group:
        return table.layout.end[group + offset & PLACE_MASK]
    return table.layout.first_ends >> 8 * offset & NUMBER_MASK


@inline
def _fits(table: Table, hand: Tiles, group: int) -> int:
    """The moves at the four places from `group` on, as bit `16 * offset + half left showing`."""
    fits = 0
    for offset in range(4):
        fits |= hand.suit[_end_at(table, group, offset)] << 16 * offset
    playable: int = _QUARTERS[table.playable >> group & _GROUP_MASK]
    return fits & playable


@inline
def _lowest_move(table: Table, fits: int, group: int) -> int:
    bit = lowest_bit(fits)
    return make_move(group + (bit >> 4), _end_at(table, group, bit >> 4), bit & NUMBER_MASK)


@inline
def _list_fits(table: Table, hand: Tiles, moves: Moves) -> int:
    # Four places share one word, and most turns are settled by the first three tests. A loop for
    # each place would end unpredictably for each, and mispredictions are much of a turn's cost.
    fits = _fits(table, hand, 0)
    if table.layout.places <= 4:
        if not fits:
            return 0
        if not without_lowest(fits):
            moves.move[0] = _lowest_move(table, fits, 0)
            return 1
        rest = without_lowest(fits)
        if not without_lowest(rest):
            moves.move[0], moves.move[1] = (
                _lowest_move(table, fits, 0),
                _lowest_move(table, rest, 0),
            )
            return keep_legal(table, hand, moves, 2)
    count = group = 0
    while True:
        while fits:
            moves.move[count & MOVE_INDEX_MASK] = _lowest_move(table, fits, group)
            count += 1
            fits = without_lowest(fits)
        group += 4
        if group >= table.layout.places:
            break
        fits = _fits(table, hand, group)
    return keep_legal(table, hand, moves, count) if count > 1 else count


@inline
def list_moves(table: Table, hand: Tiles, moves: Moves) -> int:
    """Fill `moves` with the distinct legal moves of the mover, who holds `hand`; count them."""
    count = _list_fits(table, hand, moves) if table.layout.laid else _list_leads(table, hand, moves)
    moves.count = count
    return count


@inline
def play(table: Table, hand: Tiles, move: int) -> int:
    """Play a legal move from the mover's hand, and return its points."""
    remove(hand, move)
    return show_play(table, move)


@inline
def stuck_action(table: Table) -> int:
    """What the mover must do if they have no move: DRAW, PASS or END_CHAIN."""
    if table.layout.chain:
        return END_CHAIN
    may_draw = table.drawn < table.rules.draws and table.boneyard > table.rules.reserve
    return DRAW if may_draw else PASS


@inline
def show_stuck(table: Table, action: int) -> None:
    """Change the table for the action that `stuck_action` gave."""
    if action == DRAW:
        table.boneyard -= 1
        table.held[table.turn] += 1
        table.drawn += 1
    else:
        end_turn(table, action)


@inline
def show_entry(table: Table, entry: HistoryEntry) -> None:
    """Change the table for one entry of a history that starts from `InfoState.start`."""
    if entry.action == PLAY:
        show_play(table, entry.move)
    elif entry.action != ENGINE:
        show_stuck(table, entry.action)


@template
def advance(
    table: Table,
    hidden: Hidden,
    moves: Moves,
    note: Callable[[Observer, Table, int], None],
    observer: Observer,
    watched: int = NOBODY,
) -> int:
    """Draw and pass until someone has a move, and count their moves.

    0 means that the round is over, or that the seat `watched` has passed. `note` tells the
    observer of each action before it is taken.
    """
    count = 0
    while table.ending == PLAYING:
        seat = table.turn
        count = list_moves(table, hidden.hands[seat], moves)
        if count:
            break
        action = stuck_action(table)
        note(observer, table, action)
        if action == DRAW:
            add(hidden.hands[seat], hidden.pile[table.boneyard - 1 & BYTE])
        show_stuck(table, action)
        if seat == watched and action == PASS:
            break
    return count
