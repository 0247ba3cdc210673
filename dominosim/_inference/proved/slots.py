"""Exactly which worlds a history leaves possible."""

from typing import Annotated

from dominosim._engine.contract import must_be_longest
from dominosim._engine.records import DRAW, ENGINE, PLAY, PLAYING, InfoState, Table, new_table
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES, SUITS
from dominosim._engine.shuffle import ALL_TILES, lead_rank
from dominosim._engine.tiles import TILE_MASK, contains, showing, touching
from dominosim._engine.turn import show_entry
from dominosim._inference.unseen import open_numbers
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32, U8
from dominosim._jit.intrinsics import clear, copy, on_stack
from dominosim._jit.records import Record

BONEYARD = MAX_PLAYERS  # as an owner of slots


class Allowed(Record):
    """1 for each slot that can hold a tile, and 0 for the rest."""

    slot: Annotated[list[U8], MAX_TILES]


class LongestChain(Record):
    """An opening chain that had to be a longest one, laid from a seat's slots up to `end`."""

    length: int
    end: int
    tip: int  # the number that it shows while it is still being laid, and then OVER


OVER = -1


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
    has_longest: bool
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
    slots.tile[slots.count] = tile & TILE_MASK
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


@inline
def _note_chain(table: Table, own_seat: int, arrivals: _Arrivals, slots: Slots, tip: int) -> None:
    if table.layout.chain and table.turn != own_seat and must_be_longest(table):
        chain, slots.has_longest = slots.longest[table.turn], True
        chain.length, chain.end, chain.tip = table.layout.chain, arrivals.end, tip


@routine
def find_slots(view: InfoState, own_seat: int, slots: Slots) -> None:
    """For the seat that holds `view.hand`; or with NOBODY and an empty hand, for an onlooker."""
    table, everyone = new_table(), _new_everyone()
    _lay_out(view, own_seat, slots, everyone)
    copy(table, view.start)
    slots.count, slots.engine, slots.has_longest = 0, table.layout.engine, False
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
            _note_chain(table, own_seat, arrivals, slots, OVER)
        show_entry(table, event)
    if table.ending == PLAYING:
        _note_chain(table, own_seat, everyone.seat[table.turn], slots, table.layout.end[table.turn])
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
