"""The learned evaluation: a small neural network for each family, over the same features.

From the position after a seat's play or pass, it predicts the margin by which the seat will
outscore the average opponent in the rest of the round, and its chance of winning the round.
To train the networks again, run `python experiments/train_networks.py`.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from dominosim._engine.intrinsics import on_stack
from dominosim._engine.jit import routine
from dominosim._engine.layout import F32, Record
from dominosim._engine.state import Table, Tiles

from .._knowledge.clues import Clues
from .line import describe_line, new_line_features
from .train import describe_train, new_train_features

WIDE, NARROW = 64, 16
CACHE_LINE = 64
FILES = tuple(Path(__file__).with_name(f"{family}_network.npy") for family in ("line", "train"))


class _Wide(Record):
    unit: Annotated[list[F32], WIDE]


class _Narrow(Record):
    unit: Annotated[list[F32], NARROW]


class Forecast(Record):
    margin: F32
    win: F32


_new_wide, _new_narrow, new_forecast = on_stack(_Wide), on_stack(_Narrow), on_stack(Forecast)


def _dense(rectified: bool) -> Callable[[int, Any, Any], int]:
    """Make a layer between two records of floats. It returns the address after its weights.

    These are a row of biases, then a row for each input. The sums are in a fixed order with no
    fused multiply, so every processor gets the same bits, and so plays the same moves.
    """

    def typing(_context: Any, address: Any, inputs: Any, outputs: Any) -> Any:
        count, width = inputs.size // 4, outputs.size // 4
        row, index = ir.VectorType(ir.FloatType(), width), ir.IntType(32)
        first_lane = ir.Constant(ir.VectorType(index, width), None)

        def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            rows = builder.inttoptr(args[0], row.as_pointer())
            values = builder.bitcast(args[1], ir.FloatType().as_pointer())
            # Two running sums halve the wait for each addition.
            sums = [builder.load(rows, align=4), row(None)]
            for k in range(count):
                value = builder.load(builder.gep(values, [index(k)]))
                lane = builder.insert_element(row(None), value, index(0))
                weights = builder.load(builder.gep(rows, [index(k + 1)]), align=4)
                product = builder.fmul(builder.shuffle_vector(lane, lane, first_lane), weights)
                sums[k % 2] = builder.fadd(sums[k % 2], product)
            total = builder.fadd(*sums)
            if rectified:
                total = builder.select(
                    builder.fcmp_ordered(">", total, row(None)), total, row(None)
                )
            builder.store(total, builder.bitcast(args[2], row.as_pointer()), align=4)
            return builder.add(args[0], ir.IntType(64)(4 * width * (count + 1)))

        return types.int64(types.int64, inputs, outputs), emit

    layer: Callable[[int, Any, Any], int] = intrinsic(typing)
    return layer


_hidden_layer, _output_layer = _dense(rectified=True), _dense(rectified=False)


@routine
def forecast(
    network: int, table: Table, clues: Clues, seat: int, hand: Tiles, out: Forecast
) -> None:
    """`network` is the address of the weights for the table's family."""
    wide, narrow = _new_wide(), _new_narrow()
    if table.rules.train:
        train_features = new_train_features()
        describe_train(table, clues, seat, hand, train_features)
        network = _hidden_layer(network, train_features, wide)
    else:
        line_features = new_line_features()
        describe_line(table, clues, seat, hand, line_features)
        network = _hidden_layer(network, line_features, wide)
    _output_layer(_hidden_layer(network, wide, narrow), narrow, out)


def aligned(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """A copy whose rows do not straddle cache lines."""
    memory = np.empty(len(weights) + CACHE_LINE, np.float32)
    start = -memory.ctypes.data % CACHE_LINE // memory.itemsize
    memory[start : start + len(weights)] = weights
    return memory[start : start + len(weights)]


@cache
def shipped_network(train: bool) -> NDArray[np.float32]:
    return aligned(np.load(FILES[train]))
