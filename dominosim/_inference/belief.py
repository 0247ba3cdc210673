"""What the round's history proves about the tiles that a seat cannot see.

A draw, a pass or the end of a chain proves that the tiles then in that hand lack the numbers that
were open to it. Tiles drawn later are free of that. This is kept in three forms: `Slots`, which
are exact; `Belief`, an estimate that is cheap enough to keep up inside a search; and `Bounds`.
"""

from collections.abc import Callable
from typing import Annotated

from dominosim._engine.records import DRAW, ENGINE, PLAY, InfoState, Table, Tiles, new_table
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES, SUITS
from dominosim._engine.shuffle import ALL_TILES, lead_rank
from dominosim._engine.tiles import contains, showing, touching, up_to
from dominosim._engine.train.rules import OPENING_LONGEST
from dominosim._engine.turn import Observer, show_entry
from dominosim._jit.decorators import inline, routine, template
from dominosim._jit.fields import F32, I16, I32, U8
from dominosim._jit.intrinsics import clear, copy, lowest_bit, on_stack, without_lowest
from dominosim._jit.records import Record


class SeatBelief(Record):
    """For each number, about how many of one seat's tiles are not known to lack it."""

    candidates: Annotated[list[F32], SUITS]


class Belief(Record):
    seat: Annotated[list[SeatBelief], MAX_PLAYERS]


new_belief = on_stack(Belief)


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


@inline
def candidates_for(seat_belief: SeatBelief, tile: int) -> float:
    """How many of a seat's tiles could be this one."""
    return min(seat_belief.candidates[touching(tile)], seat_belief.candidates[showing(tile)])


@inline
def note_stuck(belief: Belief, table: Table, action: int) -> None:
    """Call before `show_stuck`."""
    seat_belief = belief.seat[table.turn]
    wanted = open_numbers(table)
    for number in range(table.rules.highest + 1):
        still_possible = ~wanted >> number & 1
        seat_belief.candidates[number] = seat_belief.candidates[number] * still_possible + (
            action == DRAW
        )


@inline
def note_play(belief: Belief, table: Table, move: int) -> None:
    seat_belief = belief.seat[table.turn]
    # The tile was one of the latest few to arrive, and each number's candidates are some
    # latest few too, so each loses its share.
    share = 1 / max(candidates_for(seat_belief, move), 1.0)
    for number in range(table.rules.highest + 1):
        seat_belief.candidates[number] -= min(seat_belief.candidates[number] * share, 1.0)


@inline
def start_belief(table: Table, belief: Belief) -> None:
    for seat in range(table.rules.players):
        for number in range(SUITS):
            belief.seat[seat].candidates[number] = table.held[seat]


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


@routine
def form_belief(view: InfoState, belief: Belief) -> None:
    start_belief(view.start, belief)
    go_through(view, belief, note_play, note_stuck)


@inline
def none_of(expected: float) -> float:
    """The chance that a thing expected this many times does not happen: about exp(-expected).

    Plain arithmetic gives the same bits on every machine, which the C library's exp does not.
    """
    return 1 / (1 + expected * (1 + expected * (0.5 + expected * 0.25)))


class Bounds(Record):
    """For each seat and number, the most tiles with that number that the seat can hold."""

    most: Annotated[list[I16], MAX_PLAYERS * SUITS]


new_bounds = on_stack(Bounds)


@inline
def start_bounds(table: Table, bounds: Bounds) -> None:
    for index in range(table.rules.players * SUITS):
        bounds.most[index] = table.held[index // SUITS]


@inline
def tighten_bounds(bounds: Bounds, table: Table, action: int, move: int) -> None:
    """Update the mover's bounds for an action that they are about to take."""
    own, lacked = table.turn * SUITS, 0 if action == PLAY else open_numbers(table)
    for number in range(SUITS):
        most = bounds.most[own + number] * (~lacked >> number & 1) + (action == DRAW)
        if action == PLAY:
            most -= number == touching(move) or number == showing(move)
            most = min(most, table.held[table.turn] - 1)
        bounds.most[own + number] = most


BONEYARD = MAX_PLAYERS  # as an owner of slots


class Allowed(Record):
    """0 where a tile cannot be. Elsewhere it is 1, or any weight that a sampler should give it."""

    slot: Annotated[list[U8], MAX_TILES]


class LongestChain(Record):
    """An opening chain that had to be a longest one, laid from a seat's slots up to `end`."""

    length: int
    end: int


class Slots(Record):
    """Each tile that an opponent was dealt or drew came into a slot, and the boneyard has one for
    each of its tiles. A world is possible when every slot holds a tile that it allows.

    There are `count` slots and as many tiles. The first `played` are on the table, and take part
    because nobody saw which slot each came from.
    """

    count: int
    played: int
    first: Annotated[list[I32], BONEYARD + 2]  # each owner's slots, oldest first, start here
    owner: Annotated[list[U8], MAX_TILES]
    tile: Annotated[list[U8], MAX_TILES]
    allowed: Annotated[list[Allowed], MAX_TILES]  # for each tile
    constrained: bool  # whether any unseen tile is ruled out of any slot
    engine: int
    longest: Annotated[list[LongestChain], MAX_PLAYERS]  # of length 0 where there is none


class _Arrivals(Record):
    """One opponent's slots at some moment of the history."""

    end: int  # past the latest
    since: Annotated[list[I32], SUITS]  # the first that may hold each number


class _Everyone(Record):
    seat: Annotated[list[_Arrivals], MAX_PLAYERS]


_new_everyone = on_stack(_Everyone)


@inline
def _lay_out(view: InfoState, own_seat: int, slots: Slots, arrivals: _Everyone) -> None:
    table = view.table
    for seat in range(MAX_PLAYERS):
        slots.first[seat + 1] = table.held[seat]
    for index in range(view.events):
        if view.history[index].action == PLAY:
            slots.first[view.history[index].seat + 1] += 1
    slots.first[0] = slots.first[own_seat + 1] = 0
    slots.first[BONEYARD + 1] = table.boneyard
    for owner in range(BONEYARD + 1):
        slots.first[owner + 1] += slots.first[owner]
        for slot in range(slots.first[owner], slots.first[owner + 1]):
            slots.owner[slot] = owner
    clear(arrivals)
    for seat in range(table.rules.players):
        arrivals.seat[seat].end = slots.first[seat] + view.start.held[seat]


@inline
def _add_tile(slots: Slots, tile: int) -> None:
    slots.tile[slots.count] = tile & 255
    clear(slots.allowed[slots.count])
    slots.count += 1


@inline
def _allow(view: InfoState, slots: Slots, seat: int, arrivals: _Arrivals, tile: int) -> bool:
    """Allow the latest tile in those of a seat's slots that can hold it. True if all can."""
    first = slots.first[seat]
    start = max(first, arrivals.since[touching(tile)], arrivals.since[showing(tile)])
    if lead_rank(tile) > view.start.best_dealt:
        start = max(start, first + view.start.held[seat])
    for slot in range(start, arrivals.end):
        slots.allowed[slots.count - 1].slot[slot] = 1
    return start == first


@routine
def find_slots(view: InfoState, own_seat: int, slots: Slots) -> None:
    """For the seat that holds `view.hand`; or with NOBODY and an empty hand, for an onlooker."""
    table, everyone = new_table(), _new_everyone()
    _lay_out(view, own_seat, slots, everyone)
    copy(table, view.start)
    slots.count, slots.engine = 0, table.layout.engine
    for seat in range(MAX_PLAYERS):
        slots.longest[seat].length = 0
    for index in range(view.events):
        event = view.history[index]
        if event.action == PLAY:
            if event.seat != own_seat:
                _add_tile(slots, event.move)
                _allow(view, slots, event.seat, everyone.seat[event.seat], event.move)
        elif event.action != ENGINE:
            arrivals, wanted = everyone.seat[event.seat], open_numbers(table)
            for number in range(SUITS):
                if wanted >> number & 1:
                    arrivals.since[number] = arrivals.end
            arrivals.end += event.action == DRAW
            if (
                table.rules.opening == OPENING_LONGEST
                and table.layout.chain
                and event.seat != own_seat
            ):
                chain = slots.longest[event.seat]
                chain.length, chain.end = table.layout.chain, arrivals.end
        show_entry(table, event)
    slots.played, slots.constrained = slots.count, False
    for index in range(table.rules.tiles):
        tile = ALL_TILES[index]
        if contains(table.layout.tiles, tile) or contains(view.hand, tile):
            continue
        _add_tile(slots, tile)
        for seat in range(table.rules.players):
            if seat != own_seat and not _allow(view, slots, seat, everyone.seat[seat], tile):
                slots.constrained = True
        for slot in range(slots.first[BONEYARD], slots.first[BONEYARD + 1]):
            slots.allowed[slots.count - 1].slot[slot] = 1
