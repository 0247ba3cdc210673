"""What both families do with tiles, moves, sets of tiles and seats.

A tile is the byte `a << 4 | b`. A move is `place << 8 | a << 4 | b`, where half a touches the
place and half b is left showing, so whatever takes a tile takes a move too.
"""

from dominosim._engine.records import OUT, Layout, Table, Tiles
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._jit.decorators import inline, shared
from dominosim._jit.intrinsics import popcount, toggle
from dominosim._jit.lanes import Each

# These pick a part out of a move. On an index, they also tell Numba that it is not negative.
NUMBER_MASK, TILE_MASK, PLACE_MASK = 0xF, 0xFF, 0x3F
SEAT_MASK = MAX_PLAYERS - 1


@shared
def make_move(place: Each, a: Each, b: Each) -> Each:
    return place << 8 | a << 4 | b


@shared
def place_of(move: Each) -> Each:
    """The place that a move is laid at: 0 for a lead."""
    return move >> 8 & PLACE_MASK


@shared
def touching(move: Each) -> Each:
    """The half that touches the place, or the higher half of a lead."""
    return move >> 4 & NUMBER_MASK


@shared
def showing(move: Each) -> Each:
    """The half that the move leaves showing."""
    return move & NUMBER_MASK


@shared
def weight(move: Each) -> Each:
    """The pips on the tile."""
    return touching(move) + showing(move)


@inline
def tile_of(move: int) -> int:
    """The tile that a move lays, with its higher half first."""
    a, b = touching(move), showing(move)
    return make_move(0, max(a, b), min(a, b))


@inline
def is_double(move: int) -> bool:
    """Whether the tile's halves are the same."""
    return touching(move) == showing(move)


@inline
def contains(tiles: Tiles, tile: int) -> bool:
    return tiles.suit[touching(tile)] >> showing(tile) & 1 != 0


@inline
def add(tiles: Tiles, tile: int) -> None:
    """Add a tile that is not in the set."""
    toggle(tiles, tile)


@inline
def remove(tiles: Tiles, tile: int) -> None:
    """Remove a tile that is in the set."""
    toggle(tiles, tile)


@inline
def pips_in(table: Table, tiles: Tiles) -> int:
    pips = 0
    for number in range(1, table.rules.highest + 1):
        suit = tiles.suit[number]
        pips += number * (popcount(suit) + (suit >> number & 1))
    return pips


@inline
def doubles_in(table: Table, tiles: Tiles) -> int:
    """The mask of the numbers whose doubles are there. Beyond 0-0, only if they cost extra."""
    doubles = tiles.suit[0] & 1
    if table.rules.doubles:
        for number in range(1, table.rules.highest + 1):
            doubles |= tiles.suit[number] & 1 << number
    return doubles


@inline
def set_end(layout: Layout, place: int, number: int) -> None:
    layout.end[place] = number
    shift = 8 * min(place, 4)  # later places share a fifth byte, which nothing reads
    layout.first_ends = layout.first_ends & ~(NUMBER_MASK << shift) | number << shift


@shared
def up_to(number: Each) -> Each:
    """The mask of the numbers from 0 to `number`."""
    return (2 << number) - 1


@inline
def next_seat(table: Table, seat: int) -> int:
    return seat + 1 if seat + 1 < table.rules.players else 0


@inline
def turn_order(table: Table, seat: int, first: int) -> int:
    return seat - first if seat >= first else seat - first + table.rules.players


@inline
def partner(table: Table, seat: int) -> int:
    """The other seat on the same side; without teams, the seat itself."""
    return seat ^ 2 if table.rules.teams else seat


@inline
def side_of(table: Table, seat: int) -> int:
    """A side goes by the number of its first seat."""
    return seat & 1 if table.rules.teams else seat


@inline
def side_count(table: Table) -> int:
    return 2 if table.rules.teams else table.rules.players


@inline
def credit(table: Table, seat: int, points: int) -> None:
    total = table.score[seat] + points
    table.score[seat] = total
    table.score[partner(table, seat)] = total


@inline
def take_from_hand(table: Table, move: int) -> int:
    """Show the mover's tile leaving their hand for the table, and count those that they keep."""
    held = table.held[table.turn] - 1
    table.held[table.turn] = held
    table.passes = 0
    add(table.layout.tiles, move)
    return held


@inline
def go_out(table: Table) -> None:
    table.ending = OUT
    table.went_out = table.turn
    table.outs[table.turn] += 1
