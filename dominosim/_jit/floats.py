"""Rows of 32-bit floats for training, held in vector registers.

Operators take a row on their left, and a plain number stands for a whole row. Each operation is
one that IEEE 754 defines exactly, in a fixed order, so all processors get the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import intrinsic, lower_builtin, models, register_model

_INDEX = ir.IntType(32)


class _Row(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"floats{width}")


@register_model(_Row)
class _RowModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Row) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.FloatType(), kind.width))


def _as_row(context: Any, builder: Any, kind: Any, value: Any, row: Any) -> Any:
    vector = context.get_value_type(row)
    if isinstance(kind, types.Record):
        return builder.load(builder.bitcast(value, vector.as_pointer()), align=4)
    if kind == row:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(vector(None), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, row.width)(None))


def _define(key: Any, emit: Callable[..., Any], result: Any = None, records: bool = True) -> Any:
    """Let kernels call `key` on rows, on records of floats, and on numbers."""

    def row_of(kinds: Any) -> _Row | None:
        widths = [kind.width for kind in kinds if isinstance(kind, _Row)]
        widths += [kind.size // 4 for kind in kinds if records and isinstance(kind, types.Record)]
        return _Row(widths[0]) if widths else None

    def typing(_template: Any, kinds: Any, _keywords: Any) -> Any:
        row = row_of(kinds)
        return row and (result or row)(*kinds)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row, given = row_of(signature.args), zip(signature.args, args, strict=True)
        return emit(builder, *(_as_row(context, builder, *each, row) for each in given))

    template = type("Typing", (templates.AbstractTemplate,), {"key": key, "generic": typing})
    templates.infer_global(key, types.Function(template))
    lower_builtin(key, *([types.VarArg(types.Any)] if records else [_Row, types.Any]))(lower)
    return key


def _on_rows(emit: Callable[..., Any], result: Any = None) -> Callable[..., Any]:
    def in_kernels_only(*_rows: Any) -> Any:
        raise TypeError("Rows of floats exist only in compiled code.")

    function: Callable[..., Any] = _define(in_kernels_only, emit, result)
    return function


def _call(builder: Any, name: str, *rows: Any) -> Any:
    kind = ir.FunctionType(rows[0].type, [row.type for row in rows])
    symbol = f"llvm.{name}.v{rows[0].type.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, symbol), rows)


def _where_positive(builder: Any, gate: Any, row: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", gate, gate.type(None)), row, row.type(None))


def _total(builder: Any, row: Any) -> Any:
    while (half := row.type.count // 2) > 0:
        picks = (ir.VectorType(_INDEX, half)([*range(at, at + half)]) for at in (0, half))
        row = builder.fadd(*(builder.shuffle_vector(row, row, pick) for pick in picks))
    return builder.extract_element(row, _INDEX(0))


def _whole(row: Any) -> Any:
    return ir.VectorType(_INDEX, row.type.count)


def _add_whole(builder: Any, sums: Any, row: Any) -> Any:
    added = builder.add(builder.bitcast(sums, _whole(row)), builder.fptosi(row, _whole(row)))
    return builder.bitcast(added, row.type)


def _merge_whole(builder: Any, *rows: Any) -> Any:
    return builder.bitcast(
        builder.add(*(builder.bitcast(r, _whole(r)) for r in rows)), rows[0].type
    )


def _store(_context: Any, record: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        builder.store(args[1], builder.bitcast(args[0], args[1].type.as_pointer()), align=4)
        return context.get_dummy_value()

    return (types.void(record, row), emit) if record.size == 4 * row.width else None


def _as_floats(_context: Any, whole: Any) -> Any:
    """Of a row from `shorts`."""
    row = _Row(whole.vector.count)
    return row(whole), lambda context, builder, _signature, args: builder.sitofp(
        args[0], context.get_value_type(row)
    )


as_floats: Callable[[Any], Any] = intrinsic(_as_floats)
load = _on_rows(lambda _builder, row: row)
store: Callable[[Any, Any], None] = intrinsic(_store)
multiply_add = _on_rows(lambda builder, *rows: _call(builder, "fma", *rows))
square_root = _on_rows(lambda builder, row: _call(builder, "sqrt", row))
where_positive = _on_rows(_where_positive)  # the second row, and 0 where the first is not
total = _on_rows(_total, types.float32)

# A row can hold whole numbers instead. Their sums do not depend on the order of adding.
add_whole = _on_rows(_add_whole)  # adds floats, less their fractions, to such a row
merge_whole = _on_rows(_merge_whole)  # adds two such rows
from_whole = _on_rows(lambda b, row: b.sitofp(b.bitcast(row, _whole(row)), row.type))


for _key, _method in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _key), getattr(ir.IRBuilder, _method), records=False)
