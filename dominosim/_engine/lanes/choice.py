"""The mover's moves in each lane, and the one that `random` or `greedy` takes.

The order of the moves and the lots that are drawn are those of `turn.list_moves` and the agents.
"""

from typing import Annotated

from dominosim._engine.lanes.table import LaneTable, draw, flip, pick
from dominosim._engine.records import BLOCKED, NO_TILE
from dominosim._engine.rng import below_in_lanes
from dominosim._engine.rules import MAX_PLACES
from dominosim._engine.tiles import NUMBER_MASK, showing, touching
from dominosim._jit.decorators import inline
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.lanes import Lanes, bit_at, count_bits, keep_in_memory, some, top_bit, where
from dominosim._jit.records import Record


class Offer(Record):
    """Moves in groups that differ only in the half left showing, such as those at one place."""

    stem: Annotated[list[Lanes], MAX_PLACES]  # the move, showing 0
    playable: Annotated[list[Lanes], MAX_PLACES]
    halves: Annotated[list[Lanes], MAX_PLACES]  # a bit for each half that the mover can show
    favourite: Annotated[list[Lanes], MAX_PLACES]  # the half that `greedy` would
    greed: Annotated[list[Lanes], MAX_PLACES]  # its rank, or -1 if the group is empty
    drawn: Lanes  # the tile drawn last, or NO_TILE. It joins the hand only if it is not played


new_offer = on_stack(Offer)


@inline
def find_moves(
    table: LaneTable, suits: int, offer: Offer, groups: int, seat: int, moving: Lanes
) -> Lanes:
    """Fill in the halves, drawing as far as the rules allow. Return where the seat is stuck."""
    rules, hand, stuck = table.rules, table.hands[seat], moving
    for group in range(groups):
        halves = pick(hand.suit, suits, touching(offer.stem[group])) & offer.playable[group]
        offer.halves[group] = halves
        stuck &= halves == 0
    drawn, offer.drawn = table.drawn, NO_TILE
    while True:
        keep_in_memory()
        drawing = (
            stuck & (drawn < rules.draws) & (table.boneyard > rules.reserve) & (table.chain == 0)
        )
        if not some(drawing):
            table.drawn &= ~moving
            return stuck
        drawn -= drawing
        if some(drawing & (offer.drawn >= 0)):
            flip(hand, suits, offer.drawn, drawing & (offer.drawn >= 0))
        tile = draw(table, seat, drawing)
        offer.drawn = where(drawing, tile, offer.drawn)
        a, b = touching(tile), showing(tile)
        a_bit, b_bit = bit_at(a) & drawing, bit_at(b) & drawing
        for group in range(groups):
            end = touching(offer.stem[group])
            halves = ((a == end) & b_bit | (b == end) & a_bit) & offer.playable[group]
            offer.halves[group] |= halves
            stuck &= halves == 0


@inline
def favour_heaviest(offer: Offer, groups: int) -> None:
    """Rank each group's moves for `greedy`, where plays never score."""
    for group in range(groups):
        half = offer.favourite[group] = top_bit(offer.halves[group])
        offer.greed[group] = touching(offer.stem[group]) + half | half >> 15


@inline
def _nth_move(offer: Offer, groups: int, index: Lanes) -> Lanes:
    stem, halves, skip = index & 0, index & 0, index & 0
    for group in range(groups):
        reached = index >= 0
        stem, halves = (
            where(reached, offer.stem[group], stem),
            where(reached, offer.halves[group], halves),
        )
        skip = where(reached, index, skip)
        index -= count_bits(offer.halves[group])
    while some((skip > 0) & (halves != 0)):
        halves &= halves + (skip > 0)
        skip -= 1
    return stem | top_bit(halves & -halves) & NUMBER_MASK


@inline
def _nth_favourite(offer: Offer, groups: int, best: Lanes, index: Lanes) -> Lanes:
    move = index & 0
    for group in range(groups):
        tied = offer.greed[group] == best
        favourite = offer.stem[group] | offer.favourite[group] & NUMBER_MASK
        move = where(tied & (index == 0), favourite, move)
        index += tied
    return move


@inline
def choose(table: LaneTable, offer: Offer, groups: int, seat: int, moving: Lanes) -> Lanes:
    """The seat's move in the lanes of `moving`, each of which has one."""
    random, best, options = table.random[seat] & moving, moving | -1, moving & 0
    greedy = moving & ~random
    if some(greedy):
        for group in range(groups):
            best = max(best, offer.greed[group])
        for group in range(groups):
            options -= (offer.greed[group] == best) & greedy
    if some(random):
        for group in range(groups):
            options += count_bits(offer.halves[group] & random)
    # `random` draws one lot among its moves, and `greedy` one for each tie after the first.
    index, ties, drawing = moving & 0, 2, moving & (options > 1)
    while some(drawing):
        bound = where(random, options, ties)
        table.streams[seat], lot = below_in_lanes(table.streams[seat], bound, drawing)
        index = where(drawing & random, lot, where(drawing & (lot == 0), ties - 1, index))
        ties += 1
        drawing = greedy & (options >= ties)
    keep_in_memory()
    move = _nth_favourite(offer, groups, best, index)
    if some(random):
        move = where(random, _nth_move(offer, groups, index & random), move)
    return move


@inline
def take_move(
    table: LaneTable, suits: int, seat: int, drawn: Lanes, move: Lanes, moving: Lanes
) -> Lanes:
    """Take a move's tile from the hand, or keep the tile `drawn`. Return where none is left."""
    # After a draw, the only tile that can be played is the one drawn, so one flip serves for both.
    flip(table.hands[seat], suits, where(moving, move, drawn), moving ^ (drawn >= 0))
    table.held[seat] += moving
    table.passes &= ~moving
    return moving & (table.held[seat] == 0)


@inline
def pass_on(table: LaneTable, seat: int, done: Lanes) -> None:
    table.turn = where(done, seat + 1 if seat + 1 < table.rules.players else 0, table.turn)


@inline
def count_pass(table: LaneTable, counted: Lanes) -> None:
    """Count a pass that brings a block nearer."""
    table.passes -= counted
    table.ending = where(counted & (table.passes == table.rules.players), BLOCKED, table.ending)
