"""Vector lanes for kernels: one small number for each of several games, in one register.

Operators work lane by lane, and a plain number stands for itself in every lane. A comparison gives
a mask, which is -1 where it holds and 0 elsewhere. LLVM splits or scalarises the vectors for
whatever processor it is on, so the results are the same on all.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Annotated, Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.registry import cpu_target
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import intrinsic, lower_builtin, models, register_model

from dominosim._jit.records import Either, Special, plain_type

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
WIDTH = 32 if "+avx512bw" in _FEATURES else 16  # one register of 16-bit lanes
# AVX2 cannot shift or scan such lanes one by one, but it can look their bytes up in a table.
_AVX2 = "+avx2" in _FEATURES and WIDTH == 16
HAS_WIDE_VECTORS = "+avx2" in _FEATURES  # with narrower ones, lanes are no faster than scalars

_INDEX = ir.IntType(32)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.bits, self.bitwidth = bits, bits * WIDTH
        super().__init__(f"lanes{WIDTH}x{bits}")

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None

    def unify(self, _context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.IntType(kind.bits), WIDTH))


_LANES, _WORDS = VectorType(16), VectorType(64)

# To mypy they are all `int`, as they read like it.
Lanes = Annotated[int, Special(_LANES, f"({WIDTH},)i2", 2 * WIDTH)]
Words = Annotated[
    int, Special(_WORDS, f"({WIDTH},)i8", 8 * WIDTH)
]  # of 64 bits, for random streams
# In a function that is `shared`, these are plain numbers or lanes, as the caller's are.
Each = Annotated[int, Either(_LANES)]
EachWord = Annotated[int, Either(_WORDS)]


@imputils.lower_cast(types.Integer, VectorType)  # type: ignore[untyped-decorator]
def _in_every_lane(context: Any, builder: Any, source: Any, kind: VectorType, value: Any) -> Any:
    number = context.cast(builder, value, source, types.Integer.from_bitwidth(kind.bits))
    vector = context.get_value_type(kind)
    first = builder.insert_element(vector(None), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)(None))


def _define(name: Any, emit: Callable[..., Any], result: Any = None, scalar: Any = None) -> None:
    """Let kernels call `name` on lanes. `emit` gets the builder and arguments of one vector type.

    With `scalar`, they may call it on plain numbers too.
    """

    def typing(_template: Any, args: Any, _keywords: Any) -> Any:
        vectors = {each for each in args if isinstance(each, VectorType)}
        kind = vectors.pop() if len(vectors) == 1 else None if vectors else scalar
        return kind and (result or kind)(*[kind] * len(args))

    template = type("Typing", (templates.AbstractTemplate,), {"key": name, "generic": typing})
    templates.infer_global(name, types.Function(template))
    for kind in (VectorType, *[scalar] * bool(scalar)):
        lower_builtin(name, kind, types.VarArg(kind))(
            lambda _c, builder, _s, args: emit(builder, *args)
        )


def _call(builder: Any, name: str, *args: Any) -> Any:
    """One of LLVM's intrinsics whose result is like its first argument."""
    vector = args[0].type
    kind = ir.FunctionType(vector, [each.type for each in args])
    suffix = f"v{vector.count}{vector.element}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}"), args
    )


def _all(like: Any, number: int) -> Any:
    return like.type([number] * like.type.count if isinstance(like.type, ir.VectorType) else number)


def _is_set(builder: Any, mask: Any) -> Any:
    if isinstance(mask.type, ir.VectorType):
        return builder.icmp_signed("<", mask, _all(mask, 0))
    return builder.icmp_signed("!=", mask, _all(mask, 0))


def _opaque(builder: Any, mask: Any) -> Any:
    """Keep a mask in whole lanes. LLVM would carry it as single bits, which AVX2 has to repack."""
    if not _AVX2 or mask.type.element.width != 16:
        return mask
    return builder.asm(ir.FunctionType(mask.type, [mask.type]), "", "=x,0", [mask], False)


def _define_operators() -> None:
    binary = {"add": "add", "sub": "sub", "mul": "mul", "and": "and_", "or": "or_", "xor": "xor"}
    for name, method in (binary | {"lshift": "shl", "rshift": "ashr"}).items():
        for key in (f"__{name}__", f"__i{name}__"):
            _define(getattr(operator, key), getattr(ir.IRBuilder, method))
    for name, sign in {
        "eq": "==",
        "ne": "!=",
        "lt": "<",
        "le": "<=",
        "gt": ">",
        "ge": ">=",
    }.items():
        _define(
            getattr(operator, name),
            lambda b, left, right, sign=sign: _opaque(
                b, b.sext(b.icmp_signed(sign, left, right), left.type)
            ),
        )
    _define(operator.invert, lambda builder, value: builder.xor(value, _all(value, -1)))
    _define(operator.neg, lambda builder, value: builder.sub(_all(value, 0), value))
    for function, name in ((max, "smax"), (min, "smin")):
        _define(function, lambda builder, *pair, name=name: _call(builder, name, *pair))


def where(mask: int, chosen: int, other: int) -> int:
    """`chosen` in the lanes of a mask, and `other` in the rest. It takes plain numbers too."""
    return chosen if mask else other


def some(mask: int) -> bool:
    """Whether a mask has any lane."""
    return bool(mask)


def top_bit(bits: int) -> int:
    """The position of the highest bit, or -1."""
    return bits.bit_length() - 1


def bit_at(position: int) -> int:
    """`1 << position`, for positions up to 15."""
    return 1 << position


def has_bit(bits: int, position: int) -> int:
    """A mask of the lanes in which a bit is set."""
    return -(bits >> position & 1)


def count_bits(bits: int) -> int:
    return bits.bit_count()


def scale(value: int, fraction: int) -> int:
    """`value * fraction / 2**16`, rounded down. Both count as unsigned."""
    return value * fraction >> 16


# Numba lets the optimiser assume that signed `+`, `-` and `*` never overflow, and its unsigned
# types turn to floats when they meet signed ones. These work on all 64 bits of a signed word.
def wrapping_add(left: int, right: int) -> int:
    return (left + right + 2**63) % 2**64 - 2**63


def wrapping_multiply(left: int, right: int) -> int:
    return wrapping_add(left * right, 0)


def shift_right(word: int, bits: int) -> int:
    return word % 2**64 >> bits


def _scale(builder: Any, value: Any, fraction: Any) -> Any:
    if _AVX2:
        return _avx2(builder, "pmulhu.w", value, fraction)
    wide = ir.VectorType(_INDEX, WIDTH)
    product = builder.mul(builder.zext(value, wide), builder.zext(fraction, wide))
    return builder.trunc(builder.lshr(product, _all(product, 16)), value.type)


def _avx2(builder: Any, name: str, *args: Any) -> Any:
    kind = ir.FunctionType(args[0].type, [each.type for each in args])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.avx2.{name}"), args
    )


def _look_up(builder: Any, table: Sequence[int], indices: Any) -> Any:
    row = ir.VectorType(ir.IntType(8), 2 * WIDTH)
    found = _avx2(builder, "pshuf.b", row([*table, *table]), builder.bitcast(indices, row))
    return builder.bitcast(found, indices.type)


def _bit_at(builder: Any, position: Any) -> Any:
    if not _AVX2:
        return builder.shl(_all(position, 1), position)
    both_bytes = builder.xor(builder.mul(position, _all(position, 0x0101)), _all(position, 0x0800))
    return _look_up(builder, [1 << n & 255 for n in range(16)], both_bytes)


def _top_bit(builder: Any, bits: Any) -> Any:
    if not _AVX2:
        return builder.sub(_all(bits, 15), _call(builder, "ctlz", bits, ir.IntType(1)(0)))
    row = ir.VectorType(ir.IntType(8), 2 * WIDTH)

    def larger_bytes(*pair: Any) -> Any:
        return builder.bitcast(
            _call(builder, "smax", *(builder.bitcast(each, row) for each in pair)), bits.type
        )

    # The top bit of each byte, from those of its halves; then the lane's, from its bytes'.
    halves = [
        _look_up(
            builder,
            [n.bit_length() - 1 + shift if n else -9 for n in range(16)],
            builder.and_(builder.lshr(bits, _all(bits, shift)), _all(bits, 0x0F0F)),
        )
        for shift in (0, 4)
    ]
    both = builder.add(larger_bytes(*halves), _all(bits, 0x0800))
    return builder.ashr(larger_bytes(both, builder.shl(both, _all(bits, 8))), _all(bits, 8))


def _as_bytes(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(lanes, ir.VectorType(ir.IntType(8), 2 * WIDTH))


def _where(builder: Any, mask: Any, chosen: Any, other: Any) -> Any:
    if _AVX2 and mask.type == ir.VectorType(ir.IntType(16), WIDTH):
        blended = _avx2(
            builder, "pblendvb", *(_as_bytes(builder, each) for each in (other, chosen, mask))
        )
        return builder.bitcast(blended, mask.type)
    return builder.select(_is_set(builder, mask), chosen, other)


def _has_bit(builder: Any, bits: Any, position: Any) -> Any:
    on_top = _opaque(builder, builder.shl(bits, builder.sub(_all(bits, 15), position)))
    return _opaque(builder, builder.ashr(on_top, _all(bits, 15)))


def _some(builder: Any, mask: Any) -> Any:
    flags = _is_set(builder, _as_bytes(builder, mask) if _AVX2 else mask)
    bits = builder.bitcast(flags, ir.IntType(flags.type.count))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


_define_operators()
_define(where, _where, scalar=types.int64)
_define(some, _some, types.boolean)
_define(top_bit, _top_bit)
_define(has_bit, _has_bit)
_define(bit_at, _bit_at)
_define(count_bits, lambda builder, bits: _call(builder, "ctpop", bits))
_define(scale, _scale)
_define(wrapping_add, ir.IRBuilder.add, scalar=types.int64)
_define(wrapping_multiply, ir.IRBuilder.mul, scalar=types.int64)
_define(shift_right, ir.IRBuilder.lshr, scalar=types.int64)


def _resize(source: VectorType, target: VectorType, method: str) -> Callable[[int], int]:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return getattr(builder, method)(args[0], context.get_value_type(target))

    return cast(Callable[[int], int], intrinsic(lambda _context, value: (target(source), emit)))


widen, narrow = _resize(_LANES, _WORDS, "sext"), _resize(_WORDS, _LANES, "trunc")


def _by_lane(_context: Any, record: Any) -> Any:
    """The same memory, with an array for each field of lanes: `by_lane(x).held[seat, lane]`."""
    return plain_type(record)(record), lambda _context, _builder, _signature, args: args[0]


by_lane: Callable[[Any], Any] = intrinsic(_by_lane)


def _keep_in_memory(_context: Any) -> Any:
    """Stop the optimiser from carrying fields past here in registers, which are too few."""

    def emit(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], side_effect=True)
        return context.get_dummy_value()

    return types.void(), emit


keep_in_memory: Callable[[], None] = intrinsic(_keep_in_memory)
