"""A fast self-play simulator for dominoes."""

import sys as _sys
from importlib import import_module as _import_module
from importlib.machinery import ModuleSpec as _ModuleSpec
from typing import TYPE_CHECKING as _TYPE_CHECKING

from dominosim._base.errors import (
    AgentError,
    ClusterError,
    DominosimError,
    IllegalMoveError,
    InputError,
    StorageError,
)
from dominosim._base.version import VERSION as _VERSION

if _TYPE_CHECKING:
    from dominosim._base.pieces import Event, Move, Tile
    from dominosim._commands.advantage import advantage
    from dominosim._commands.analyze import analyze
    from dominosim._commands.compare import compare
    from dominosim._commands.experiment import experiment
    from dominosim._commands.exploit import exploit
    from dominosim._commands.export import export
    from dominosim._commands.ladder import ladder
    from dominosim._commands.learn import learn
    from dominosim._commands.optimize import optimize
    from dominosim._commands.replay import replay
    from dominosim._commands.report import report
    from dominosim._commands.run import run
    from dominosim._commands.tournament import tournament
    from dominosim._commands.tune import tune
    from dominosim._game.asking.habit import habit
    from dominosim._game.game import Game, Position, View
    from dominosim._game.replays.replay import Replay
    from dominosim._review.record.writer import record_of
    from dominosim._stats.estimate import estimate
    from dominosim._store.batches import Batches
    from dominosim._store.result import Result
    from dominosim._store.stored import StoredRun, load

__version__ = _VERSION

__all__ = [
    "AgentError",
    "Batches",
    "ClusterError",
    "DominosimError",
    "Event",
    "Game",
    "IllegalMoveError",
    "InputError",
    "Move",
    "Position",
    "Replay",
    "Result",
    "StorageError",
    "StoredRun",
    "Tile",
    "View",
    "advantage",
    "analyze",
    "compare",
    "estimate",
    "experiment",
    "exploit",
    "export",
    "habit",
    "ladder",
    "learn",
    "load",
    "optimize",
    "record_of",
    "replay",
    "report",
    "run",
    "tournament",
    "tune",
]

# The other names are commands.
_MODULES = {
    **dict.fromkeys(("Event", "Move", "Tile"), "_base.pieces"),
    **dict.fromkeys(("Game", "Position", "View"), "_game.game"),
    **dict.fromkeys(("StoredRun", "load"), "_store.stored"),
    "Batches": "_store.batches",
    "Replay": "_game.replays.replay",
    "Result": "_store.result",
    "estimate": "_stats.estimate",
    "habit": "_game.asking.habit",
    "record_of": "_review.record.writer",
}


class _OldModules:
    """Finds the modules that pickles of release 0.1.0 name, in `_old_pickles`."""

    _PACKAGES = ("_step", "_rules", "_show", "_storage", "_plots")
    _MODULES = ("_result", "_errors", "_engine.state")

    def find_spec(self, name: str, *_where: object) -> _ModuleSpec | None:
        package, _, inner = name.partition(".")
        old = inner in self._MODULES or inner.partition(".")[0] in self._PACKAGES
        return _ModuleSpec(name, self, is_package=True) if old and package == __name__ else None  # type: ignore[arg-type]

    def create_module(self, _spec: _ModuleSpec) -> None:
        pass

    def exec_module(self, module: object) -> None:
        reader = _import_module(f"{__name__}._old_pickles")
        vars(module)["__getattr__"] = lambda name: getattr(reader, name)


_sys.meta_path.append(_OldModules())


def __getattr__(name: str) -> object:
    # Numba and pandas take seconds to import, and `dominosim --help` needs neither.
    if name in ("kit", "plots"):
        return _import_module(f"{__name__}.{name}")
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _MODULES.get(name, f"_commands.{name}")
    value = globals()[name] = getattr(_import_module(f"{__name__}.{module}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
