"""What an agent is, apart from its parameters' values. This file has the built-in agents' kind."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from dominosim._engine.jit import Helper, signature_of
from dominosim._engine.layout import dtype_of
from dominosim._engine.state import Entrant, View
from dominosim._lineup.parameters import Parameter, Setting
from dominosim._rules import Rules


class AgentDefinition(ABC):
    function: Callable[..., Any]
    parameters: dict[str, Parameter]
    built_in = False  # if so, it is identified by its declared version and not by its code

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.function) or "").split("\n")[0]

    def version(self, params: Mapping[str, Setting], rules: Rules) -> int:
        """A built-in agent raises this when it comes to play other moves with these settings."""
        return 1

    @abstractmethod
    def seat(
        self, entrant: Entrant, params: Mapping[str, Setting], rules: Rules, view: View
    ) -> object:
        """Fill `entrant`, to play at `view`. The caller keeps the result alive while it plays."""


def params_record(entrant: Entrant, dtype: np.dtype[Any]) -> Any:
    """The entrant's room for parameters, as a record with the given fields."""
    room: Any = entrant.params.word
    return np.recarray(1, dtype, buf=room)[0]


Setup = Callable[[Any, Rules, View], object]
Version = int | Callable[[Mapping[str, Setting], Rules], int]


class CompiledAgent(AgentDefinition):
    """A cached kernel `(view, rng, params) -> index`, whose third annotation is a record class."""

    built_in = True

    def __init__(self, function: Callable[..., int], setup: Setup | None, version: Version) -> None:
        self.function = function
        self.kernel = Helper(function, signature_of(function), cached=True)
        self._record = function.__annotations__["params"]
        self.parameters = {
            name: declared
            for name, declared in vars(self._record).items()
            if isinstance(declared, Parameter)
        }
        self._setup, self._version = setup, version

    def version(self, params: Mapping[str, Setting], rules: Rules) -> int:
        return self._version(params, rules) if callable(self._version) else self._version

    def seat(
        self, entrant: Entrant, params: Mapping[str, Setting], rules: Rules, view: View
    ) -> object:
        entrant.address = self.kernel.address()
        record = params_record(entrant, dtype_of(self._record))
        for name, value in params.items():
            choices = self.parameters[name].choices
            record[name] = choices.index(str(value)) if choices else value
        return self._setup(record, rules, view) if self._setup else None


def compiled_agent(
    *, version: Version, setup: Setup | None = None
) -> Callable[[Callable[..., int]], CompiledAgent]:
    """Make an agent of a kernel. `setup` fills the fields of its record that are not parameters."""
    return lambda function: CompiledAgent(function, setup, version)
