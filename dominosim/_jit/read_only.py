"""A record as users' compiled code sees it: every part can be read, and none assigned to."""

from operator import getitem, setitem
from typing import Any

from numba import types
from numba.core import typeconv
from numba.core.datamodel.models import ArrayModel
from numba.core.errors import TypingError
from numba.core.imputils import lower_cast, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, overload, register_model

REFUSAL = "The view is read-only"


class ReadOnly(types.Type):  # type: ignore[misc]
    def __init__(self, inner: Any) -> None:
        self.inner = inner
        super().__init__(f"read-only({inner})")

    def can_convert_to(self, _context: Any, other: Any) -> Any:
        """The project's own helpers take the record itself, and are trusted with it."""
        return typeconv.Conversion.safe if other == self.inner else None


class _Numbers(types.Array):  # type: ignore[misc]
    """An array that Numba itself keeps read-only, so that slices and sums work as usual."""

    def __init__(self, inner: Any) -> None:
        super().__init__(inner.dtype, inner.ndim, "C", readonly=True, name=f"read-only({inner})")


def guarded(kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        return types.Tuple([*map(guarded, kind)])
    if isinstance(kind, types.Array) and not isinstance(kind.dtype, types.Record):
        return _Numbers(kind)
    return ReadOnly(kind) if isinstance(kind, types.Record | types.Array) else kind


def _same(*details: Any) -> Any:
    return details[-1]


register_model(ReadOnly)(lambda models, kind: models.lookup(kind.inner))
register_model(_Numbers)(ArrayModel)
lower_cast(ReadOnly, types.Record)(_same)


@intrinsic  # type: ignore[untyped-decorator]
def read_only(_context: Any, value: Any) -> Any:
    return guarded(value)(value), lambda *details: details[-1][0]


@intrinsic  # type: ignore[untyped-decorator]
def _unguarded(_context: Any, value: Any) -> Any:
    return value.inner(value), lambda *details: details[-1][0]


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = ReadOnly

    def generic_resolve(self, holder: ReadOnly, name: str) -> Any:
        fields = dict(getattr(holder.inner, "members", ()))
        return guarded(fields[name]) if name in fields else None


@lower_getattr_generic(ReadOnly)  # type: ignore[untyped-decorator]
def _field(context: Any, builder: Any, holder: ReadOnly, value: Any, name: str) -> Any:
    return context.get_getattr(holder.inner, name)(context, builder, holder.inner, value, name)


@lower_setattr_generic(ReadOnly)  # type: ignore[untyped-decorator]
def _set_field(*_details: Any) -> None:
    raise TypingError(REFUSAL)


def _is_list(kind: Any) -> bool:
    return isinstance(kind, ReadOnly) and isinstance(kind.inner, types.Array)


@overload(len)  # type: ignore[untyped-decorator]
def _length(values: Any) -> Any:
    def length(values: Any) -> Any:
        return len(_unguarded(values))

    return length if _is_list(values) else None


@overload(getitem)  # type: ignore[untyped-decorator]
def _item(values: Any, index: Any) -> Any:
    def checked(values: Any, index: Any) -> Any:
        if not -len(values) <= index < len(values):
            raise IndexError("the index is outside that part of the view")
        return read_only(_unguarded(values)[index])

    return checked if _is_list(values) and isinstance(index, types.Integer) else None


@overload(setitem)  # type: ignore[untyped-decorator]
def _set_item(values: Any, index: Any, value: Any) -> None:
    if isinstance(values, ReadOnly | _Numbers):
        raise TypingError(REFUSAL)
