"""A network of two hidden layers, whose few active inputs each add a row to the first.

It plays in whole numbers. Each of the constants named `..._ONE` is what 1.0 is stored as.
"""

from typing import Annotated

from dominosim._engine.records import Tiles
from dominosim._inference.suggested.guesses import Guesses
from dominosim._inference.suggested.model import Model
from dominosim._jit.decorators import inline
from dominosim._jit.fields import I16, I32, U16
from dominosim._jit.intrinsics import at_address, lowest_bit, on_stack, without_lowest
from dominosim._jit.records import Record
from dominosim._jit.shorts import (
    add_pair,
    add_scaled,
    dot,
    live_pairs,
    load_longs,
    load_shorts,
    positive_part,
    shifted,
    store_whole,
)

FAMILY_INPUTS = "dominosim._network.{}"  # each family's module

WIDE, NARROW = 128, 32
MAX_ROWS = 1 << 13
MAX_INPUTS = 1 << 10
TRAITS = 48
KNOTS = 21  # chances from 0 to 1, evenly spaced

FIRST_ONE, STRENGTH_ONE, SECOND_ONE, OUTPUT_ONE = 1 << 13, 1 << 12, 1 << 11, 1 << 12
WIDE_ONE = FIRST_ONE * STRENGTH_ONE >> 16
_NARROWING = 10  # bits
NARROW_ONE = WIDE_ONE * SECOND_ONE >> _NARROWING
STRONGEST = 7.99


class Wide(Record):
    unit: Annotated[list[I16], WIDE]


class Narrow(Record):
    unit: Annotated[list[I32], NARROW]


class _Pairs(Record):
    """For each narrow unit, its weights from two neighbouring wide ones."""

    weight: Annotated[list[I16], 2 * NARROW]


class Layers(Record):
    """Only as many of the first layer's rows exist as the rules need."""

    model: Model
    second: Annotated[list[_Pairs], WIDE // 2]
    second_bias: Narrow
    output: Narrow
    output_bias: Narrow  # the first of these
    first: Annotated[list[Wide], MAX_ROWS]


class Activity(Record):
    wide: Wide
    narrow: Narrow


class Scales(Record):
    """What the rules make of points and pips, so that one network can serve many."""

    spread: float  # the standard deviation of one round's margin between two sides
    pace: float  # what a side scores in a round, on average
    pips: float  # in a typical hand
    pip_worth: float  # in spreads, or 0 where pips earn no points
    steepness: float  # the log odds for a lead of one standard deviation
    pooled: bool  # the odds against each rival add up. Otherwise only the best one's count
    by_tile: bool  # the network has rows for each tile of this set
    reads: bool  # it takes guesses from the plays that were chosen


class Network(Record):
    """A network, fitted out for some rules."""

    weights: int  # the address of its `Layers`, and so of its `Model`
    scales: Scales
    rules: Wide  # the first layer's sums of the inputs that describe those
    corrected: bool
    correction: Annotated[list[float], KNOTS]  # what to add to a chance at each knot


class Survey(Record):
    """What a seat makes of the hands before it moves. All its moves are judged by the same."""

    seat: int
    hand: Tiles
    scales: Scales
    guesses: Guesses


class _Input(Record):
    row: U16
    strength: I16


class Inputs(Record):
    count: int
    input: Annotated[list[_Input], MAX_INPUTS]


weights_at, new_inputs = at_address(Layers), on_stack(Inputs)


@inline
def feed(inputs: Inputs, row: int, strength: float) -> None:
    entry = inputs.input[inputs.count & MAX_INPUTS - 1]
    whole = int(min(max(strength, -STRONGEST), STRONGEST) * STRENGTH_ONE)
    entry.row, entry.strength = row, whole
    inputs.count += whole != 0


@inline
def feed_between(inputs: Inputs, row: int, rows: int, position: float) -> None:
    """Share a strength of 1 between the two of some rows that are nearest a position in (-1, 1)."""
    along = (position + 1) * (rows - 1) / 2
    lower = min(int(along), rows - 2)
    feed(inputs, row + lower, lower + 1 - along)
    feed(inputs, row + lower + 1, along - lower)


@inline
def knot_below(chance: float) -> tuple[int, float]:
    """With the share of the way to the next one. The chance is less than 1."""
    along = chance * (KNOTS - 1)
    return int(along), along - int(along)


@inline
def squashed(amount: float, scale: float) -> float:
    """Into (-1, 1), with `scale` going to a half."""
    return amount / (abs(amount) + scale)


@inline
def add_inputs(weights: Layers, inputs: Inputs, start: int, before: Wide, after: Wide) -> None:
    """Add the inputs from `start` on to the first layer's sums."""
    sums = load_shorts(before)
    for index in range(start, min(inputs.count, MAX_INPUTS)):
        entry = inputs.input[index & MAX_INPUTS - 1]
        sums = add_scaled(sums, weights.first[entry.row], entry.strength)
    store_whole(after, sums)


@inline
def output_of(weights: Layers, activity: Activity) -> float:
    """From the first layer's sums, which are in `activity.wide`."""
    wide = activity.wide
    store_whole(wide, positive_part(load_shorts(wide)))
    sums, live = load_longs(weights.second_bias), live_pairs(wide)
    while live:
        pair, live = lowest_bit(live), without_lowest(live)
        sums = add_pair(sums, weights.second[pair & WIDE // 2 - 1], wide, pair)
    narrow = positive_part(shifted(sums, _NARROWING))
    store_whole(activity.narrow, narrow)
    return (dot(narrow, weights.output) + weights.output_bias.unit[0]) / (NARROW_ONE * OUTPUT_ONE)
