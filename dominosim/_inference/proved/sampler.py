"""Sampling the hidden tiles to fit the history.

A shuffle is mended into a possible world, which can come out as any possible world. Random swaps
that keep it possible then even the chances out, towards every deal and draw being equally likely.
"""

from collections.abc import Callable
from typing import Annotated

from dominosim._engine.chain import longest_chain
from dominosim._engine.records import Hidden, InfoState, new_tiles
from dominosim._engine.rng import Rng, below
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._engine.tiles import add
from dominosim._engine.turn import Observer
from dominosim._inference.proved.slots import BONEYARD, OVER, Slots, find_slots
from dominosim._inference.unseen import TILE_INDEX
from dominosim._jit.decorators import inline, routine, template
from dominosim._jit.fields import BYTE, I32, U8
from dominosim._jit.intrinsics import clear, copy, on_stack
from dominosim._jit.records import Record

# Swaps alone cannot always get from one possible world to another, so start afresh now and then.
_SWEEPS_PER_START = 32
_SETTLING_SWEEPS = 8
# Finding longest chains is slow, so a sampler may turn down only so many worlds in all.
_MOST_REFUSALS = 2000
_MOST_MENDING_SWEEPS = 200  # a history that was only told may allow no such world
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
def can_swap(sampler: Sampler, slot: int, other: int) -> bool:
    allowed, tile = sampler.slots.allowed, sampler.filling.tile
    slot, other = slot & BYTE, other & BYTE
    return allowed[tile[slot]].slot[other] & allowed[tile[other]].slot[slot] != 0


@inline
def _swap_if_possible(sampler: Sampler, slot: int, other: int, rng: Rng) -> None:
    tile = sampler.filling.tile
    here, there = tile[slot & BYTE], tile[other & BYTE]
    change = (here ^ there) * can_swap(sampler, slot, other)  # a branch would be unpredictable
    tile[slot & BYTE], tile[other & BYTE] = here ^ change, there ^ change


@template
def sweep(
    sampler: Sampler,
    rng: Rng,
    try_swap: Callable[[Observer, int, int, Rng], None],
    chain: Observer,
    backwards: bool,
) -> None:
    """Offer each slot a swap with one before it; or make the same offers in the reverse order."""
    slots, unseen = sampler.slots, _new_marks()
    for stage in range(2):
        if stage == backwards:
            # Within each hand, which reconsiders the slots that its played tiles came from.
            for step in range(slots.first[BONEYARD]):
                slot = slots.first[BONEYARD] - 1 - step if backwards else step
                first = slots.first[slots.owner[slot]]
                try_swap(chain, slot, first + below(rng, slot + 1 - first), rng)
        else:
            # Among the unseen tiles. With nothing ruled out, this is a perfect shuffle.
            count = 0
            for slot in range(slots.count):
                unseen.slot[count & BYTE] = slot
                count += sampler.filling.tile[slot] >= slots.played
            for step in range(1, count):
                index = count - step if backwards else step
                try_swap(chain, unseen.slot[index], unseen.slot[below(rng, index + 1)], rng)


@routine
def _sweep_evenly(sampler: Sampler, rng: Rng) -> None:
    sweep(sampler, rng, _swap_if_possible, sampler, False)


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


@routine
def _tiles_missed(slots: Slots, filling: Filling, seat: int) -> int:
    """How much longer a chain that had to be a longest one could have been, in this world."""
    if seat == BONEYARD or not slots.longest[seat].length:
        return 0
    chain, dealt, left = slots.longest[seat], new_tiles(), new_tiles()
    clear(dealt)
    clear(left)
    for slot in range(slots.first[seat], chain.end):
        add(dealt, slots.tile[filling.tile[slot]])
        if filling.tile[slot] >= slots.played:
            add(left, slots.tile[filling.tile[slot]])
    length = chain.length + (0 if chain.tip == OVER else longest_chain(left, chain.tip, 0))
    return longest_chain(dealt, slots.engine, length) - length


@inline
def _chains_were_longest(slots: Slots, filling: Filling) -> bool:
    for seat in range(MAX_PLAYERS if slots.has_longest else 0):
        if slots.longest[seat].length and _tiles_missed(slots, filling, seat):
            return False
    return True


@routine
def _swap_unless_longer(sampler: Sampler, slot: int, other: int, rng: Rng) -> None:
    slots, filling = sampler.slots, sampler.filling
    one, two = slots.owner[slot], slots.owner[other]
    if can_swap(sampler, slot, other):
        missed = _tiles_missed(slots, filling, one) + _tiles_missed(slots, filling, two)
        _swap_if_possible(sampler, slot, other, rng)
        if _tiles_missed(slots, filling, one) + _tiles_missed(slots, filling, two) > missed:
            _swap_if_possible(sampler, slot, other, rng)


@routine
def mend_chains(sampler: Sampler, rng: Rng) -> None:
    """Where worlds in which the chains were longest are too rare to draw, walk to one.

    The same swaps then keep to such worlds, and even out their chances.
    """
    if _chains_were_longest(sampler.slots, sampler.filling):
        return
    settled = 0
    for _ in range(_MOST_MENDING_SWEEPS):
        sweep(sampler, rng, _swap_unless_longer, sampler, False)
        settled += _chains_were_longest(sampler.slots, sampler.filling)
        if settled > _SETTLING_SWEEPS:
            return


@inline
def accepts(sampler: Sampler) -> bool:
    """Only `opening=longest` can turn a world down, since no slot can say what that rule proves."""
    if sampler.refusals == _MOST_REFUSALS or _chains_were_longest(sampler.slots, sampler.filling):
        return True
    sampler.refusals += 1
    return False


@inline
def any_filling(sampler: Sampler, rng: Rng) -> None:
    """Some world that the slots allow, at less cost than a fair sample."""
    _start_afresh(sampler.slots, sampler.filling, rng)


@routine
def next_filling(sampler: Sampler, rng: Rng) -> None:
    slots = sampler.slots
    sampler.samples += 1
    while True:
        if sampler.sweeps == 0 or (slots.constrained and sampler.sweeps % _SWEEPS_PER_START == 0):
            _start_afresh(slots, sampler.filling, rng)
            for _ in range(_SETTLING_SWEEPS * slots.constrained):
                _sweep_evenly(sampler, rng)
        sampler.sweeps += 1
        _sweep_evenly(sampler, rng)
        if accepts(sampler):
            return


@inline
def reshuffle(sampler: Sampler, rng: Rng) -> bool:
    """After a first world, a quicker way to the next, where no unseen tile is ruled out anywhere.

    It leaves the played tiles in their slots, which is nothing to the hands.
    """
    slots, tile, unseen, count = sampler.slots, sampler.filling.tile, _new_marks(), 0
    if slots.constrained or slots.has_longest or not sampler.samples:
        return False
    for slot in range(slots.count):
        unseen.slot[count & BYTE] = slot
        count += tile[slot] >= slots.played
    for index in range(1, count):
        slot, other = unseen.slot[index], unseen.slot[below(rng, index + 1) & BYTE]
        tile[slot], tile[other] = tile[other], tile[slot]
    return True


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


class _Counts(Record):
    tile: Annotated[list[I32], MAX_TILES]  # in the order of `ALL_TILES`


class Holders(Record):
    worlds: int
    owner: Annotated[list[_Counts], BONEYARD + 1]


@inline
def count_holders(sampler: Sampler, holders: Holders) -> None:
    """Count the latest world's unseen tiles, each for its owner."""
    slots = sampler.slots
    for slot in range(slots.count):
        tile = sampler.filling.tile[slot]
        if tile >= slots.played:
            holders.owner[slots.owner[slot]].tile[TILE_INDEX[slots.tile[tile]]] += 1
