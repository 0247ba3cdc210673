"""Sampling the hidden tiles to fit the history.

A shuffle is mended into a possible world, which can come out as any possible world. Random swaps
that keep it possible then even the chances out, towards every deal and draw being equally likely.
"""

from typing import Annotated

from dominosim._engine.records import Hidden, InfoState, new_tiles
from dominosim._engine.rng import Rng, below, random_bits, scaled
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._engine.tiles import add
from dominosim._engine.train.chain import longest_chain
from dominosim._inference.belief import BONEYARD, Slots, find_slots
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import U8
from dominosim._jit.intrinsics import clear, copy, on_stack
from dominosim._jit.records import Record

# Swaps alone cannot always get from one possible world to another, so start afresh now and then.
_SWEEPS_PER_START = 32
_SETTLING_SWEEPS = 8
# Finding longest chains is slow, so a sampler may turn down only so many worlds in all.
_MOST_REFUSALS = 2000
_EMPTY = 255


class Filling(Record):
    tile: Annotated[list[U8], MAX_TILES]  # for each slot, an index into `Slots.tile`


class Sampler(Record):
    slots: Slots
    filling: Filling
    samples: int
    sweeps: int
    refusals: int


class _Marks(Record):
    slot: Annotated[list[U8], MAX_TILES]


new_sampler = on_stack(Sampler)
new_filling = on_stack(Filling)
_new_marks = on_stack(_Marks)


@routine
def _make_room(slots: Slots, filling: Filling, tile: int, tried: _Marks, start: int) -> bool:
    """Put a tile in a slot, moving others on as needed: one augmenting path of a matching."""
    allowed = slots.allowed[tile].slot
    for slot in range(slots.count):
        if allowed[slot] and filling.tile[slot] == _EMPTY:
            filling.tile[slot] = tile
            return True
    for step in range(slots.count):
        slot = step + start - slots.count * (step + start >= slots.count)
        if allowed[slot] and not tried.slot[slot]:
            tried.slot[slot] = 1
            if _make_room(slots, filling, filling.tile[slot], tried, start):
                filling.tile[slot] = tile
                return True
    return False


@routine
def can_fill(slots: Slots) -> bool:
    """Whether any world is possible."""
    filling, tried = new_filling(), _new_marks()
    for slot in range(slots.count):
        filling.tile[slot] = _EMPTY
    for tile in range(slots.count):
        clear(tried)
        if not _make_room(slots, filling, tile, tried, 0):
            return False
    return True


@routine
def _start_afresh(slots: Slots, filling: Filling, rng: Rng) -> None:
    shuffled, tried = new_filling(), _new_marks()
    for slot in range(slots.count):
        other = below(rng, slot + 1)
        shuffled.tile[slot] = shuffled.tile[other]
        shuffled.tile[other] = slot
    for slot in range(slots.count):
        fits = slots.allowed[shuffled.tile[slot]].slot[slot]
        filling.tile[slot] = shuffled.tile[slot] if fits else _EMPTY
    for slot in range(slots.count):
        if not slots.allowed[shuffled.tile[slot]].slot[slot]:
            clear(tried)
            # The real world is one matching, so there is always a way.
            _make_room(slots, filling, shuffled.tile[slot], tried, below(rng, slots.count))


@inline
def _try_swap(slots: Slots, filling: Filling, slot: int, other: int, bits: int) -> None:
    """By Metropolis's rule, which takes every possible swap unless the slots have been weighted."""
    slot, other = slot & 255, other & 255
    here, there = filling.tile[slot], filling.tile[other]
    before = slots.allowed[here].slot[slot] * slots.allowed[there].slot[other]
    after = slots.allowed[here].slot[other] * slots.allowed[there].slot[slot]
    change = (here ^ there) * (256 * after > (bits & 255) * before)
    filling.tile[slot], filling.tile[other] = here ^ change, there ^ change


@routine
def _sweep(slots: Slots, filling: Filling, rng: Rng) -> None:
    # First within each hand, which reconsiders the slots that its played tiles came from.
    for slot in range(slots.first[BONEYARD]):
        first, bits = slots.first[slots.owner[slot]], random_bits(rng)
        _try_swap(slots, filling, slot, first + scaled(bits, slot + 1 - first), bits)
    # Then among the unseen tiles. With nothing ruled out, this is a perfect shuffle.
    unseen, count = _new_marks(), 0
    for slot in range(slots.count):
        unseen.slot[count & 255] = slot
        count += filling.tile[slot] >= slots.played
    for index in range(1, count):
        bits = random_bits(rng)
        _try_swap(slots, filling, unseen.slot[index], unseen.slot[scaled(bits, index + 1)], bits)


@routine
def hands_are_known(slots: Slots, filling: Filling) -> bool:
    """Whether every possible world has the same hands as this one."""
    other, tried = new_filling(), _new_marks()
    for home in range(slots.first[BONEYARD]):
        tile = filling.tile[home]
        clear(tried)
        for slot in range(slots.count if tile >= slots.played else 0):
            away = slots.owner[slot] != slots.owner[home]
            if away and slots.allowed[tile].slot[slot] and not tried.slot[slot]:
                copy(other, filling)
                other.tile[home], tried.slot[slot] = _EMPTY, 1
                if _make_room(slots, other, filling.tile[slot], tried, 0):
                    return False
    return True


@inline
def start_sampler(view: InfoState, sampler: Sampler) -> None:
    find_slots(view, view.table.turn, sampler.slots)
    sampler.samples = sampler.sweeps = sampler.refusals = 0


@inline
def _chains_were_longest(slots: Slots, filling: Filling) -> bool:
    for seat in range(MAX_PLAYERS):
        chain, hand = slots.longest[seat], new_tiles()
        if chain.length:
            clear(hand)
            for slot in range(slots.first[seat], chain.end):
                add(hand, slots.tile[filling.tile[slot]])
            if longest_chain(hand, slots.engine, chain.length) > chain.length:
                return False
    return True


@inline
def any_filling(sampler: Sampler, rng: Rng) -> None:
    """Some world that the slots allow, at less cost than a fair sample."""
    _start_afresh(sampler.slots, sampler.filling, rng)


@routine
def next_filling(sampler: Sampler, rng: Rng) -> None:
    slots = sampler.slots
    sampler.samples += 1
    # Only `opening=longest` can turn a world down, since no slot can say what that rule proves.
    while True:
        if sampler.sweeps == 0 or (slots.constrained and sampler.sweeps % _SWEEPS_PER_START == 0):
            _start_afresh(slots, sampler.filling, rng)
            for _ in range(_SETTLING_SWEEPS * slots.constrained):
                _sweep(slots, sampler.filling, rng)
        sampler.sweeps += 1
        _sweep(slots, sampler.filling, rng)
        if sampler.refusals == _MOST_REFUSALS or _chains_were_longest(slots, sampler.filling):
            return
        sampler.refusals += 1


@routine
def fill_hidden(view: InfoState, slots: Slots, filling: Filling, hidden: Hidden) -> None:
    for seat in range(MAX_PLAYERS):
        clear(hidden.hands[seat])
    copy(hidden.hands[view.table.turn], view.hand)
    boneyard = slots.first[BONEYARD]
    for slot in range(boneyard):
        if filling.tile[slot] >= slots.played:
            add(hidden.hands[slots.owner[slot]], slots.tile[filling.tile[slot]])
    for slot in range(boneyard, slots.count):
        hidden.pile[slot - boneyard] = slots.tile[filling.tile[slot]]
