"""What a player would say of a hand."""

from typing import Any

import numpy as np
import pyarrow as pa

from dominosim._base.pieces import UNUSED
from dominosim._engine.chain import longest_chain
from dominosim._engine.records import Table, Tiles
from dominosim._engine.rules import SUITS
from dominosim._engine.tiles import pips_in, up_to
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.fields import I32, U8
from dominosim._jit.intrinsics import copy, highest_bit, popcount
from dominosim._jit.records import Record

_MOST_TILES_TO_CHAIN = 24  # the search for a longest chain is exponential
_ZERO, _DASH, _SPACE = b"0- "
_MOST_LETTERS = len("15-15 ")


class Holding(Record):
    hand: Tiles
    tiles: I32
    doubles: I32
    pips: I32
    suits: I32
    longest_suit: I32
    longest_chain: I32


@routine
def describe_hand(table: Table, hand: Tiles, out: Holding) -> None:
    """Fill in all but the chain."""
    copy(out.hand, hand)
    halves = doubles = suits = longest = 0
    for number in range(table.rules.highest + 1):
        length = popcount(hand.suit[number])
        halves, doubles = halves + length, doubles + (hand.suit[number] >> number & 1)
        suits, longest = suits + (length > 0), max(longest, length)
    out.tiles, out.doubles, out.pips = (halves + doubles) // 2, doubles, pips_in(table, hand)
    out.suits, out.longest_suit = suits, longest


@inline
def chain_from(hand: Tiles, tiles: int, number: int) -> int:
    return longest_chain(hand, number, 0) if tiles <= _MOST_TILES_TO_CHAIN else UNUSED


@inline
def _write_number(letters: list[U8], at: int, number: int, then: int) -> int:
    if number >= 10:
        letters[at] = _ZERO + number // 10
        at += 1
    letters[at], letters[at + 1] = _ZERO + number % 10, then
    return at + 2


@kernel
def _spell(holdings: list[Holding], ends: list[int], letters: list[U8]) -> None:
    at = 0
    for row in range(len(holdings)):
        for high in range(SUITS - 1, -1, -1):
            lows = holdings[row].hand.suit[high] & up_to(high)
            while lows:
                at = _write_number(letters, at, high, _DASH)
                at = _write_number(letters, at, highest_bit(lows), _SPACE)
                lows ^= 1 << highest_bit(lows)
        at -= holdings[row].tiles > 0  # the last space
        ends[row] = at


def hand_columns(holdings: Any, trains: bool) -> dict[str, Any]:
    """`hand` is text, such as "6-4 5-5 1-0"."""
    offsets: Any = np.zeros(len(holdings) + 1, np.int64)
    letters: Any = np.empty(_MOST_LETTERS * int(holdings["tiles"].sum()), np.uint8)
    _spell(holdings, offsets[1:], letters)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(letters[: offsets[-1]].copy())]
    names = ("tiles", "doubles", "pips", "suits", "longest_suit", *["longest_chain"] * trains)
    hands = pa.Array.from_buffers(pa.large_string(), len(holdings), buffers)
    return {"hand": hands} | {name: holdings[name] for name in names}
