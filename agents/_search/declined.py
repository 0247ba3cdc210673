"""Sampling worlds as a network guesses at them: few players pass over a move that scores more."""

import math

from dominosim._engine.contract import points_of
from dominosim._engine.records import PLAY, InfoState, Table, new_table
from dominosim._engine.tiles import make_move, showing, touching, weight
from dominosim._engine.turn import show_entry
from dominosim._inference.belief import Slots
from dominosim._inference.clues import DECLINING
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import copy, lowest_bit, without_lowest

_FULL = 128  # the weight of a slot that nothing speaks against


@inline
def _scores_more(table: Table, tile: int, points: int) -> bool:
    places = table.playable
    while places:
        place = lowest_bit(places)
        places, end = without_lowest(places), table.layout.end[place]
        fits = end == touching(tile) or end == showing(tile)
        if fits and points_of(table, make_move(place, end, weight(tile) - end)) > points:
            return True
    return False


@inline
def _doubt(slots: Slots, tile: int, first: int, end: int) -> None:
    weights, heaviest = slots.allowed[tile].slot, 0
    for slot in range(slots.count):
        heaviest = max(heaviest, weights[slot])
    for slot in range(slots.count):
        scaled_up = weights[slot] * (_FULL if heaviest == 1 else 1)
        weights[slot] = math.ceil(scaled_up * DECLINING) if first <= slot < end else scaled_up
    slots.constrained = True


@routine
def doubt_declined(view: InfoState, slots: Slots) -> None:
    """Make each tile less likely in the slots that a seat had when it did not play it."""
    if not view.table.rules.multiple:
        return
    table, played = new_table(), 0
    copy(table, view.start)
    for index in range(view.events):
        event = view.history[index]
        if event.action == PLAY and event.seat != view.table.turn:
            played += 1
            first, arrived = slots.first[event.seat], table.held[event.seat]
            for earlier in range(index):
                before = view.history[earlier]
                arrived += before.action == PLAY and before.seat == event.seat
            for tile in range(played, slots.count * (table.drawn == 0)):
                if _scores_more(table, slots.tile[tile], event.points):
                    _doubt(slots, tile, first, first + arrived)
        show_entry(table, event)
