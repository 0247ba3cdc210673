"""A round in each lane, and what every family does with its tiles.

`suits` is at least the set's. Callers pass constants for it and for the number of places, so that
these loops unroll, which doubles the speed.
"""

from typing import Annotated

from dominosim._engine.log import Fixture
from dominosim._engine.records import (
    NO_TILE,
    NOBODY,
    OUT,
    PLAYING,
    Hidden,
    Leftovers,
    RuleSet,
    Table,
)
from dominosim._engine.rng import below_in_lanes
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES, SUITS
from dominosim._engine.shuffle import ALL_TILES
from dominosim._engine.tiles import partner, showing, touching
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE, I32
from dominosim._jit.intrinsics import clear
from dominosim._jit.lanes import (
    WIDTH,
    Lanes,
    Words,
    bit_at,
    by_lane,
    count_bits,
    has_bit,
    keep_in_memory,
    where,
)
from dominosim._jit.records import Record

# Below this many tiles, swapping by comparing every position beats swapping lane by lane.
_FEW_TILES = 32
_FAR_OFF = 2**15 - 1  # more than any round can score


class LaneHand(Record):
    """Like `Tiles`, in each lane."""

    suit: Annotated[list[Lanes], SUITS]


class LaneTable(Record):
    """The fields mean what they do in `Table`, `Layout` and `Hidden`."""

    streams: Annotated[list[Words], MAX_PLAYERS]  # the agents', by seat
    random: Annotated[list[Lanes], MAX_PLAYERS]  # where a seat is `random`, and not `greedy`
    hands: Annotated[list[LaneHand], MAX_PLAYERS]
    pile: Annotated[list[Lanes], MAX_TILES]
    held: Annotated[list[Lanes], MAX_PLAYERS]
    pips: Annotated[list[Lanes], MAX_PLAYERS]  # counted once the round is over
    doubles: Annotated[list[Lanes], MAX_PLAYERS]  # likewise, as in `Leftovers`
    gained: Annotated[list[Lanes], MAX_PLAYERS]  # in this round, under a side's first seat
    needed: Annotated[list[Lanes], MAX_PLAYERS]  # likewise, to reach the target
    scoreless: Annotated[list[Lanes], MAX_PLAYERS]  # likewise, where the round began on 0
    capicua: Lanes
    last_player: Lanes
    boneyard: Lanes
    drawn: Lanes
    forced_lead: Lanes
    turn: Lanes
    first: Lanes
    passes: Lanes
    ending: Lanes
    places: Lanes
    chain: Lanes
    scratch: Lanes
    rules: RuleSet


class LaneGame(Record):
    """A lane's game, of whose table only what outlasts a round is kept up."""

    table: Table
    fixture: Fixture
    before: Annotated[list[I32], MAX_PLAYERS]  # the scores as the round began
    playing: bool


class LaneGames(Record):
    """What a deal in lanes needs."""

    tiles_key: Words
    idle: Lanes  # where there is no game
    lane: Annotated[list[LaneGame], WIDTH]


@inline
def _pick_of_four(rows: list[Lanes], start: int, last: int, index: Lanes) -> Lanes:
    """By the index's two lowest bits. A tree of choices needs far fewer comparisons than a list."""
    odd, upper = has_bit(index, 0), has_bit(index, 1)
    low = where(odd, rows[min(start + 1, last)], rows[min(start, last)])
    return where(upper, where(odd, rows[min(start + 3, last)], rows[min(start + 2, last)]), low)


@inline
def _pick_of_eight(rows: list[Lanes], start: int, last: int, index: Lanes) -> Lanes:
    low = _pick_of_four(rows, start, last, index)
    if start + 4 > last:
        return low
    return where(has_bit(index, 2), _pick_of_four(rows, start + 4, last, index), low)


@inline
def pick(rows: list[Lanes], count: int, index: Lanes) -> Lanes:
    """In each lane, that of the first `count` rows which its index names."""
    if count == 2:
        return where(index == 0, rows[0], rows[1])
    found = _pick_of_eight(rows, 0, count - 1, index)
    for start in range(8, count, 8):
        found = where(index >= start, _pick_of_eight(rows, start, count - 1, index), found)
    return found


@inline
def flip(hand: LaneHand, suits: int, tile: Lanes, chosen: Lanes) -> None:
    """Add or remove a tile, in the lanes of the mask `chosen`."""
    a, b = touching(tile), showing(tile)
    a_bit, b_bit = bit_at(a) & chosen, bit_at(b) & chosen
    for suit in range(suits):
        hand.suit[suit] ^= (a == suit) & b_bit | (b == suit) & a_bit


@inline
def draw(table: LaneTable, seat: int, drawing: Lanes) -> Lanes:
    """Take the boneyard's next tile, in the lanes of a mask. The caller adds it to the hand."""
    table.boneyard += drawing
    table.held[seat] -= drawing
    rules = table.rules
    most = rules.tiles - rules.set_aside - rules.players * rules.hand
    tile = table.pile[0]
    for start in range(0, most, 8):
        block = _pick_of_eight(table.pile[start:], 0, 7, table.boneyard)
        tile = where(table.boneyard >= start, block, tile)
    return tile


@inline
def lay_out_pile(table: LaneTable) -> None:
    for index in range(table.rules.tiles):
        table.pile[index] = ALL_TILES[index]


@routine
def shuffle(table: LaneTable, state: Words, left: int, until: int, chosen: Lanes) -> Words:
    """`take_tile` in the lanes of a mask, from `left` tiles down to `until`. Return the streams."""
    pile, plain = table.pile, by_lane(table)
    for last in range(left - 1, until - 1, -1):
        state, index = below_in_lanes(state, last + 1, chosen)
        table.scratch = index = where(chosen, index, last)
        if last < _FEW_TILES:
            tile, kept, number = pile[last], pile[last], index & 0
            for position in range(last):
                here = index == number
                tile, pile[position] = (
                    where(here, pile[position], tile),
                    where(here, kept, pile[position]),
                )
                number += 1
            pile[last] = tile
        else:
            for lane in range(WIDTH):
                other = plain.scratch[lane] & BYTE
                plain.pile[other, lane], plain.pile[last, lane] = (
                    plain.pile[last, lane],
                    plain.pile[other, lane],
                )
    return state


@inline
def take_hands(table: LaneTable, suits: int) -> None:
    """Give each seat its tiles from the end of a shuffled pile, and clear the table."""
    rules = table.rules
    left = rules.tiles - rules.set_aside
    for seat in range(rules.players):
        hand = table.hands[seat]
        clear(hand)
        for _ in range(rules.hand):
            left -= 1
            keep_in_memory()
            flip(hand, suits, table.pile[left & BYTE], -1)
        table.held[seat], table.gained[seat] = rules.hand, 0
    table.boneyard, table.forced_lead, table.ending = left, NO_TILE, PLAYING
    table.drawn = table.passes = table.places = table.chain = table.capicua = table.last_player = 0


@inline
def shuffle_boneyards(table: LaneTable, state: Words) -> None:
    rules = table.rules
    if rules.draws:
        shuffle(table, state, rules.tiles - rules.set_aside - rules.players * rules.hand, 1, -1)


@inline
def count_pips(table: LaneTable, suits: int) -> None:
    for seat in range(table.rules.players):
        pips, doubles = table.turn & 0, table.hands[seat].suit[0] & 1
        for number in range(1, suits):
            suit = table.hands[seat].suit[number]
            pips += number * (count_bits(suit) + (suit >> number & 1))
            doubles |= suit & 1 << number
        table.pips[seat], table.doubles[seat] = pips, doubles


@inline
def _load_scores(lanes: LaneTable, lane: int, table: Table) -> None:
    for seat in range(table.rules.players):
        by_lane(lanes).needed[seat, lane] = min(table.rules.target - table.score[seat], _FAR_OFF)
        by_lane(lanes).scoreless[seat, lane] = -int(table.score[seat] == 0)


@inline
def begin_round(lanes: LaneTable, lane: int, game: LaneGame) -> None:
    for seat in range(MAX_PLAYERS):
        game.before[seat], game.table.held[seat] = game.table.score[seat], 1  # nobody is out
    _load_scores(lanes, lane, game.table)


@inline
def load_table(lanes: LaneTable, lane: int, table: Table, hidden: Hidden) -> None:
    """Put what all families share of a position in one lane. The caller sets its streams."""
    plain = by_lane(lanes)
    _load_scores(lanes, lane, table)
    for seat in range(table.rules.players):
        plain.held[seat, lane], plain.gained[seat, lane] = table.held[seat], 0
        for number in range(table.rules.highest + 1):
            plain.hands[seat].suit[number, lane] = hidden.hands[seat].suit[number]
    for index in range(table.boneyard):
        plain.pile[index, lane] = hidden.pile[index]
    plain.boneyard[lane], plain.drawn[lane] = table.boneyard, table.drawn
    plain.turn[lane], plain.first[lane] = table.turn, table.first
    plain.passes[lane], plain.ending[lane] = table.passes, table.ending
    plain.places[lane], plain.chain[lane] = table.layout.places, table.layout.chain
    plain.forced_lead[lane], plain.capicua[lane] = table.forced_lead, table.layout.capicua
    plain.last_player[lane] = table.layout.last_player


@inline
def unload(lanes: LaneTable, lane: int, table: Table, left: Leftovers) -> None:
    """Bring the table that a lane started from to the end of its round, ready for `reckon`."""
    plain = by_lane(lanes)
    table.first, table.ending = plain.first[lane], plain.ending[lane]
    table.layout.capicua, out = plain.capicua[lane] & 1, table.ending == OUT
    table.layout.last_player = plain.last_player[lane]
    table.went_out = where(out, plain.turn[lane], NOBODY)
    for seat in range(table.rules.players):
        table.score[seat] += plain.gained[min(seat, partner(table, seat)), lane]
        # With finish=lap, a seat may have gone out before the position that was loaded.
        table.outs[seat] += out & (plain.held[seat, lane] == 0) & (table.held[seat] != 0)
        table.held[seat], left.pips[seat] = plain.held[seat, lane], plain.pips[seat, lane]
        left.doubles[seat] = plain.doubles[seat, lane]
