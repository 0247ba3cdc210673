"""Gradients, and the steps that Adam takes down them.

Gradients are summed as whole numbers, so the order in which threads add to them does not matter.
"""

from typing import Annotated

from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.floats import (
    add_whole,
    from_whole,
    load,
    merge_whole,
    multiply_add,
    square_root,
    store,
    where_positive,
)
from dominosim._jit.intrinsics import at_address, clear
from dominosim._jit.records import Record
from dominosim._network.network import (
    MAX_INPUTS,
    MAX_ROWS,
    NARROW,
    WIDE,
    Activity,
    Inputs,
    Layers,
    Narrow,
    Wide,
    new_narrow,
)

_WHOLE = 2.0**19  # what a gradient of 1 is stored as


class Transposed(Record):
    """The second layer's weights, as the way back reads them."""

    second: Annotated[list[Wide], NARROW]


class _Flat(Record):
    """`Layers`, without its layers."""

    part: Annotated[list[Narrow], MAX_ROWS * WIDE // NARROW]


class Adam(Record):
    parts: int  # of NARROW weights each
    # The addresses of the weights, and of running means: theirs, the gradient's and its square's.
    weights: int
    average: int
    mean: int
    square: int
    rate: float
    averaging: float  # the share of the average that the new weights make up


_flat_at = at_address(_Flat)
_MEAN_KEPT, _SQUARE_KEPT = 0.9, 0.999
_STEADYING = 0.01 * _WHOLE  # keeps rows that are hardly ever used from leaping
_DECAY = 0.01


@inline
def _add_narrow(gradient: Narrow, factor: float, row: Narrow) -> None:
    store(gradient, add_whole(gradient, load(row) * factor))


@routine
def add_gradient(
    weights: Layers,
    transposed: Transposed,
    inputs: Inputs,
    activity: Activity,
    wanted: float,
    gradient: Layers,
) -> None:
    """Add the way to change the weights so that the output rises, times `wanted`."""
    wide, narrow, blame = activity.wide, activity.narrow, new_narrow()
    wanted *= _WHOLE
    _add_narrow(gradient.output, wanted, narrow)
    store(gradient.output_bias, add_whole(gradient.output_bias, wanted / NARROW))
    store(blame, where_positive(narrow, load(weights.output) * wanted))
    _add_narrow(gradient.second_bias, 1.0, blame)
    for unit in range(WIDE):
        _add_narrow(gradient.second[unit], wide.unit[unit], blame)
    back = load(wide) * 0
    for unit in range(NARROW):
        back = multiply_add(blame.unit[unit], transposed.second[unit], back)
    back = where_positive(wide, back)
    for index in range(min(inputs.count, MAX_INPUTS)):
        entry = inputs.input[index]
        row = gradient.first[entry.row]
        store(row, add_whole(row, back * entry.strength))


@kernel
def take_step(adam: Adam, gradients: list[int]) -> None:
    """Follow the sum of the gradients at some addresses, and clear them."""
    weights, average = _flat_at(adam.weights), _flat_at(adam.average)
    means, squares = _flat_at(adam.mean), _flat_at(adam.square)
    for index in range(adam.parts):
        summed = _flat_at(gradients[0]).part[index]
        for thread in range(1, len(gradients)):
            other = _flat_at(gradients[thread]).part[index]
            store(summed, merge_whole(summed, other))
            clear(other)
        gradient = from_whole(summed)
        clear(summed)
        # The small terms keep these from fading into denormal numbers, which are very slow.
        mean = load(means.part[index]) * _MEAN_KEPT + gradient * (1 - _MEAN_KEPT) + 1e-12
        square = (
            load(squares.part[index]) * _SQUARE_KEPT
            + gradient * gradient * (1 - _SQUARE_KEPT)
            + 1e-12
        )
        weight = load(weights.part[index]) * (1 - _DECAY * adam.rate)
        weight = weight + mean * adam.rate / (square_root(square) + _STEADYING)
        store(means.part[index], mean)
        store(squares.part[index], square)
        store(weights.part[index], weight)
        store(
            average.part[index],
            multiply_add(weight - average.part[index], adam.averaging, average.part[index]),
        )
