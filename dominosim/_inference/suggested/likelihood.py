"""How likely a seat was to make all its plays of the round, had it held a given hand.

Nobody knows what kind of player a seat is. It may choose by the policy, or greedily, or at random,
and its likelihood is a mixture of the three. It depends on that seat's hand and on public events
alone, so each play's choices are worked out once, and any number of hands are tried against them.
"""

from typing import Annotated

from dominosim._engine.contract import points_of
from dominosim._engine.records import DRAW, InfoState, Table, Tiles, new_tiles
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES, SUITS, WHOLE_SUIT
from dominosim._engine.tiles import add, make_move, remove, up_to, weight
from dominosim._inference.proved.sampler import Sampler
from dominosim._inference.proved.slots import Slots
from dominosim._inference.suggested.model import NAT, model_at, new_features, odds_of, off_table
from dominosim._inference.suggested.policy import Appeal, appeal_odds, describe_move, set_appeal
from dominosim._inference.suggested.tells import Tells, tell_play, tell_stuck
from dominosim._inference.unseen import go_through, is_forced
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE, F32, I16, U8, U16
from dominosim._jit.intrinsics import clear, copy, lowest_bit, on_stack, popcount, without_lowest
from dominosim._jit.records import Record

THOUGHTFUL, GRASPING, CARELESS = range(3)
# The chance of each kind before any play is seen, and how often each strays to a random move.
PRIOR_THOUGHTFUL, _PRIOR_GRASPING, _PRIOR_CARELESS = 0.85, 0.04, 0.11
_THOUGHTFUL_STRAYS, _GRASPING_STRAYS = 0.01, 0.1
_GREED_FOR_POINTS, _GREED_FOR_PIP = 4 * NAT, NAT

# A round with more is read only so far.
_MAX_CHOICES, _MAX_PLACES = 2048, 512


class _Choice(Record):
    """A move that a seat could have made, had it held the tile."""

    appeal: Appeal
    greed: F32  # a grasping player's odds of it, against those of the move that was made


class _Place(Record):
    """The choices at one place, or the leads with one higher half."""

    first: U16
    halves: U16  # they stand in the order of these
    end: U8


class _Play(Record):
    move: I16
    chosen: U16  # among the choices
    first: U16  # among the places. A play that tells nothing has none
    end: U16
    arrived: U16  # past the seat's latest slot at the time


class _SeatPlays(Record):
    count: int
    arrived: int
    play: Annotated[list[_Play], MAX_TILES]


class Evidence(Record):
    model: int  # its address
    players: int
    viewer: int
    known: Tiles  # the viewer's hand
    tells: Tells
    places: int
    choices: int
    seat: Annotated[list[_SeatPlays], MAX_PLAYERS]
    place: Annotated[list[_Place], _MAX_PLACES]
    choice: Annotated[list[_Choice], _MAX_CHOICES]


class Likelihood(Record):
    """That of a seat's plays together with its being each kind of player."""

    kind: Annotated[list[float], 3]
    total: float


new_likelihood = on_stack(Likelihood)


@inline
def _greed_odds(table: Table, move: int, made: int) -> float:
    more = points_of(table, move) - points_of(table, made)
    if more:
        return odds_of(_GREED_FOR_POINTS if more > 0 else -_GREED_FOR_POINTS)
    return odds_of(_GREED_FOR_PIP * min(max(weight(move) - weight(made), -3), 3))


@routine
def _list_place(evidence: Evidence, table: Table, play: _Play, place: int, end: int) -> None:
    listed, features = evidence.place[evidence.places], new_features()
    halves = off_table(table, end) & ~evidence.known.suit[end]
    if not table.layout.laid:
        halves &= up_to(end)
    listed.first, listed.halves, listed.end = evidence.choices, halves, end
    evidence.places += 1
    while halves:
        move, halves = make_move(place, end, lowest_bit(halves)), without_lowest(halves)
        choice = evidence.choice[evidence.choices]
        describe_move(table, evidence.tells, move, features)
        set_appeal(model_at(evidence.model), table, move, features, choice.appeal)
        choice.greed = _greed_odds(table, move, play.move)
        if move == play.move:
            play.chosen = evidence.choices
        evidence.choices += 1


@inline
def _list_choices(evidence: Evidence, table: Table, play: _Play) -> None:
    leads = not table.layout.laid
    places = up_to(table.rules.highest) if leads else table.playable
    room = min(_MAX_PLACES - evidence.places, (_MAX_CHOICES - evidence.choices) // SUITS)
    if popcount(places) <= room and not is_forced(table):
        play.chosen = _MAX_CHOICES
        while places:
            place, places = lowest_bit(places), without_lowest(places)
            end = place if leads else table.layout.end[place]
            _list_place(evidence, table, play, 0 if leads else place, end)
        if play.chosen < _MAX_CHOICES:
            play.end = evidence.places


@inline
def _note_play(evidence: Evidence, table: Table, move: int) -> None:
    if table.turn != evidence.viewer:
        own = evidence.seat[table.turn]
        play = own.play[own.count]
        own.count += 1
        play.move, play.arrived = move, own.arrived
        play.first = play.end = evidence.places
        _list_choices(evidence, table, play)
    tell_play(evidence.tells, table, move)


@inline
def _note_stuck(evidence: Evidence, table: Table, action: int) -> None:
    evidence.seat[table.turn].arrived += action == DRAW
    tell_stuck(evidence.tells, table, action)


@routine
def gather_evidence(
    view: InfoState, viewer: int, slots: Slots, model: int, evidence: Evidence
) -> None:
    """For the seat that holds `view.hand`, by the model at an address."""
    evidence.model, evidence.players, evidence.viewer = model, view.table.rules.players, viewer
    evidence.places = evidence.choices = 0
    copy(evidence.known, view.hand)
    clear(evidence.tells)
    for seat in range(view.table.rules.players):
        evidence.seat[seat].count = 0
        evidence.seat[seat].arrived = slots.first[seat] + view.start.held[seat]
    go_through(view, evidence, _note_play, _note_stuck)


@inline
def _weigh_play(evidence: Evidence, play: _Play, hand: Tiles, out: Likelihood) -> None:
    moves = 0
    for index in range(play.first, play.end):
        place = evidence.place[index]
        moves += popcount(hand.suit[place.end] & place.halves)
    if moves < 2:
        return
    model, odds, greed = model_at(evidence.model), 0.0, 0.0
    for index in range(play.first, play.end):
        place = evidence.place[index]
        held = hand.suit[place.end] & place.halves & WHOLE_SUIT
        while held:
            half, held = lowest_bit(held), without_lowest(held)
            choice = evidence.choice[place.first + popcount(place.halves & (1 << half) - 1)]
            odds += appeal_odds(model, choice.appeal, hand, make_move(0, place.end, half))
            greed += choice.greed
    by_lot = 1 / moves
    by_policy = appeal_odds(model, evidence.choice[play.chosen].appeal, hand, play.move) / odds
    out.kind[THOUGHTFUL] *= by_policy + _THOUGHTFUL_STRAYS * (by_lot - by_policy)
    out.kind[GRASPING] *= (1 - _GRASPING_STRAYS) / greed + _GRASPING_STRAYS * by_lot
    out.kind[CARELESS] *= by_lot


@routine
def policy_chance(evidence: Evidence, seat: int, index: int, hand: Tiles) -> float:
    """What one of a seat's plays counts for in its likelihood as a thoughtful player."""
    alone = new_likelihood()
    alone.kind[THOUGHTFUL] = alone.kind[GRASPING] = alone.kind[CARELESS] = 1
    _weigh_play(evidence, evidence.seat[seat].play[index], hand, alone)
    return alone.kind[THOUGHTFUL]


@inline
def hand_before(evidence: Evidence, sampler: Sampler, seat: int, index: int, hand: Tiles) -> None:
    """What a seat held as it made one of its plays, in the sampler's present world."""
    slots, plays = sampler.slots, evidence.seat[seat].play
    clear(hand)
    for slot in range(slots.first[seat], plays[index].arrived):
        add(hand, slots.tile[sampler.filling.tile[slot & BYTE]])
    for earlier in range(index):
        remove(hand, plays[earlier].move)


@routine
def weigh_seat(evidence: Evidence, sampler: Sampler, seat: int, out: Likelihood) -> None:
    """In the sampler's present world."""
    hand, slots, own = new_tiles(), sampler.slots, evidence.seat[seat]
    clear(hand)
    out.kind[THOUGHTFUL], out.kind[GRASPING] = PRIOR_THOUGHTFUL, _PRIOR_GRASPING
    out.kind[CARELESS], arrived = _PRIOR_CARELESS, int(slots.first[seat])
    for index in range(own.count):
        play = own.play[index]
        while arrived < play.arrived:
            add(hand, slots.tile[sampler.filling.tile[arrived & BYTE]])
            arrived += 1
        _weigh_play(evidence, play, hand, out)
        remove(hand, play.move)
    out.total = out.kind[THOUGHTFUL] + out.kind[GRASPING] + out.kind[CARELESS]
