"""Records declared as annotated classes, so that mypy, NumPy and Numba read one definition.

A record class is never instantiated. Kernels get a pointer to memory laid out as it says, and
Python gets a NumPy record from `allocate`.
"""

from inspect import get_annotations
from typing import Annotated, Any, ClassVar, NamedTuple, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.extending import lower_cast, models, register_model

_PLAIN = {int: np.int64, float: np.float64, bool: np.bool_}

R = TypeVar("R")


class Special(NamedTuple):
    """Marks a field that kernels see as `numba_type`, and NumPy as `dtype`."""

    numba_type: Any
    dtype: str
    alignment: int


class Either(NamedTuple):
    """Marks an argument that is a plain number, or else of this vector type."""

    numba_type: Any


def pointer_to(item: Any) -> Special:
    """Marks a field that Python sets to an array's address, and that kernels index."""
    return Special(numba.types.CPointer(numba_type(item)), "i8", 8)


class _SpecialRecord(numba.types.Record):  # type: ignore[misc]
    @property
    def dtype(self) -> Any:
        return np.dtype(f"V{self.size}")


register_model(_SpecialRecord)(models.RecordModel)
# Lets a field be passed as a `list[T]`. The two have one form, but Numba trips on the cast.
lower_cast(numba.types.NestedArray, numba.types.Array)(lambda *details: details[-1])
_plain_types: dict[Any, Any] = {}
plain_type = _plain_types.__getitem__  # of a record with special fields: as NumPy sees it


class Record:
    """The base of record classes. `Annotated[list[T], n]` is a field of n values of type T.

    The fields of any other base classes come after a record's own. One with `Special` fields is
    passed to a kernel by its address.
    """

    _dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        bases = [base for base in cls.__mro__ if base is not Record]
        fields = {key: field for base in bases for key, field in get_annotations(base).items()}
        offsets, size = [], 0
        for field in fields.values():
            offsets.append(size + -size % alignment_of(field))
            size = offsets[-1] + dtype_of(field).itemsize
        alignment = max(map(alignment_of, fields.values()))
        size += -size % alignment
        formats = [*map(dtype_of, fields.values())]
        layout: Any = {"names": [*fields], "formats": formats, "offsets": offsets, "itemsize": size}
        members = [
            (name, {"type": _field_type(field), "offset": offset})
            for (name, field), offset in zip(fields.items(), offsets, strict=True)
        ]
        cls._dtype = np.dtype(layout, align=True)
        kind = plain = numba.from_dtype(cls._dtype)
        if any(plain.typeof(name) != about["type"] for name, about in members):
            kind = _SpecialRecord(members, size, True)
        cls._alignment, cls._numba_type = alignment, kind  # type: ignore[attr-defined]
        _plain_types[kind] = plain


def _item_of(annotation: Any) -> tuple[Any, Any]:
    """The type of a field's values if it is a list of them, and what the annotation adds."""
    base, detail = get_args(annotation) if get_origin(annotation) is Annotated else (None, None)
    return get_args(base)[0] if isinstance(detail, int) else None, detail


def dtype_of(annotation: Any) -> np.dtype[Any]:
    item, detail = _item_of(annotation)
    if item:
        return np.dtype((dtype_of(item).base, (detail, *dtype_of(item).shape)))
    if isinstance(detail, Either):
        return np.dtype(np.int64)
    if detail:
        return np.dtype(detail.dtype if isinstance(detail, Special) else str(detail))
    return np.dtype(_PLAIN.get(annotation) or annotation._dtype)


def offset_of(record: type, field: str) -> int:
    return int(cast(Any, dtype_of(record).fields)[field][1])


def alignment_of(annotation: Any) -> int:
    item, detail = _item_of(annotation)
    if item:
        return alignment_of(item)
    if isinstance(detail, Special):
        return detail.alignment
    return int(getattr(annotation, "_alignment", dtype_of(annotation).alignment))


def _field_type(annotation: Any) -> Any:
    item, length = _item_of(annotation)
    return numba.types.NestedArray(numba_type(item), (length,)) if item else numba_type(annotation)


def numba_type(annotation: Any, in_lanes: bool = False) -> Any:
    """The Numba type of an annotation. As an argument, `list[T]` is a contiguous array of T."""
    if annotation is None:
        return numba.void
    if get_origin(annotation) is list:
        return numba_type(get_args(annotation)[0])[::1]
    if get_origin(annotation) is tuple:
        return numba.types.Tuple([numba_type(item, in_lanes) for item in get_args(annotation)])
    _, detail = _item_of(annotation)
    if isinstance(detail, Special) or (in_lanes and isinstance(detail, Either)):
        return detail.numba_type
    return getattr(annotation, "_numba_type", None) or numba.from_dtype(dtype_of(annotation))


def allocate_many(record: type[R], count: int) -> Any:
    size, alignment = count * dtype_of(record).itemsize, alignment_of(record)
    memory: Any = np.zeros(size + alignment, np.uint8)
    return np.recarray(count, dtype_of(record), buf=memory, offset=-memory.ctypes.data % alignment)


def allocate(record: type[R]) -> R:
    """A zeroed record, whose fields Python reads and writes as attributes."""
    return cast(R, allocate_many(record, 1)[0])


def address_in_memory(record: object) -> int:
    """Of a record from `allocate`."""
    return int(np.asarray(record).ctypes.data)
