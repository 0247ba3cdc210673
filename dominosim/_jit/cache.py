"""Keeping compiled code on disk, for as long as its sources are unchanged."""

import contextlib
import inspect
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import config
from numba.core.caching import (
    CacheImpl,
    CompileResultCacheImpl,
    FunctionCache,
    IndexDataCacheFile,
    InTreeCacheLocator,
    UserProvidedCacheLocator,
    UserWideCacheLocator,
    _CacheLocator,
)
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from dominosim._base.digests import digest, folder_digest

NOT_TO_CACHE = "__dominosim_not_to_cache__"  # marks the builtins of a user's agent file

# The packages whose kernels others compile in, lowest first. The agents stand below the last.
_LAYERS: tuple[str, ...] = ("_jit", "_engine", "_inference", "_network", "_game")


@cache
def cache_key(module: str, file: str) -> str:
    """Covers the package that the module is in, and those below: all that it can compile in."""
    jit, path = Path(__file__).parent, Path(file)
    package, *inner = module.split(".")
    depth = len(inner) - (package == "dominosim")  # of dominosim, only the sub-package
    own = folder_digest(path.parents[depth - 1]) if depth > 0 else path.read_text("utf-8")
    below = _LAYERS[:-1] if package == "dominosim_agents" else _LAYERS
    if package == "dominosim" and inner[0] in _LAYERS:
        below = _LAYERS[: _LAYERS.index(inner[0])]
    return digest([*(folder_digest(jit.with_name(layer)) for layer in below), own])


class _Unwritable(InTreeCacheLocator):  # type: ignore[misc]
    """The last resort, where Numba would give up: it may hold code, though it takes no more."""

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Unwritable":
        return cls(function, file)


class _AnyFolder(CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (*CacheImpl._locator_classes, _Unwritable)


def cache_folder(function: Callable[..., Any]) -> Path:
    """Where its compiled code is kept."""
    return Path(_AnyFolder(function).locator.get_cache_path())


def _read_only_folders(function: Callable[..., Any]) -> Iterator[str]:
    """Those that could be written once, as when a container's image was built."""
    file, named = inspect.getfile(function), [UserProvidedCacheLocator] if config.CACHE_DIR else []
    for kind in (*named, InTreeCacheLocator, UserWideCacheLocator):
        folder = kind(function, file).get_cache_path()
        if os.path.isdir(folder) and kind.from_function(function, file) is None:
            yield folder


@cache
def _warn_that_nothing_is_kept() -> None:
    warnings.warn(
        "No cache folder can be written, so code is compiled at every start. Set NUMBA_CACHE_DIR,"
        " or run this command once while the installation can be written.",
        stacklevel=1,
    )


class SourceKeyedCache(FunctionCache):  # type: ignore[misc]
    """A cache that is keyed on every source file that the function could have compiled in.

    Numba's own key covers only the function's file, so it misses an edit to a callee elsewhere.
    """

    _impl_class = _AnyFolder

    def __init__(self, function: Callable[..., Any], key: str, signature: Any) -> None:
        super().__init__(function)
        module = Path(inspect.getfile(function)).stem
        self._stem = f"{module}.{function.__name__}.{sys.implementation.cache_tag}-"
        self._current = self._stem + key
        # With a file for each signature and processor, machines that share a cache never collide.
        variant = digest(map(str, (signature, cpu_target.target_context.codegen().magic_tuple())))
        self._file_name, self._stamp = f"{self._current}-{variant}", key
        self._cache_file = self._file_in(self.cache_path)

    def _file_in(self, folder: str) -> IndexDataCacheFile:
        return IndexDataCacheFile(folder, self._file_name, self._stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if isinstance(self._impl.locator, _Unwritable):
            _warn_that_nothing_is_kept()
        # A full disk costs a compile next time; it is no reason to stop.
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)
            for old in Path(self.cache_path).glob(f"{self._stem}*"):
                if not old.name.startswith(self._current):
                    old.unlink()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Numba would first import all that it can compile, SciPy too: a third of a short run.
            rtsys.initialize(context)
            key = self._index_key(signature, context.codegen())
            others = (self._file_in(each).load(key) for each in _read_only_folders(self._py_func))
            found = self._cache_file.load(key) or next(filter(None, others), None)
            return found and self._impl.rebuild(context, found)
        except Exception:  # a damaged cache file fails in any of pickle's many ways
            with contextlib.suppress(OSError):
                self.flush()
            return None


class _Throwaway(_CacheLocator):  # type: ignore[misc]
    """Where `cache=True` in an agent file keeps its code: for no longer than the function lasts.

    Numba's cache would outlive both the arrays that it froze and the module name that it noted.
    """

    def __init__(self, file: str) -> None:
        self._py_file, self._folder = file, tempfile.TemporaryDirectory(prefix="dominosim-")

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Throwaway | None":
        return cls(file) if NOT_TO_CACHE in function.__builtins__ else None

    def get_cache_path(self) -> str:
        return self._folder.name

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return "agent"


CacheImpl._locator_classes.insert(0, _Throwaway)
