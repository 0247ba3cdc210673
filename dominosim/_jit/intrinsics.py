"""The machine-level operations that Numba lacks. Each is a typing function and its LLVM code."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from dominosim._jit.records import alignment_of, numba_type

R = TypeVar("R")

_WORD = ir.IntType(64)
_DEFINED_FOR_ZERO = ir.Constant(ir.IntType(1), 0)


_TILE_MASKS = np.array(
    [[(s == a) << b | (s == b) << a for s in range(16)] for a in range(16) for b in range(16)],
    np.uint16,
)


def _on_word(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typing(_context: Any, word: Any) -> Any:
        return types.int64(types.int64), lambda _c, builder, _s, args: emit(builder, args[0])

    return cast(Callable[[int], int], intrinsic(typing))


without_lowest = _on_word(lambda builder, word: builder.and_(word, builder.sub(word, _WORD(1))))

popcount = _on_word(lambda builder, word: builder.ctpop(word))
lowest_bit = _on_word(lambda builder, word: builder.cttz(word, _DEFINED_FOR_ZERO))  # 64 for 0
highest_bit = _on_word(
    lambda builder, word: builder.sub(_WORD(63), builder.ctlz(word, _DEFINED_FOR_ZERO))
)
# An atomic load, which the optimiser cannot hoist out of a loop.
read_flag = _on_word(
    lambda builder, address: builder.load_atomic(
        builder.inttoptr(address, _WORD.as_pointer()), "monotonic", 8
    )
)


def _toggle(_context: Any, suits: Any, tile: Any) -> Any:
    """Flip both bits of a tile in a record that starts with 16 suit masks, as one vector."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(16), 16)
        masks = bytearray(_TILE_MASKS.tobytes())
        table = context.insert_unique_const(
            builder.module, ".tile_masks", cgutils.make_bytearray(masks)
        )
        table.align = 32
        index = builder.and_(args[1], _WORD(255))
        mask = builder.gep(builder.bitcast(table, vector.as_pointer()), [index])
        target = builder.bitcast(args[0], vector.as_pointer())
        flipped = builder.xor(builder.load(target, align=2), builder.load(mask, align=2))
        builder.store(flipped, target, align=2)
        return context.get_dummy_value()

    return types.void(suits, types.int64), emit


def _copy(_context: Any, target: Any, source: Any) -> Any:
    """Overwrite one record with another of its type."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], _WORD(target.size), 1)
        return context.get_dummy_value()

    return (types.void(target, source), emit) if target == source else None


def _clear(_context: Any, record: Any) -> Any:
    """Set every field of a record to zero."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        cgutils.memset(builder, args[0], _WORD(record.size), 0)
        return context.get_dummy_value()

    return types.void(record), emit


def _call_at(_context: Any, address: Any, *arguments: Any) -> Any:
    """Call the compiled function at an address, which returns an integer or raises.

    Records are passed as pointers, so each agent can read its `params` as a record of its own.
    """

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        convention, values = context.call_conv, cgutils.unpack_tuple(builder, args[1])
        function_type = convention.get_function_type(types.int64, arguments)
        function = builder.inttoptr(args[0], function_type.as_pointer())
        status, result = convention.call_function(builder, function, types.int64, arguments, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, types.StarArgTuple(arguments)), emit


def _call_back(_context: Any, address: Any) -> Any:
    """Call a C function of no arguments that returns a 64-bit integer, such as a ctypes one."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.call(builder.inttoptr(args[0], ir.FunctionType(_WORD, []).as_pointer()), [])

    return types.int64(types.int64), emit


def _fields_of(_context: Any, record: Any) -> Any:
    """The fields of a record, as a tuple."""
    members = [(record.offset(name), field) for name, field in record.members]
    result = types.Tuple([field for _, field in members])

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        values = []
        for offset, field in members:
            pointer = cgutils.get_record_member(
                builder, args[0], offset, context.get_data_type(field)
            )
            values.append(context.unpack_value(builder, field, pointer))
        return context.make_tuple(builder, result, values)

    return result(record), emit


fields_of: Callable[[Any], tuple[Any, ...]] = intrinsic(_fields_of)
toggle: Callable[[Any, int], None] = intrinsic(_toggle)
copy: Callable[[Any, Any], None] = intrinsic(_copy)
clear: Callable[[Any], None] = intrinsic(_clear)
call_at: Callable[..., int] = intrinsic(_call_at)
call_back: Callable[[int], int] = intrinsic(_call_back)


def on_stack(record: type[R]) -> Callable[[], R]:
    """Make a function that gives a kernel an uninitialised record, valid until it returns."""
    record_type = numba_type(record)

    def emit(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(context.get_data_type(record_type))
            memory.align = max(16, alignment_of(record))
        return memory

    return cast(Callable[[], R], intrinsic(lambda _context: (record_type(), emit)))


def at_address(record: type[R]) -> Callable[[int], R]:
    """Make a function that reads the memory at an address as a record."""
    record_type = numba_type(record)

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(record_type))

    def typing(_context: Any, address: Any) -> Any:
        return record_type(types.int64), emit

    return cast(Callable[[int], R], intrinsic(typing))


def switch(signature: Any, functions: Sequence[Any], number_in: type, path: str) -> Any:
    """Make a function that calls one of several alike, by a number in its `number_in` argument.

    `path` names that number's field, as in "rules.family".
    """
    holder = numba_type(number_in)
    if odd := [each.py_func.__module__ for each in functions if each.signature != signature]:
        raise TypeError(f"{odd[0]}.{functions[0].__name__} must have the signature {signature}")
    offset, field = 0, holder
    for name in path.split("."):
        offset, field = offset + field.offset(name), field.typeof(name)

    def emit(context: Any, builder: Any, _signature: Any, packed: Any) -> Any:
        args = cgutils.unpack_tuple(builder, packed[0])
        record, kind = args[signature.args.index(holder)], context.get_data_type(field)
        number = builder.load(cgutils.get_record_member(builder, record, offset, kind))
        result = cgutils.alloca_once(builder, context.get_value_type(signature.return_type))
        cases, done = (
            [builder.append_basic_block() for _ in functions],
            builder.append_basic_block(),
        )
        jump = builder.switch(number, cases[0])
        for index, (function, case) in enumerate(zip(functions, cases, strict=True)):
            jump.add_case(kind(index), case)
            builder.position_at_end(case)
            callee = types.Dispatcher(function)
            call = callee.get_call_type(context.typing_context, signature.args, {})
            builder.store(context.get_function(callee, call)(builder, args), result)
            builder.branch(done)
        builder.position_at_end(done)
        return builder.load(result)

    def typing(_context: Any, *_args: Any) -> Any:
        return signature.return_type(types.StarArgTuple(signature.args)), emit

    return intrinsic(typing)
