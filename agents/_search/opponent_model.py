"""What opponents' choices suggest, though they prove nothing.

Someone who scored nothing probably held no scoring tile. Each play is taken to be a random
choice among the moves in hand, with odds that grow with a move's points and weight. A world is
then as likely as it makes the plays that were seen.

There are two readings: that the opponents are grabbers, who nearly always take the most points
and then the heaviest tile, and that they are thinkers, who only lean that way. Whichever better
explains the round so far is sampled more often.
"""

from typing import Annotated

from dominosim._engine.contract import points_of
from dominosim._engine.records import DRAW, ENGINE, NO_TILE, PLAY, InfoState, Table, new_table
from dominosim._engine.rng import Rng, uniform
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._engine.tiles import make_move, showing, touching, weight
from dominosim._engine.turn import show_entry
from dominosim._inference.belief import Slots
from dominosim._inference.sampler import Filling, Sampler, next_filling
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import F32
from dominosim._jit.intrinsics import clear, copy, lowest_bit, on_stack, without_lowest
from dominosim._jit.records import Record

from .._judgement.contract import unit

# With more, so few sampled worlds would explain them all that one would stand in for the rest.
_MAX_PLAYS = 8


class _Tastes(Record):
    """What a point, and a pip of weight, add to the log odds of an opponent's choosing a move."""

    points: float
    weight: float


class _SeenPlay(Record):
    """One play: the slots that the player had then, and each tile's odds against the move made."""

    first: int
    end: int
    odds: Annotated[list[F32], MAX_TILES]


class _Reading(Record):
    count: int
    play: Annotated[list[_SeenPlay], _MAX_PLAYS]
    arrived: Annotated[list[int], MAX_PLAYERS]


class OpponentModel(Record):
    grabbers: _Reading
    thinkers: _Reading


new_opponent_model, _new_tastes = on_stack(OpponentModel), on_stack(_Tastes)


@inline
def _appeal(table: Table, tastes: _Tastes, move: int) -> float:
    return tastes.points * points_of(table, move) / unit(table) + tastes.weight * weight(move)


@inline
def _odds(log_odds: float) -> float:
    """About exp(log_odds), within limits: no choice is so bad that nobody would make it."""
    odds = 1 + min(max(log_odds, -5.0), 5.0) / 16
    for _ in range(4):
        odds *= odds
    return odds


@inline
def _tile_odds(table: Table, tastes: _Tastes, tile: int, chosen: float) -> float:
    if table.layout.laid == 0:
        return _odds(_appeal(table, tastes, tile) - chosen)
    total, places = 0.0, table.playable
    while places:
        place = lowest_bit(places)
        places, end = without_lowest(places), table.layout.end[place]
        if end == touching(tile) or end == showing(tile):
            move = make_move(place, end, weight(tile) - end)
            total += _odds(_appeal(table, tastes, move) - chosen)
    return total


@routine
def _read(view: InfoState, slots: Slots, tastes: _Tastes, model: _Reading) -> None:
    """Read the opponents' latest plays."""
    table, played = new_table(), 0
    copy(table, view.start)
    model.count = 0
    for seat in range(table.rules.players):
        model.arrived[seat] = slots.first[seat] + table.held[seat]
    for index in range(view.events):
        event = view.history[index]
        if event.action == PLAY:
            forced = table.layout.laid == 0 and table.forced_lead != NO_TILE
            theirs = event.seat != view.table.turn
            if theirs and not forced and slots.played - played <= _MAX_PLAYS:
                play, chosen = model.play[model.count], _appeal(table, tastes, event.move)
                clear(play)
                play.first, play.end = slots.first[event.seat], model.arrived[event.seat]
                for tile in range(played, slots.count):
                    play.odds[tile] = _tile_odds(table, tastes, slots.tile[tile], chosen)
                model.count += 1
            played += theirs
        elif event.action != ENGINE:
            model.arrived[event.seat] += event.action == DRAW
        show_entry(table, event)


@inline
def _likelihood(model: _Reading, filling: Filling) -> float:
    against = 1.0
    for index in range(model.count):
        play, total = model.play[index], 0.0
        for slot in range(play.first, play.end):
            total += play.odds[filling.tile[slot & 255]]
        against *= total
    return 1 / against


@inline
def read_opponents(view: InfoState, slots: Slots, model: OpponentModel) -> None:
    tastes = _new_tastes()
    tastes.points, tastes.weight = 8.0, 3.0
    _read(view, slots, tastes, model.grabbers)
    tastes.points, tastes.weight = 0.3, 0.05
    _read(view, slots, tastes, model.thinkers)


@routine
def likely_filling(
    sampler: Sampler,
    model: OpponentModel,
    grabbers: float,
    tries: int,
    again: bool,
    rng: Rng,
    out: Filling,
) -> bool:
    """Sample several worlds, and keep a world and a reading with odds in step with their fit.

    `grabbers` is that reading's chance before any play is seen. Return whether it was kept.
    With `again`, the world already in `out` is a candidate too. Worlds then repeat, but one that
    fits badly is not kept merely because the few others were worse.
    """
    total, grabbing = 0.0, False
    for attempt in range(tries if model.thinkers.count else 1):
        candidate = out
        if attempt or not again or not model.thinkers.count:
            next_filling(sampler, rng)
            candidate = sampler.filling
        if_grabbers = grabbers * _likelihood(model.grabbers, candidate)
        either = if_grabbers + (1 - grabbers) * _likelihood(model.thinkers, candidate)
        total += either
        lot = uniform(rng) * total
        if lot <= either:
            copy(out, candidate)
            grabbing = lot < if_grabbers
    return grabbing
