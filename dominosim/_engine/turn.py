"""One turn of either family: the legal moves, a play, and what a player with no move does.

The functions that take only a `Table` need no hidden tile, so a history can be replayed on one.
"""

from dominosim._engine import line, train
from dominosim._engine.chain import keep_longest
from dominosim._engine.intrinsics import lowest_bit, without_lowest
from dominosim._engine.jit import inline
from dominosim._engine.rng import below
from dominosim._engine.state import (
    DRAW,
    END_CHAIN,
    NO_TILE,
    OPENING_LONGEST,
    OUT,
    PASS,
    PLAYING,
    Hidden,
    Moves,
    Table,
    Tiles,
)
from dominosim._engine.tiles import add, make_move, remove, up_to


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
def _list_fits(table: Table, hand: Tiles, moves: Moves) -> int:
    # Four places at a time share one word. A loop for each place would end unpredictably for
    # each, and mispredicted branches are most of what a turn costs.
    layout, count = table.layout, 0
    for group in range(0, layout.places, 4):
        fits = 0
        for offset in range(4):
            usable = -(table.playable >> group + offset & 1)
            fits |= (hand.suit[layout.end[group + offset]] & usable) << 16 * offset
        while fits:
            bit = lowest_bit(fits)
            place = group + (bit >> 4)
            moves.move[count] = make_move(place, layout.end[place], bit & 15)
            count += 1
            fits = without_lowest(fits)
    return count


@inline
def list_moves(table: Table, hand: Tiles, moves: Moves) -> int:
    """Fill `moves` with the distinct legal moves of the mover, who holds `hand`; count them."""
    if table.layout.laid == 0:
        moves.count = _list_leads(table, hand, moves)
    else:
        moves.count = _list_fits(table, hand, moves)
        if table.rules.opening == OPENING_LONGEST and table.layout.unopened and moves.count > 1:
            keep_longest(hand, moves)
    return moves.count


@inline
def points_of(table: Table, move: int) -> int:
    """What a move would score at once, leaving out any award."""
    return line.score_of(table, line.count_after(table.layout, move))


@inline
def show_play(table: Table, move: int) -> int:
    """Change the table for a legal play by the mover, and return its points."""
    seat, points = table.turn, 0
    if table.rules.train:
        train.lay(table, move)
    else:
        points = line.lay(table, move)
    add(table.layout.tiles, move)
    table.layout.laid += 1
    table.held[seat] -= 1
    table.passes = 0
    if table.ending != PLAYING:
        return points
    if table.held[seat] == 0:
        table.ending = OUT
        table.went_out = seat
        table.outs[seat] += 1
    elif table.rules.train:
        train.go_on(table, move)
    else:
        line.end_turn(table)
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
        train.end_turn(table)
    elif table.rules.train:
        train.pass_turn(table)
    else:
        line.pass_turn(table)


@inline
def take_tile(hidden: Hidden, boneyard: int) -> int:
    """Take a random one of the first `boneyard` tiles of the pile: one step of a shuffle."""
    index, last = below(hidden.rng, boneyard), boneyard - 1 & 255
    tile = hidden.pile[index]
    hidden.pile[index] = hidden.pile[last]
    hidden.pile[last] = tile
    return tile


@inline
def go_without_move(table: Table, hidden: Hidden) -> int:
    """Draw, pass or end the chain, for a mover who has no move. Return which."""
    action = stuck_action(table)
    if action == DRAW:
        add(hidden.hands[table.turn], take_tile(hidden, table.boneyard))
    show_stuck(table, action)
    return action
