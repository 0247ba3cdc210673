"""An agent file's own imports.

Python keeps one module of each name, so two agents that each have a `helper.py` would share one.
Here each file has a private set, which is swapped into `sys.modules` while it imports.
"""

import builtins
import pkgutil
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakSet

from dominosim._jit.cache import NOT_TO_CACHE
from dominosim._players.provenance.reads import SITES, WATCHER, Reads

Modules = dict[str, ModuleType]

_NEVER_NEIGHBOURS = {"__main__", "dominosim", "dominosim_agents", *sys.stdlib_module_names}
_swapping = threading.RLock()
_private: WeakSet[ModuleType] = WeakSet()
_homes: dict[str, set[object]] = defaultdict(set)  # where the modules of each name have come from


class Namespace:
    """It owns what is found in its folder, or in one that its code adds to `sys.path`."""

    def __init__(self, folder: Path) -> None:
        self.reads = Reads()
        self._folder = str(folder)
        self._added: list[str] = []
        self._outer_path: list[str] = []
        self._own: dict[str, Modules] = {}  # by top-level name, as is the next
        self._hidden: dict[str, Modules] = {}
        self._imported: dict[tuple[object, ...], ModuleType] = {}
        marks = {"__import__": self._import, WATCHER: self.reads, NOT_TO_CACHE: True}
        self._builtins = vars(builtins) | marks

    def run(self, module: ModuleType, source: bytes) -> None:
        vars(module)["__builtins__"] = self._builtins
        with self._swapped_in():
            exec(compile(source, str(module.__file__), "exec", dont_inherit=True), vars(module))

    def find_spec(self, name: str, path: Sequence[str] | None, _target: Any = None) -> Any:
        """Serves as the first finder of `sys.meta_path`."""
        if not self._claim(name.partition(".")[0]):
            return None
        spec = PathFinder.find_spec(name, path or self._search_path())
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(self, spec)
        elif spec and spec.submodule_search_locations:  # left alone, it would follow sys.path
            spec.submodule_search_locations = [*spec.submodule_search_locations]
        return spec

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        key = (name, tuple(fromlist or ()), level and (level, globals["__package__"]))
        if key not in self._imported:  # one inside a function is asked for at every move
            with self._swapped_in():
                if not level:
                    self._claim(name.partition(".")[0])
                self._imported[key] = __import__(name, globals, locals, fromlist or (), level)
        return self._imported[key]

    def _search_path(self) -> list[str]:
        return [*(each for each in sys.path if each not in self._outer_path), self._folder]

    def _claim(self, name: str) -> bool:
        if name not in self._own and (found := self._neighbour(name)):
            _homes[name].add(found.origin or self._folder)
            self._own[name], self._hidden[name] = {}, _take(name)
        return name in self._own

    def _neighbour(self, name: str) -> ModuleSpec | None:
        if name in _NEVER_NEIGHBOURS:
            return None
        found, loaded = PathFinder.find_spec(name, self._search_path()), sys.modules.get(name)
        if not found or PathFinder.find_spec(name, SITES):
            return None
        if loaded is None or loaded in _private:
            return found
        # One that the user has imported may hold their settings. A bare folder yields to a module.
        return None if found.origin in (None, getattr(loaded, "__file__", None)) else found

    @contextmanager
    def _swapped_in(self) -> Iterator[None]:
        with _swapping:
            if self in sys.meta_path:
                yield
                return
            self._outer_path, self._hidden = sys.path[:], {name: _take(name) for name in self._own}
            sys.path[:0] = self._added
            sys.meta_path.insert(0, self)
            try:
                for modules in self._own.values():
                    sys.modules.update(modules)
                for neighbour in pkgutil.iter_modules([self._folder]):
                    self._claim(neighbour.name)
                yield
            finally:
                sys.meta_path.remove(self)
                self._added, sys.path[:] = self._search_path()[:-1], self._outer_path
                for name, hidden in self._hidden.items():
                    self._swap_out(name, hidden)

    def _swap_out(self, name: str, hidden: Modules) -> None:
        own = self._own[name] = _take(name)
        _private.update(module for module in own.values() if isinstance(module, ModuleType))
        if name in hidden and hidden[name] not in _private:
            sys.modules.update(hidden)
        elif len(_homes[name]) == 1:  # pickle looks there; with a namesake, it had better fail
            sys.modules.update(own or hidden)


def _take(package: str) -> Modules:
    if package not in sys.modules:
        return {}
    names = [name for name in [*sys.modules] if name.partition(".")[0] == package]
    return {name: sys.modules.pop(name) for name in names}


class _Loader(SourceFileLoader):
    """Loads from the source, since Python's own cache misses an edit made within the second."""

    def __init__(self, namespace: Namespace, spec: ModuleSpec) -> None:
        super().__init__(spec.name, str(spec.origin))
        self._namespace = namespace

    def exec_module(self, module: ModuleType) -> None:
        self._namespace.run(module, self._namespace.reads.source_of(self.path))
