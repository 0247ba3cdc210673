"""A fast self-play simulator for dominoes."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from dominosim._errors import (
    AgentError,
    ClusterError,
    DominosimError,
    IllegalMoveError,
    InputError,
    StorageError,
)
from dominosim._version import VERSION as _VERSION

if _TYPE_CHECKING:
    from dominosim._commands.advantage import advantage
    from dominosim._commands.compare import compare
    from dominosim._commands.experiment import experiment
    from dominosim._commands.load import load
    from dominosim._commands.optimize import optimize
    from dominosim._commands.replay import replay
    from dominosim._commands.report import report
    from dominosim._commands.run import run
    from dominosim._commands.tournament import tournament
    from dominosim._commands.tune import tune
    from dominosim._result import Result
    from dominosim._show.replayed import Replay
    from dominosim._step.game import Game
    from dominosim._step.pieces import Event, Move, Tile
    from dominosim._step.position import Position
    from dominosim._step.view import View
    from dominosim._storage.stored import StoredRun

__version__ = _VERSION

__all__ = [
    "AgentError",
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
    "compare",
    "experiment",
    "load",
    "optimize",
    "replay",
    "report",
    "run",
    "tournament",
    "tune",
]

_CLASS_MODULES = {
    "Event": "_step.pieces",
    "Game": "_step.game",
    "Move": "_step.pieces",
    "Position": "_step.position",
    "Replay": "_show.replayed",
    "Result": "_result",
    "StoredRun": "_storage.stored",
    "Tile": "_step.pieces",
    "View": "_step.view",
}


def __getattr__(name: str) -> object:
    # Numba and pandas take seconds to import, and `dominosim --help` needs neither.
    if name in ("kit", "plots"):
        return _import_module(f"{__name__}.{name}")
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _CLASS_MODULES.get(name, f"_commands.{name}")
    value = globals()[name] = getattr(_import_module(f"{__name__}.{module}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
