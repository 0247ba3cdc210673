"""The fingerprint of an agent that is an object in a script or notebook, with no file to hash."""

import functools
import hashlib
import pickle
import types
from collections.abc import Iterator

from dominosim._base.digests import digest


def object_digest(agent: object) -> str:
    """Covers the agent's code, and the values and own functions that the code refers to."""
    inner = agent.func if isinstance(agent, functools.partial) else agent
    return digest(_describe(agent, getattr(inner, "__module__", ""), {}))


def _describe(value: object, home: str, seen: dict[int, object]) -> Iterator[str]:
    value = getattr(value, "py_func", value)
    if value is None or isinstance(value, bool | int | float | str | bytes):
        yield repr(value)
    elif id(value) not in seen:
        seen[id(value)] = value  # held, so that its id is not used again
        for part in _parts(value, home):
            yield from _describe(part, home, seen)


def _parts(value: object, home: str) -> list[object]:
    if isinstance(value, types.ModuleType):
        return [value.__name__]
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, types.FunctionType | type) and value.__module__ != home:
        return [value.__module__, value.__qualname__]
    if isinstance(value, types.FunctionType):
        used = [value.__globals__.get(name) for name in _names(value.__code__)]
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *cells, *used]
    if isinstance(value, type):
        return [member for member in vars(value).values() if isinstance(member, types.FunctionType)]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, set | frozenset):
        return [*sorted(map(repr, value))]
    if type(value).__module__ == home:
        return [type(value), getattr(value, "__dict__", None)]
    try:
        return [hashlib.sha256(pickle.dumps(value)).digest()]
    except Exception:  # each library refuses to pickle in its own way
        return [type(value)]


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)
