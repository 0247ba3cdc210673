"""The layers of the learned evaluation, as vector instructions."""

from collections.abc import Callable
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from dominosim._jit.fields import F32
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record

WIDE, NARROW = 64, 16


class FirstLayer(Record):
    unit: Annotated[list[F32], WIDE]


class SecondLayer(Record):
    unit: Annotated[list[F32], NARROW]


class Forecast(Record):
    margin: F32
    win: F32


new_wide, new_narrow, new_forecast = on_stack(FirstLayer), on_stack(SecondLayer), on_stack(Forecast)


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


hidden_layer, output_layer = _dense(rectified=True), _dense(rectified=False)
