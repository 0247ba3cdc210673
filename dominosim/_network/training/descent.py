"""Gradients, and the steps that Adam takes down them.

Gradients are summed as whole numbers, so the order in which threads add to them does not matter.
"""

from typing import Annotated

from dominosim._inference.suggested.model import MODEL_ROWS
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.fields import F32, I32
from dominosim._jit.floats import (
    add_whole,
    as_floats,
    from_whole,
    load,
    merge_whole,
    multiply_add,
    square_root,
    store,
    total,
    where_positive,
)
from dominosim._jit.intrinsics import at_address, clear, on_stack
from dominosim._jit.records import Record
from dominosim._jit.shorts import load_longs, load_shorts
from dominosim._network.network import (
    MAX_INPUTS,
    MAX_ROWS,
    NARROW,
    NARROW_ONE,
    STRENGTH_ONE,
    WIDE,
    WIDE_ONE,
    Activity,
    Inputs,
)
from dominosim._network.weights import HEADS

WHOLE = 2.0**19  # what a gradient of 1 is stored as


class WideFloats(Record):
    unit: Annotated[list[F32], WIDE]


class NarrowFloats(Record):
    unit: Annotated[list[F32], NARROW]


class FloatLayers(Record):
    """The weights in training, as `weights.shapes` lists them. A gradient has the same form."""

    model: Annotated[list[I32], MODEL_ROWS]  # only the gradient's is read here
    second: Annotated[list[NarrowFloats], WIDE]
    second_bias: NarrowFloats
    output: NarrowFloats
    output_bias: NarrowFloats  # the sum of these
    heads: Annotated[list[NarrowFloats], HEADS]  # outputs that only training asks for
    first: Annotated[list[WideFloats], MAX_ROWS]


class Transposed(Record):
    """The second layer's weights, as the way back reads them."""

    second: Annotated[list[WideFloats], NARROW]


class Backward(Record):
    """One position on its way back through the network."""

    wide: WideFloats
    narrow: NarrowFloats
    blame: NarrowFloats  # how much each narrow unit should rise
    back: WideFloats  # and each wide one


class _Flat(Record):
    """`FloatLayers`, without its layers."""

    part: Annotated[list[NarrowFloats], MAX_ROWS * WIDE // NARROW]


class Adam(Record):
    parts: int  # of NARROW weights each
    # The addresses of the weights, and of running means: theirs, the gradient's and its square's.
    weights: int
    average: int
    mean: int
    square: int
    rate: float
    averaging: float  # the share of the average that the new weights make up


floats_at, new_backward, _flat_at = at_address(FloatLayers), on_stack(Backward), at_address(_Flat)

_MEAN_KEPT, _SQUARE_KEPT = 0.9, 0.999
_STEADYING = 0.01 * WHOLE  # keeps rows that are hardly ever used from leaping
_DECAY = 0.01


@inline
def _add_narrow(gradient: NarrowFloats, factor: float, row: NarrowFloats) -> None:
    store(gradient, add_whole(gradient, load(row) * factor))


@inline
def start_back(activity: Activity, way: Backward) -> None:
    store(way.wide, as_floats(load_shorts(activity.wide)) * (1 / WIDE_ONE))
    store(way.narrow, as_floats(load_longs(activity.narrow)) * (1 / NARROW_ONE))
    clear(way.blame)


@inline
def head_output(head: NarrowFloats, way: Backward) -> float:
    output: float = total(load(head) * way.narrow)
    return output


@inline
def pull(head: NarrowFloats, gradient: NarrowFloats, wanted: float, way: Backward) -> None:
    """Ask for an output to rise, by `wanted`."""
    _add_narrow(gradient, wanted * WHOLE, way.narrow)
    store(way.blame, multiply_add(head, wanted * WHOLE, way.blame))


@inline
def add_to_rows(inputs: Inputs, back: WideFloats, gradient: FloatLayers) -> None:
    scaled = load(back) * (1 / STRENGTH_ONE)
    for index in range(min(inputs.count, MAX_INPUTS)):
        entry = inputs.input[index]
        row = gradient.first[entry.row]
        store(row, add_whole(row, scaled * entry.strength))


@routine
def finish_back(
    weights: FloatLayers,
    transposed: Transposed,
    inputs: Inputs,
    wanted: float,
    way: Backward,
    gradient: FloatLayers,
) -> None:
    """Pull on the value by `wanted`, and take all the pulls back to the inputs."""
    pull(weights.output, gradient.output, wanted, way)
    store(gradient.output_bias, add_whole(gradient.output_bias, wanted * WHOLE / NARROW))
    blame = way.blame
    store(blame, where_positive(way.narrow, blame))
    _add_narrow(gradient.second_bias, 1.0, blame)
    for unit in range(WIDE):
        _add_narrow(gradient.second[unit], way.wide.unit[unit], blame)
    back = load(way.wide) * 0
    for unit in range(NARROW):
        back = multiply_add(blame.unit[unit], transposed.second[unit], back)
    store(way.back, where_positive(way.wide, back))
    add_to_rows(inputs, way.back, gradient)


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
