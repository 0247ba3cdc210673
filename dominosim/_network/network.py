"""A network of two hidden layers, whose few active inputs each add a row to the first."""

from typing import Annotated

from dominosim._jit.decorators import inline
from dominosim._jit.fields import F32, U32
from dominosim._jit.floats import load, multiply_add, rectified, store, total
from dominosim._jit.intrinsics import at_address, on_stack
from dominosim._jit.records import Record

INPUTS = "dominosim._network.{}"  # each family's module
WIDE, NARROW = 128, 32
MAX_ROWS = 1 << 13
MAX_INPUTS = 1 << 10


class Wide(Record):
    unit: Annotated[list[F32], WIDE]


class Narrow(Record):
    unit: Annotated[list[F32], NARROW]


class Layers(Record):
    """Only as many of the first layer's rows exist as the rules need."""

    second: Annotated[list[Narrow], WIDE]
    second_bias: Narrow
    output: Narrow
    output_bias: Narrow  # the sum of these
    first: Annotated[list[Wide], MAX_ROWS]


class Activity(Record):
    wide: Wide
    narrow: Narrow


class Network(Record):
    weights: int  # their address
    spread: float  # the standard deviation of one round's margin between two sides
    pace: float  # what a side scores in a round, on average


class _Input(Record):
    row: U32
    strength: F32


class Inputs(Record):
    count: int
    input: Annotated[list[_Input], MAX_INPUTS]


weights_at = at_address(Layers)
new_narrow = on_stack(Narrow)


class RowCounter:
    """Numbers the rows of the first layer: each call takes so many, and gives the first."""

    def __init__(self, start: int = 0) -> None:
        self.count = start

    def __call__(self, count: int = 1) -> int:
        self.count += count
        return self.count - count


@inline
def feed(inputs: Inputs, row: int, strength: float) -> None:
    entry = inputs.input[inputs.count & MAX_INPUTS - 1]
    entry.row, entry.strength = row, strength
    inputs.count += 1


@inline
def add_inputs(weights: Layers, inputs: Inputs, start: int, before: Wide, after: Wide) -> None:
    """Add the inputs from `start` on to the first layer's sums."""
    sums = load(before)
    for index in range(start, min(inputs.count, MAX_INPUTS)):
        entry = inputs.input[index & MAX_INPUTS - 1]
        sums = multiply_add(entry.strength, weights.first[entry.row], sums)
    store(after, sums)


@inline
def output_of(weights: Layers, activity: Activity) -> float:
    """From the first layer's sums, which are in `activity.wide`."""
    wide, narrow = activity.wide, activity.narrow
    store(wide, rectified(wide))
    # Four running sums, so that no addition waits for the last.
    first = load(weights.second_bias)
    second = third = fourth = first * 0
    for unit in range(0, WIDE, 4):
        first = multiply_add(wide.unit[unit], weights.second[unit], first)
        second = multiply_add(wide.unit[unit + 1], weights.second[unit + 1], second)
        third = multiply_add(wide.unit[unit + 2], weights.second[unit + 2], third)
        fourth = multiply_add(wide.unit[unit + 3], weights.second[unit + 3], fourth)
    store(narrow, rectified((first + second) + (third + fourth)))
    output: float = total(multiply_add(narrow, weights.output, weights.output_bias))
    return output
