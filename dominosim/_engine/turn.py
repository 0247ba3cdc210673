"""One turn of either family: the legal moves, a play, and what a player with no move does.

The functions that take only a `Table` need no hidden tile, so a history can be replayed on one.
"""

import numpy as np

from dominosim._engine import line, train
from dominosim._engine.chain import keep_longest
from dominosim._engine.intrinsics import lowest_bit, without_lowest
from dominosim._engine.jit import inline
from dominosim._engine.state import (
    DRAW,
    END_CHAIN,
    NO_TILE,
    OPENING_LONGEST,
    OUT,
    PASS,
    TARGET,
    Hidden,
    Moves,
    Table,
    Tiles,
)
from dominosim._engine.tiles import add, make_move, remove, up_to

# For each choice among four places, the 16-bit lanes of a word that stand for them.
_LANES = np.array(
    [sum(0xFFFF << 16 * i for i in range(4) if n >> i & 1) for n in range(16)], np.uint64
).view(np.int64)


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
    layout = table.layout
    return layout.end[group + offset & 63] if group else layout.first_ends >> 8 * offset & 15


@inline
def _fits(table: Table, hand: Tiles, group: int) -> int:
    """The moves at the four places from `group` on, as bit `16 * offset + half left showing`."""
    fits = 0
    for offset in range(4):
        fits |= hand.suit[_end_at(table, group, offset)] << 16 * offset
    playable: int = _LANES[table.playable >> group & 15]
    return fits & playable


@inline
def _lowest_move(table: Table, fits: int, group: int) -> int:
    bit = lowest_bit(fits)
    return make_move(group + (bit >> 4), _end_at(table, group, bit >> 4), bit & 15)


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
        if not without_lowest(rest) and table.rules.opening != OPENING_LONGEST:
            moves.move[0], moves.move[1] = (
                _lowest_move(table, fits, 0),
                _lowest_move(table, rest, 0),
            )
            return 2
    count = group = 0
    while True:
        while fits:
            moves.move[count & 1023] = _lowest_move(table, fits, group)
            count += 1
            fits = without_lowest(fits)
        group += 4
        if group >= table.layout.places:
            break
        fits = _fits(table, hand, group)
    if table.rules.opening == OPENING_LONGEST and table.layout.unopened and count > 1:
        return keep_longest(hand, moves, count)
    return count


@inline
def list_moves(table: Table, hand: Tiles, moves: Moves) -> int:
    """Fill `moves` with the distinct legal moves of the mover, who holds `hand`; count them."""
    count = _list_fits(table, hand, moves) if table.layout.laid else _list_leads(table, hand, moves)
    moves.count = count
    return count


@inline
def points_of(table: Table, move: int) -> int:
    """What a move would score at once, leaving out any award."""
    return line.score_of(table, line.count_after(table.layout, move))


@inline
def _go_out(table: Table, seat: int) -> None:
    table.ending = OUT
    table.went_out = seat
    table.outs[seat] += 1


@inline
def show_play(table: Table, move: int) -> int:
    """Change the table for a legal play by the mover, and return its points."""
    seat = table.turn
    held = table.held[seat] - 1
    table.held[seat] = held
    table.passes = 0
    add(table.layout.tiles, move)
    if table.rules.train:
        train.lay(table, move)
        if held:
            train.go_on(table, move)
        else:
            _go_out(table, seat)
        return 0
    points = line.lay(table, move)
    if table.score[seat] >= table.rules.target:
        table.ending = TARGET
    elif held:
        line.end_turn(table)
    else:
        _go_out(table, seat)
    return points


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
    elif action == END_CHAIN:
        train.end_first_turn(table)
    elif table.rules.train:
        train.pass_turn(table)
    else:
        line.pass_turn(table)


@inline
def go_without_move(table: Table, hidden: Hidden) -> int:
    """Draw, pass or end the chain, for a mover who has no move. Return which."""
    action = stuck_action(table)
    if action == DRAW:
        add(hidden.hands[table.turn], hidden.pile[table.boneyard - 1 & 255])
    show_stuck(table, action)
    return action
