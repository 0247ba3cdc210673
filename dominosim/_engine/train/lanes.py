"""The turns of a train game in lanes. `play.py` has the same rules for one game."""

from typing import Annotated

from dominosim._engine.lanes.choice import (
    Offer,
    choose,
    count_pass,
    favour_heaviest,
    find_moves,
    new_offer,
    pass_on,
    take_move,
)
from dominosim._engine.lanes.table import (
    LaneGames,
    LaneTable,
    count_pips,
    lay_out_pile,
    load_table,
    shuffle,
    shuffle_boneyards,
    take_hands,
)
from dominosim._engine.records import BLOCKED, NO_TILE, NOBODY, OUT, PLAYING, Hidden, Table
from dominosim._engine.rules import MAX_PLACES, MAX_PLAYERS, SUITS
from dominosim._engine.shuffle import ALL_TILES, position_of_double
from dominosim._engine.tiles import SEAT_MASK, make_move, place_of, showing, touching, up_to
from dominosim._engine.train.play import countdown_engine, first_to_move
from dominosim._engine.train.rules import (
    COVER_SELF,
    ENGINE_COUNTDOWN,
    ENGINE_HEAVIEST,
    FINISH_LAP,
    OPENING_SINGLE,
)
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import at_address, popcount
from dominosim._jit.lanes import WIDTH, Lanes, bit_at, by_lane, keep_in_memory, some, where
from dominosim._jit.records import Record

_TRAIN_MASK = 0xF  # a lane has a bit for each of 16
_SPREAD, _QUARTERS = 1 | 1 << 15 | 1 << 30 | 1 << 45, 1 | 1 << 16 | 1 << 32 | 1 << 48


class TrainLanes(Record):
    table: LaneTable
    # A binary counter for each number, with its digits in that bit of these five. It counts the
    # number's tiles on the table, from a start that brings it to 16 when none is left to lay.
    laid: Annotated[list[Lanes], 5]
    end: Annotated[list[Lanes], MAX_PLAYERS + 1]
    marked: Lanes
    doubles: Lanes
    unopened: Lanes
    went_out: Lanes  # where a chain has emptied a hand, and the round ends with the lap


STATE = TrainLanes
_lanes_at = at_address(TrainLanes)


@inline
def _count_laid(lanes: TrainLanes, tile: Lanes, laying: Lanes) -> None:
    carry = (bit_at(touching(tile)) | bit_at(showing(tile))) & laying
    for digit in range(5):
        lanes.laid[digit], carry = lanes.laid[digit] ^ carry, lanes.laid[digit] & carry


@inline
def _double_to_cover(lanes: TrainLanes, trains: int) -> tuple[Lanes, Lanes]:
    """The bit of the train with the oldest open double, or 0; and the stem of a move there."""
    table = lanes.table
    while True:
        keep_in_memory()
        from_first = lanes.doubles & -bit_at(table.first & SEAT_MASK)
        pool = where(from_first == 0, lanes.doubles, from_first)
        due, stem = pool & -pool, pool & 0
        for train in range(trains):
            stem = where(due == 1 << train, make_move(train, lanes.end[train], 0), stem)
        closed = due & (lanes.laid[4] & bit_at(touching(stem)) != 0)
        if not some(closed != 0):
            return due, stem
        lanes.doubles ^= closed


@inline
def _go(
    lanes: TrainLanes, suits: int, trains: int, offer: Offer, groups: int, seat: int, moving: Lanes
) -> tuple[Lanes, Lanes]:
    """One go at what is offered. Return where the seat was stuck, and where it laid a double."""
    table = lanes.table
    stuck = find_moves(table, suits, offer, groups, seat, moving)
    moving &= ~stuck
    favour_heaviest(offer, groups)
    move = choose(table, offer, groups, seat, moving)
    bit, double = bit_at(place_of(move) & _TRAIN_MASK) & moving, touching(move) == showing(move)
    for train in range(trains):
        lanes.end[train] = where(bit == 1 << train, showing(move), lanes.end[train])
    lanes.marked = lanes.marked & ~(bit & 1 << seat) | stuck & (table.chain == 0) & 1 << seat
    lanes.doubles = lanes.doubles & ~bit | bit & double
    _count_laid(lanes, move, moving)
    out = take_move(table, suits, seat, offer.drawn, move, moving)
    table.ending = where(out, OUT, table.ending)
    return stuck, moving & ~out & double


@inline
def _take_turn(lanes: TrainLanes, suits: int, trains: int, seat: int, moving: Lanes) -> None:
    table, rules, offer, one_train = lanes.table, lanes.table.rules, new_offer(), new_offer()
    chaining = moving & (lanes.unopened != 0)
    ordinary, double = moving & ~chaining, moving & 0
    if some(ordinary):
        due, _ = _double_to_cover(lanes, trains)
        playable = where(due == 0, lanes.marked | 1 << seat | rules.shared_train, due)
        for train in range(trains):
            offer.stem[train] = make_move(train, lanes.end[train], 0)
            offer.playable[train] = playable & 1 << train != 0
        stuck, double = _go(lanes, suits, trains, offer, trains, seat, ordinary)
        # A pass shows that the passer fits no train only if every train was open to them.
        every = playable == up_to(rules.players + rules.shared - 1)
        count_pass(table, stuck & every & (table.boneyard == 0))
    # The rest of a turn is on one train: an opening chain, or a go at covering one's own double.
    double &= -int(rules.cover == COVER_SELF)
    while some(chaining | double):
        stem = make_move(seat, lanes.end[seat], 0)
        if some(double):
            due, due_stem = _double_to_cover(lanes, trains)
            stem, double = where(chaining, stem, due_stem), double & (due != 0)
        one_train.stem[0], one_train.playable[0] = stem, -1
        stuck, again = _go(lanes, suits, trains, one_train, 1, seat, chaining | double)
        done = chaining & (stuck | (table.ending == OUT))
        lanes.unopened &= ~(done & 1 << seat)
        if rules.finish == FINISH_LAP:
            lanes.went_out |= done & ~stuck
            lapped = where(lanes.unopened == 0, OUT, PLAYING)
            table.ending = where(done & lanes.went_out, lapped, table.ending)
        table.chain = table.chain - chaining & ~done
        chaining, double = chaining & ~done, double & again
    pass_on(table, seat, moving & (table.ending == PLAYING))


@inline
def _find_engines(table: LaneTable, suits: int) -> tuple[Lanes, Lanes]:
    """The highest double dealt, or -1, and its holder."""
    engine, holder = table.turn | -1, table.turn & 0
    for number in range(suits):
        for seat in range(table.rules.players):
            held = table.hands[seat].suit[number] & 1 << number != 0
            engine, holder = where(held, number, engine), where(held, seat, holder)
    return engine, holder


@inline
def _deal(lanes: TrainLanes, games: LaneGames, suits: int, trains: int) -> None:
    state = games.tiles_key
    table, rules, plain = lanes.table, lanes.table.rules, by_lane(lanes.table)
    lay_out_pile(table)
    if rules.engine == ENGINE_COUNTDOWN:
        for lane in range(WIDTH):
            number = plain.turn[lane] = countdown_engine(games.lane[lane].table)
            plain.pile[position_of_double(number), lane] = ALL_TILES[rules.tiles - 1]
    engine, holder, dealing = table.turn, table.turn | NOBODY, table.turn | -1
    while some(dealing):
        left = rules.tiles - rules.set_aside
        state = shuffle(table, state, left, left - rules.players * rules.hand, dealing)
        take_hands(table, suits)
        if rules.engine == ENGINE_HEAVIEST:
            engine, holder = _find_engines(table, suits)
        dealing = engine < 0
    shuffle_boneyards(table, state)
    for seat in range(rules.players):
        take_move(table, suits, seat, NO_TILE, make_move(0, engine, engine), holder == seat)
    for digit in range(5):
        lanes.laid[digit] = -(SUITS - 1 - rules.highest >> digit & 1)
    _count_laid(lanes, make_move(0, engine, engine), -1)
    for train in range(trains):
        lanes.end[train] = engine
    lanes.marked = lanes.doubles = lanes.went_out = 0
    lanes.unopened = 0 if rules.opening == OPENING_SINGLE else up_to(rules.players - 1)
    table.first = holder
    for lane in range(WIDTH):
        plain.first[lane] = first_to_move(games.lane[lane].table, plain.first[lane])
    table.turn, table.ending = table.first, where(games.idle, BLOCKED, PLAYING)


@inline
def _play_round(lanes: TrainLanes, games: LaneGames, deal: bool, suits: int, trains: int) -> int:
    table, seat = lanes.table, 0
    if deal:
        _deal(lanes, games, suits, trains)
    while some(table.ending == PLAYING):
        moving = (table.ending == PLAYING) & (table.turn == seat)
        if some(moving):
            _take_turn(lanes, suits, trains, seat & SEAT_MASK, moving)
        seat = seat + 1 if seat + 1 < table.rules.players else 0
    count_pips(table, suits)
    return 0


@routine
def _four_trains(address: int, games: LaneGames, deal: bool) -> int:
    return _play_round(_lanes_at(address), games, deal, 13, 4)


@routine
def _five_trains(address: int, games: LaneGames, deal: bool) -> int:
    return _play_round(_lanes_at(address), games, deal, 13, 5)


@routine
def _nine_trains(address: int, games: LaneGames, deal: bool) -> int:
    return _play_round(_lanes_at(address), games, deal, 13, 9)


@routine
def _any_size(address: int, games: LaneGames, deal: bool) -> int:
    return _play_round(_lanes_at(address), games, deal, SUITS, MAX_PLAYERS + 1)


# By the most suits and places that each can play, smallest first.
SIZES = {
    (13, 4): _four_trains,
    (13, 5): _five_trains,
    (13, 9): _nine_trains,
    (SUITS, MAX_PLACES): _any_size,
}


@routine
def load(address: int, lane: int, table: Table, hidden: Hidden) -> int:
    """Put a position in one lane, for `play_round` to go on from."""
    lanes, layout = _lanes_at(address), table.layout
    load_table(lanes.table, lane, table, hidden)
    plain = by_lane(lanes)
    # Multiplying spreads a count's low four digits out, one to each quarter of a word.
    low = high = 0
    for number in range(table.rules.highest + 1):
        count = SUITS - 1 - table.rules.highest + popcount(layout.tiles.suit[number])
        low |= ((count & 15) * _SPREAD & _QUARTERS) << number
        high |= count >> 4 << number
    for digit in range(4):
        plain.laid[digit, lane] = low >> 16 * digit
    plain.laid[4, lane] = high
    for train in range(layout.places):
        plain.end[train, lane] = layout.end[train]
    plain.marked[lane], plain.doubles[lane] = layout.marked, layout.doubles
    plain.unopened[lane], plain.went_out[lane] = layout.unopened, -int(table.went_out != NOBODY)
    return 0
