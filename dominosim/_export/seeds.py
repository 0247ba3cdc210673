"""`stream_key` without Python: SHA-256 of a text short enough for one block."""

import math
from typing import Annotated

import numpy as np

from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import clear, on_stack
from dominosim._jit.records import Record

DEALS, AGENTS, ADVICE, BELIEFS = range(4)
_PURPOSES = np.array([b"deals", b"agents", b"advice", b"beliefs"], "S8").view(np.uint8)

_WORD = 0xFFFFFFFF
_PRIMES = [n for n in range(2, 312) if all(n % factor for factor in range(2, n))]
# The standard's constants are the first 32 bits of the fractions of the primes' roots.
_START = np.array([math.isqrt(prime << 64) & _WORD for prime in _PRIMES[:8]])
_ROUNDS = np.array([int(math.cbrt(prime) * 2**32) & _WORD for prime in _PRIMES])


class _Block(Record):
    length: int  # in bytes
    word: Annotated[list[int], 64]


_new_block = on_stack(_Block)


@inline
def _write(block: _Block, byte: int) -> None:
    block.word[block.length >> 2] |= byte << 24 - 8 * (block.length & 3)
    block.length += 1


@routine
def _write_number(block: _Block, number: int) -> None:
    _write(block, ord(" "))
    unit = 1
    while number // unit >= 10:
        unit *= 10
    while unit:
        _write(block, ord("0") + number // unit % 10)
        unit //= 10


@inline
def _turned(word: int, bits: int) -> int:
    return (word >> bits | word << 32 - bits) & _WORD


@inline
def _first_words(block: _Block) -> tuple[int, int]:
    word = block.word
    for at in range(16, 64):
        early, late = word[at - 15], word[at - 2]
        mixed = _turned(early, 7) ^ _turned(early, 18) ^ early >> 3
        mixed += _turned(late, 17) ^ _turned(late, 19) ^ late >> 10
        word[at] = word[at - 16] + word[at - 7] + mixed & _WORD
    a, b, c, d = _START[0], _START[1], _START[2], _START[3]
    e, f, g, h = _START[4], _START[5], _START[6], _START[7]
    for at in range(64):
        first = h + (_turned(e, 6) ^ _turned(e, 11) ^ _turned(e, 25)) + (e & f ^ ~e & g)
        first += _ROUNDS[at] + word[at]
        second = (_turned(a, 2) ^ _turned(a, 13) ^ _turned(a, 22)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = first + second & _WORD, a, b, c, d + first & _WORD, e, f, g
    return a + _START[0] & _WORD, b + _START[1] & _WORD


@routine
def key_for(seed: int, purpose: int, round: int, events: int) -> int:
    """The last two count only for ADVICE and BELIEFS. None of the numbers is negative."""
    block, key = _new_block(), 0
    clear(block)
    for at in range(8 * purpose, 8 * purpose + 8):
        if _PURPOSES[at]:
            _write(block, _PURPOSES[at])
    if purpose >= ADVICE:
        _write_number(block, round)
        _write_number(block, events)
    _write_number(block, seed)
    block.word[15] = 8 * block.length
    _write(block, 0x80)
    first, second = _first_words(block)
    for at in range(4):  # the digest's first eight bytes, lowest first
        key |= (first >> 24 - 8 * at & 0xFF) << 8 * at | (
            second >> 24 - 8 * at & 0xFF
        ) << 32 + 8 * at
    return key
