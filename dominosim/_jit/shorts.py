"""Rows of 16-bit and 32-bit whole numbers for kernels, held in vector registers.

The operations are plain LLVM, shaped so that AVX2, NEON and WebAssembly each have an instruction
for them. Whole numbers give the same bits on all of those.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

_LONG = ir.IntType(32)


class _Whole(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int, width: int) -> None:
        self.vector = ir.VectorType(ir.IntType(bits), width)
        super().__init__(f"whole{bits}x{width}")


@register_model(_Whole)
class _WholeModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Whole) -> None:
        super().__init__(manager, kind, kind.vector)


def _shorts(record: Any) -> _Whole:
    return _Whole(16, record.size // 2)


def _longs(record: Any) -> _Whole:
    return _Whole(32, record.size // 4)


def _read(builder: Any, pointer: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(pointer, vector.as_pointer()), align=2)


def _pick(builder: Any, row: Any, indices: Any) -> Any:
    return builder.shuffle_vector(row, row, ir.VectorType(_LONG, len(indices))([*indices]))


def _spread(builder: Any, number: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), builder.trunc(number, vector.element), _LONG(0))
    return _pick(builder, first, [0] * vector.count)


def _products(builder: Any, one: Any, other: Any) -> Any:
    wider = ir.VectorType(_LONG, one.type.count)
    return builder.mul(builder.sext(one, wider), builder.sext(other, wider), flags=["nsw"])


def _emitting(signature: Any, emit: Callable[..., Any]) -> Any:
    return signature, lambda _context, builder, _signature, args: emit(builder, *args)


def _load_shorts(_context: Any, record: Any) -> Any:
    row = _shorts(record)
    return _emitting(row(record), lambda builder, pointer: _read(builder, pointer, row.vector))


def _load_longs(_context: Any, record: Any) -> Any:
    row = _longs(record)
    return _emitting(row(record), lambda builder, pointer: _read(builder, pointer, row.vector))


def _store_whole(_context: Any, record: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        builder.store(args[1], builder.bitcast(args[0], row.vector.as_pointer()), align=2)
        return context.get_dummy_value()

    return (types.void(record, row), emit) if row in (_shorts(record), _longs(record)) else None


def _add_scaled(_context: Any, sums: Any, record: Any, _factor: Any) -> Any:
    """Add each short of a record, times a factor over 2**16, rounded to the nearest."""

    def emit(builder: Any, before: Any, pointer: Any, factor: Any) -> Any:
        row, factors = _read(builder, pointer, sums.vector), _spread(builder, factor, sums.vector)
        products = _products(builder, row, factors)
        high = builder.lshr(products, products.type([16] * sums.vector.count))
        carry = builder.lshr(builder.mul(row, factors), row.type([15] * sums.vector.count))
        return builder.add(before, builder.add(builder.trunc(high, row.type), carry))

    return _emitting(sums(sums, record, types.int64), emit) if sums == _shorts(record) else None


def _positive_part(_context: Any, row: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        zeros = row.vector(None)
        return builder.select(builder.icmp_signed(">", value, zeros), value, zeros)

    return _emitting(row(row), emit)


def _live_pairs(_context: Any, record: Any) -> Any:
    """A bit for each of a record's 64 pairs of shorts that is not all zero."""

    def emit(builder: Any, pointer: Any) -> Any:
        pairs = _read(builder, pointer, _longs(record).vector)
        return builder.bitcast(builder.icmp_signed("!=", pairs, pairs.type(None)), ir.IntType(64))

    return _emitting(types.int64(record), emit) if record.size == 4 * 64 else None


def _add_pair(_context: Any, sums: Any, weights: Any, source: Any, _index: Any) -> Any:
    """Add to each long the dot product of its pair of `weights` with one pair of `source`."""

    def emit(builder: Any, before: Any, pointer: Any, pairs: Any, index: Any) -> Any:
        pair = cgutils.gep(builder, builder.bitcast(pairs, _LONG.as_pointer()), index)
        repeated = _spread(builder, builder.load(pair, align=2), sums.vector)
        row = _read(builder, pointer, _shorts(weights).vector)
        products = _products(builder, row, builder.bitcast(repeated, row.type))
        halves = (_pick(builder, products, range(at, row.type.count, 2)) for at in (0, 1))
        return builder.add(before, builder.add(*halves))

    signature = sums(sums, weights, source, types.int64)
    return _emitting(signature, emit) if sums == _longs(weights) else None


def _shifted(_context: Any, row: Any, _bits: Any) -> Any:
    def emit(builder: Any, value: Any, bits: Any) -> Any:
        return builder.ashr(value, _spread(builder, bits, row.vector))

    return _emitting(row(row, types.int64), emit)


def _dot(_context: Any, row: Any, record: Any) -> Any:
    def emit(builder: Any, value: Any, pointer: Any) -> Any:
        value = builder.mul(value, _read(builder, pointer, row.vector))
        while (half := value.type.count // 2) > 0:
            value = builder.add(*(_pick(builder, value, range(at, at + half)) for at in (0, half)))
        return builder.sext(builder.extract_element(value, _LONG(0)), ir.IntType(64))

    return _emitting(types.int64(row, record), emit) if row == _longs(record) else None


load_shorts: Callable[[Any], Any] = intrinsic(_load_shorts)
load_longs: Callable[[Any], Any] = intrinsic(_load_longs)
store_whole: Callable[[Any, Any], None] = intrinsic(_store_whole)
add_scaled: Callable[[Any, Any, int], Any] = intrinsic(_add_scaled)
positive_part: Callable[[Any], Any] = intrinsic(_positive_part)
live_pairs: Callable[[Any], int] = intrinsic(_live_pairs)
add_pair: Callable[[Any, Any, Any, int], Any] = intrinsic(_add_pair)
shifted: Callable[[Any, int], Any] = intrinsic(_shifted)
dot: Callable[[Any, Any], int] = intrinsic(_dot)
