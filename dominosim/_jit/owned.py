"""A record on the heap, for users' compiled code: it can be kept, returned and put in a list.

Its fields are out of reach. Only the project's helpers, which take the record itself, see them.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core import typeconv
from numba.core.imputils import lower_cast
from numba.extending import intrinsic, models, register_model

from dominosim._jit.records import numba_type

R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])


class Owned(types.Type):  # type: ignore[misc]
    """It passes for its record, and for the record that is that one's first field."""

    def __init__(self, name: str, inner: Any) -> None:
        self.inner = inner
        super().__init__(name)

    def can_convert_to(self, _context: Any, other: Any) -> Any:
        fits = other in (self.inner, self.inner.members[0][1])
        return typeconv.Conversion.safe if fits else None


@register_model(Owned)
class _OwnedModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Owned) -> None:
        members = [("memory", types.MemInfoPointer(types.byte)), ("data", types.voidptr)]
        super().__init__(manager, kind, members)


@lower_cast(Owned, types.Record)  # type: ignore[untyped-decorator]
def _as_record(context: Any, builder: Any, owned: Owned, record: Any, value: Any) -> Any:
    data = context.make_helper(builder, owned, value).data
    return builder.bitcast(data, context.get_value_type(record))


def on_heap(record: type[R], name: str) -> Callable[[], R]:
    """Make a function that gives an uninitialised record, which Numba frees after its last use."""
    kind = Owned(name, numba_type(record))

    def emit(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        owned = context.make_helper(builder, kind)
        size = context.get_constant(types.intp, kind.inner.size)
        owned.memory = context.nrt.meminfo_alloc(builder, size)
        owned.data = context.nrt.meminfo_data(builder, owned.memory)
        return owned._getvalue()

    return cast(Callable[[], R], intrinsic(lambda _context: (kind(), emit)))


def allocating(function: F) -> F:
    """Compile a function that uses `on_heap`. Unlike a kernel, it counts references."""
    return cast(F, numba.njit(no_cfunc_wrapper=True)(function))
