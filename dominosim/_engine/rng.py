"""SplitMix64 random streams, in signed arithmetic so that no unsigned type leaks out."""

from dominosim._jit.decorators import inline, shared
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.lanes import (
    EachWord,
    Lanes,
    Words,
    narrow,
    shift_right,
    widen,
    wrapping_add,
    wrapping_multiply,
)
from dominosim._jit.records import Record

_STEP = 0x9E3779B97F4A7C15 - 2**64
_FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_MULTIPLIER = 0x94D049BB133111EB - 2**64
_LANE_MASK = 0xFFFF


class Rng(Record):
    state: int


new_rng = on_stack(Rng)


@shared
def _mix(word: EachWord) -> EachWord:
    word = wrapping_multiply(word ^ shift_right(word, 30), _FIRST_MULTIPLIER)
    word = wrapping_multiply(word ^ shift_right(word, 27), _SECOND_MULTIPLIER)
    return word ^ shift_right(word, 31)


@shared
def subkey(key: EachWord, index: EachWord) -> EachWord:
    """The key of one of many unrelated streams under `key`."""
    return _mix(key ^ _mix(wrapping_add(index, _STEP)))


@inline
def random_bits(rng: Rng) -> int:
    rng.state = wrapping_add(rng.state, _STEP)
    return _mix(rng.state)


@shared
def scaled(bits: EachWord, bound: EachWord) -> EachWord:
    """A number below `bound`, which leaves the low 24 of the random bits unused."""
    return shift_right(shift_right(bits, 24) * bound, 40)


@inline
def below(rng: Rng, bound: int) -> int:
    """A random whole number from 0 to `bound` - 1, for a bound of up to a million."""
    return scaled(random_bits(rng), bound)


@inline
def uniform(rng: Rng) -> float:
    """A random number from 0 up to, but not including, 1."""
    return shift_right(random_bits(rng), 11) * 2.0**-53


@inline
def below_in_lanes(state: Words, bound: Lanes, drawing: Lanes) -> tuple[Words, Lanes]:
    """`below` for a stream in each lane. Return the streams, moved on in the mask `drawing`."""
    state = wrapping_add(state, widen(drawing) & _STEP)
    return state, narrow(scaled(_mix(state), widen(bound) & _LANE_MASK))
