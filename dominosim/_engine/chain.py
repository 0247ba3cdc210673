"""The longest chain in a hand. Numbers are the points of a graph, and tiles are its edges."""

from dominosim._engine.records import Moves, Tiles
from dominosim._engine.rules import WHOLE_SUIT
from dominosim._engine.tiles import add, make_move, remove, showing
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import lowest_bit, popcount, without_lowest


@inline
def chain_bound(hand: Tiles, number: int) -> int:
    """No chain from `number` is longer than this."""
    reached = frontier = 1 << number
    halves = 0
    odd = 1 << number
    while frontier:
        at = lowest_bit(frontier)
        neighbours = hand.suit[at] & WHOLE_SUIT
        double = neighbours >> at & 1
        halves += popcount(neighbours) + double
        odd ^= (popcount(neighbours) - double & 1) << at
        frontier = without_lowest(frontier) | neighbours & ~reached
        reached |= neighbours
    # A chain uses an even number of halves of each number but its first and last, so it leaves
    # out at least one tile for every two of the other odd numbers.
    return halves // 2 - popcount(odd) // 2


@routine
def longest_chain(hand: Tiles, number: int, floor: int) -> int:
    """The most tiles that can be chained from `number`, or `floor` if that is more."""
    bound = chain_bound(hand, number)
    best = max(floor, 0)
    fits = hand.suit[number] & WHOLE_SUIT
    if fits >> number & 1:
        fits = 1 << number  # laying a double at once never shortens a chain
    while fits and best < bound:
        tile = make_move(0, number, lowest_bit(fits))
        fits = without_lowest(fits)
        remove(hand, tile)
        best = max(best, 1 + longest_chain(hand, showing(tile), best - 1))
        add(hand, tile)
    return best


@routine
def keep_longest(hand: Tiles, moves: Moves, count: int) -> int:
    """Of the first `count` moves, keep those that start a longest chain; count them."""
    longest = kept = 0
    for index in range(count):
        move = moves.move[index]
        remove(hand, move)
        rest = longest_chain(hand, showing(move), longest - 1)
        add(hand, move)
        if rest > longest:
            longest, kept = rest, 0
        if rest == longest:
            moves.move[kept] = move
            kept += 1
    return kept
