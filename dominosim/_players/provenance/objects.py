"""The fingerprint of an agent that is an object in a script or notebook, with no file to hash."""

import functools
import hashlib
import io
import pickle
import sys
import types
from collections.abc import Iterator

from dominosim._base.digests import digest
from dominosim._players.batched import BatchedPolicy
from dominosim._players.definition import AgentDefinition
from dominosim._players.provenance.reads import is_users


def object_digest(agent: object) -> str:
    """Covers its code, and the values, classes and functions of the user's that it refers to."""
    inner = agent.policy if isinstance(agent, BatchedPolicy) else agent
    inner = inner.func if isinstance(inner, functools.partial) else inner
    return digest(_Walk(getattr(inner, "__module__", "")).describe(agent))


class _Walk:
    def __init__(self, home: str) -> None:
        self._home = home
        self._seen: dict[int, object] = {}

    def describe(self, value: object) -> Iterator[str]:
        value = getattr(value, "py_func", value)
        if value is None or isinstance(value, bool | int | float | str | bytes):
            yield repr(value)
        elif id(value) not in self._seen:
            self._seen[id(value)] = value  # held, so that its id is not used again
            for part in self._parts(value):
                yield from self.describe(part)

    def _enters(self, module: str) -> bool:
        file = getattr(sys.modules.get(module), "__file__", None)
        return module in (self._home, "__main__") or is_users(file)

    def _parts(self, value: object) -> list[object]:
        if isinstance(value, types.ModuleType):
            return [value.__name__]
        if isinstance(value, types.CodeType):
            return [value.co_code, value.co_names, value.co_consts]
        if isinstance(value, types.FunctionType | type) and not self._enters(value.__module__):
            return [value.__module__, value.__qualname__]
        if isinstance(value, types.FunctionType):
            return self._function_parts(value)
        if isinstance(value, type):
            return _class_parts(value)
        if isinstance(value, types.MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, BatchedPolicy):
            return [value.policy, value.rows, value.action_points]
        if isinstance(value, AgentDefinition) and value.base:
            return [value.function, value.base.label, value.base.inputs]
        if isinstance(value, functools.partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, list | tuple):
            return list(value)
        if isinstance(value, dict):
            return list(value.items())
        if isinstance(value, set | frozenset):
            return [*sorted(map(repr, value))]
        if self._enters(type(value).__module__):
            return [type(value), getattr(value, "__dict__", None), object.__getstate__(value)]
        try:
            return [hashlib.sha256(_pickled(value)).digest()]
        except Exception:  # each library refuses to pickle in its own way
            return [type(value)]

    def _function_parts(self, function: types.FunctionType) -> list[object]:
        names = [*_names(function.__code__)]
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        used = [*cells, *map(function.__globals__.get, names)]
        modules = [each for each in used if isinstance(each, types.ModuleType)]
        used += [vars(m).get(name) for m in modules if self._enters(m.__name__) for name in names]
        return [function.__code__, function.__defaults__, function.__kwdefaults__, *used]


def _class_parts(kind: type) -> list[object]:
    def unwrapped(member: object) -> object:
        """Static and class methods, and properties, each wrap their function in their own way."""
        keys = (key for key in ("__func__", "fget", "func") if hasattr(member, key))
        return next((getattr(member, key) for key in keys), member)

    methods = [each for each in vars(kind).values() if isinstance(each, types.FunctionType)]
    others = [unwrapped(each) for name, each in vars(kind).items() if not name.startswith("__")]
    return [*methods, *others, *kind.__bases__]


class _TensorsByValue(pickle.Pickler):
    def persistent_id(self, value: object) -> object:
        torch = sys.modules["torch"]
        if not isinstance(value, torch.Tensor):
            return None
        numbers = value.detach().cpu().contiguous().flatten().view(torch.uint8)
        return str(value.dtype), tuple(value.shape), numbers.numpy().tobytes()


def _pickled(value: object) -> bytes:
    """PyTorch pickles a tensor with its address, which differs from one process to the next."""
    data = pickle.dumps(value)
    if "torch" not in sys.modules or b"torch.storage" not in data:
        return data
    file = io.BytesIO()
    _TensorsByValue(file).dump(value)
    return file.getvalue()


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)
