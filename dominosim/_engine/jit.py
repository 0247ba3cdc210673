"""The project's Numba decorators: `kernel`, `routine` and `inline`.

Each takes the signature from the function's annotations and compiles it once, on first use.
Left to itself, Numba compiles a copy for each integer width and literal that a caller passes.
"""

import contextlib
import inspect
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba.core import config
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from dominosim._engine.layout import numba_type
from dominosim._sources import digest, engine_digest, module_digest

F = TypeVar("F", bound=Callable[..., Any])

# Kernels keep their data in records and allocate nothing, so they need no reference counts.
_OPTIONS = {"nopython": True, "no_cfunc_wrapper": True, "error_model": "numpy", "_nrt": False}


@contextlib.contextmanager
def _scalar_loops() -> Iterator[None]:
    """Most loops here run two or three times, and vectorising those slows play and compiling."""
    with global_compiler_lock:
        before, config.LOOP_VECTORIZE = config.LOOP_VECTORIZE, 0
        try:
            yield
        finally:
            config.LOOP_VECTORIZE = before


@cache
def _cache_key(module: str, file: str) -> str:
    if module.startswith(f"{__package__}."):
        return engine_digest()
    return digest([engine_digest(), module_digest(module, file)])


class _SourceKeyedCache(FunctionCache):  # type: ignore[misc]
    """A cache that is keyed on every source file that the function could have compiled in.

    Numba's own key covers only the function's file, so it misses an edit to a callee elsewhere.
    """

    def __init__(self, function: Callable[..., Any], key: str) -> None:
        super().__init__(function)
        module = Path(inspect.getfile(function)).stem
        self._stem = f"{module}.{function.__name__}.{sys.implementation.cache_tag}-"
        self._current = self._stem + key
        self._cache_file = IndexDataCacheFile(self.cache_path, self._current, key)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # A full disk costs a compile next time; it is no reason to stop.
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)
            for old in Path(self.cache_path).glob(f"{self._stem}*"):
                if not old.name.startswith(self._current):
                    old.unlink()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged cache file fails in any of pickle's many ways
            with contextlib.suppress(OSError):
                self.flush()
            return None


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """A Numba dispatcher with one signature, compiled when first needed."""

    def __init__(
        self, function: Callable[..., Any], signature: Any, cached: bool, **options: bool
    ) -> None:
        super().__init__(function, targetoptions=_OPTIONS | options)
        self._signature = signature
        # Taken now, so that it describes the code in memory even if the file is edited later.
        self._key = _cache_key(function.__module__, inspect.getfile(function)) if cached else None

    def compile(self, _requested: Any = None) -> Any:
        key, self._key = self._key, None
        if key:
            with contextlib.suppress(RuntimeError):  # no folder is writable
                self._cache = _SourceKeyedCache(self.py_func, key)
        with _scalar_loops():
            return super().compile(self._signature)

    def fold_argument_types(self, args: Any, keywords: Any) -> Any:
        # Lets a recursive call match the signature that is being compiled.
        return super().fold_argument_types(args, keywords)[0], self._signature.args

    def address(self) -> int:
        """Where the machine code is, for `call_agent`."""
        self.compile()
        compiled = self.overloads[self._signature.args]
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))

    def __reduce__(self) -> str:
        return str(self.__name__)


class Helper(Kernel):
    """A kernel with no Python entry point, which halves the time that it takes to compile."""

    def __init__(
        self, function: Callable[..., Any], signature: Any, cached: bool, **options: bool
    ) -> None:
        super().__init__(function, signature, cached, no_cpython_wrapper=True, **options)

    def __call__(self, *args: object, **keywords: object) -> None:
        raise TypeError(f"{self.__name__} can only be called from compiled code.")


def signature_of(function: Callable[..., Any]) -> Any:
    *arguments, result = map(numba_type, function.__annotations__.values())
    return result(*arguments)


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL."""
    return cast(F, Kernel(function, signature_of(function), cached=True, nogil=True))


def routine(function: F) -> F:
    """Compile a function that only kernels call, and that is too large to copy into each."""
    return cast(F, Helper(function, signature_of(function), cached=True))


def inline(function: F) -> F:
    """Compile a function into the body of each kernel that calls it."""
    return cast(F, Helper(function, signature_of(function), cached=True, forceinline=True))
