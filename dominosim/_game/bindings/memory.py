"""The engine's records as ctypes structures.

Python reads a field of one many times faster than a field of a NumPy record, and a kernel takes
its address, which is a plain integer, faster than it takes a record.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np

from dominosim._jit.records import dtype_of

R = TypeVar("R")

address_of: Callable[[Any], int] = ctypes.addressof


@cache
def _structure(record: Any) -> Any:
    return np.ctypeslib.as_ctypes_type(dtype_of(record))


def blank(record: type[R]) -> R:
    return cast(R, _structure(cast(Any, record))())


def clone(value: R) -> R:
    return cast(R, cast(Any, type(value)).from_buffer_copy(value))


def copy_of(content: bytes) -> Any:
    """Bytes that have an address."""
    return (ctypes.c_char * len(content)).from_buffer_copy(content)


def bytes_of(value: Any) -> memoryview:
    """The memory of a structure or of one of its arrays, to read or write."""
    return memoryview((ctypes.c_char * ctypes.sizeof(value)).from_buffer(value)).cast("B")


def overwrite(target: R, source: R) -> None:
    bytes_of(target)[:] = bytes_of(source)


def as_numpy(record: type[R], value: R) -> R:
    """A NumPy record over the same memory."""
    return cast(R, np.recarray(1, dtype_of(record), buf=bytes_of(value))[0])


def at(record: type[R], address: int) -> R:
    """A structure over memory that the caller keeps alive."""
    return cast(R, _structure(cast(Any, record)).from_address(address))


def blanks(record: type[R], count: int) -> Any:
    """An array of blank structures. NumPy asks for large pages, which a long array needs."""
    memory = np.zeros(count * dtype_of(record).itemsize, np.uint8)
    return (_structure(cast(Any, record)) * count).from_buffer(memory)
