"""Records declared as annotated classes, so that mypy, NumPy and Numba read one definition.

A record class is never instantiated. Kernels get a pointer to memory laid out as it says, and
Python gets a NumPy record from `allocate`.
"""

from inspect import get_annotations
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np

_PLAIN = {int: np.int64, float: np.float64, bool: np.bool_}

R = TypeVar("R")


class Record:
    """The base of record classes. `Annotated[list[T], n]` is a field of n values of type T.

    The fields of any other base classes come after a record's own.
    """

    def __init_subclass__(cls) -> None:
        declared = {
            key: field for base in cls.__mro__ for key, field in get_annotations(base).items()
        }
        fields = [(name, dtype_of(field)) for name, field in declared.items()]
        cls._dtype = np.dtype(fields, align=True)  # type: ignore[attr-defined]
        cls._numba_type = numba.from_dtype(dtype_of(cls))  # type: ignore[attr-defined]


def dtype_of(annotation: Any) -> np.dtype[Any]:
    if get_origin(annotation) is Annotated:
        base, detail = get_args(annotation)
        if get_origin(base) is list:
            return np.dtype((dtype_of(get_args(base)[0]), (detail,)))
        return cast(np.dtype[Any], np.dtype(detail))
    if annotation in _PLAIN:
        return np.dtype(_PLAIN[annotation])
    return cast(np.dtype[Any], annotation._dtype)


def numba_type(annotation: Any) -> Any:
    """The Numba type of an annotation. As an argument, `list[T]` is a contiguous array of T."""
    if annotation is None:
        return numba.void
    if get_origin(annotation) is list:
        return numba_type(get_args(annotation)[0])[::1]
    if get_origin(annotation) is tuple:
        return numba.types.Tuple([numba_type(item) for item in get_args(annotation)])
    return getattr(annotation, "_numba_type", None) or numba.from_dtype(dtype_of(annotation))


def allocate_many(record: type[R], count: int) -> Any:
    return np.zeros(count, dtype_of(record)).view(np.recarray)


def allocate(record: type[R]) -> R:
    """A zeroed record, whose fields Python reads and writes as attributes."""
    return cast(R, allocate_many(record, 1)[0])
