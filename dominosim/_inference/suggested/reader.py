"""Sampling the hidden tiles by how well they explain the plays that were chosen.

It is the even sampler's chain of swaps, with Metropolis's rule: a swap is taken with the ratio of
the likelihoods after and before it. Only the two seats that it touches are weighed again.
"""

from typing import Annotated

from dominosim._engine.records import InfoState
from dominosim._engine.rng import Rng, uniform
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._inference.proved.sampler import (
    Filling,
    Sampler,
    accepts,
    can_swap,
    next_filling,
    sweep,
)
from dominosim._inference.proved.slots import BONEYARD
from dominosim._inference.suggested.likelihood import (
    GRASPING,
    THOUGHTFUL,
    Evidence,
    Likelihood,
    gather_evidence,
    new_likelihood,
    weigh_seat,
)
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE
from dominosim._jit.intrinsics import copy
from dominosim._jit.records import Record

NO_MODEL = 0
_SWEEPS_PER_START = 64
_SETTLING_SWEEPS = 4


class Reader(Record):
    sampler: Sampler  # its filling is the latest world
    sweeps: int
    seat: Annotated[list[Likelihood], MAX_PLAYERS]
    evidence: Evidence


@routine
def start_reading(view: InfoState, viewer: int, model: int, reader: Reader) -> None:
    """Call once the sampler has its slots. With NO_MODEL, every possible world counts alike."""
    reader.sweeps = reader.evidence.places = 0
    if model != NO_MODEL:
        gather_evidence(view, viewer, reader.sampler.slots, model, reader.evidence)


@inline
def _plays_seen(reader: Reader, slot: int) -> int:
    """How many plays a slot's owner has made since the slot was filled."""
    owner, seen = reader.sampler.slots.owner[slot], 0
    if owner != BONEYARD:
        own = reader.evidence.seat[owner]
        seen = own.count
        while seen and own.play[own.count - seen].arrived <= slot:
            seen -= 1
    return seen


@inline
def _swap(filling: Filling, slot: int, other: int) -> None:
    filling.tile[slot], filling.tile[other] = filling.tile[other], filling.tile[slot]


@routine
def _try_swap(reader: Reader, slot: int, other: int, rng: Rng) -> None:
    sampler, slot, other = reader.sampler, slot & BYTE, other & BYTE
    if not can_swap(sampler, slot, other):
        return
    _swap(sampler.filling, slot, other)
    one, two = sampler.slots.owner[slot], sampler.slots.owner[other]
    seen, other_seen = _plays_seen(reader, slot), _plays_seen(reader, other)
    if one == two and seen == other_seen:
        return
    changes_one, changes_two = seen > 0, other_seen > 0 and (two != one or seen == 0)
    first, second, gain = new_likelihood(), new_likelihood(), 1.0
    if changes_one:
        weigh_seat(reader.evidence, sampler, one, first)
        gain *= first.total / reader.seat[one].total
    if changes_two:
        weigh_seat(reader.evidence, sampler, two, second)
        gain *= second.total / reader.seat[two].total
    if gain < 1 and uniform(rng) >= gain:
        _swap(sampler.filling, slot, other)
        return
    if changes_one:
        copy(reader.seat[one], first)
    if changes_two:
        copy(reader.seat[two], second)


@routine
def _sweep(reader: Reader, rng: Rng, backwards: bool) -> None:
    sweep(reader.sampler, rng, _try_swap, reader, backwards)


@routine
def next_world(reader: Reader, rng: Rng, backwards: bool) -> None:
    """Leave a world in the sampler's filling. Those in a row are alike, but each is fair."""
    sampler = reader.sampler
    if not reader.evidence.places:
        next_filling(sampler, rng)
        return
    while True:
        # Swaps alone cannot always get from one possible world to another.
        if reader.sweeps % _SWEEPS_PER_START == 0:
            sampler.sweeps = 0
            next_filling(sampler, rng)
            for seat in range(reader.evidence.players):
                weigh_seat(reader.evidence, sampler, seat, reader.seat[seat])
            for _ in range(_SETTLING_SWEEPS):
                _sweep(reader, rng, False)
        reader.sweeps += 1
        _sweep(reader, rng, backwards)
        if accepts(sampler):
            return


@inline
def draw_kind(reader: Reader, seat: int, rng: Rng) -> int:
    """What kind of player a seat is, by its chances in the latest world."""
    if not reader.evidence.places:
        return THOUGHTFUL
    own = reader.seat[seat]
    lot = uniform(rng) * own.total
    return (lot >= own.kind[THOUGHTFUL]) + (lot >= own.kind[THOUGHTFUL] + own.kind[GRASPING])
