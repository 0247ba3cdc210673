"""What an agent is: its parameters, and a way to seat it. The built-in agents' kind is here."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from dominosim._base.errors import InputError
from dominosim._base.inputs import LARGEST, match_name, parse_flag, parse_real, parse_whole
from dominosim._engine.records import Entrant, InfoState
from dominosim._engine.rules import Rules
from dominosim._jit.decorators import Helper, signature_of
from dominosim._jit.records import dtype_of

Setting = bool | int | float | str


@dataclass(frozen=True)
class Parameter:
    """The type of `default` is the parameter's type. A kernel gets one of `choices` by index."""

    default: Setting
    summary: str = ""
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    family: str | None = None  # the one family of games in which it matters, if so
    is_network: ClassVar[bool] = False

    def is_free_text(self, given: object) -> bool:
        """Whether a value may name a file, and so is never taken from a request or a folder."""
        return isinstance(self.default, str) and not self.choices

    def parse(self, name: str, given: object) -> Setting:
        if self.choices:
            return match_name(given, self.choices, f"value of {name}:")
        if isinstance(self.default, str):
            return str(given).strip()
        if isinstance(self.default, bool):
            if (flag := parse_flag(given)) is None:
                raise InputError(f"{name} takes true or false; got '{given}'.")
            return flag
        whole = isinstance(self.default, int)
        number = parse_whole(given) if whole else parse_real(given)
        low = -LARGEST if self.low is None else self.low
        high = LARGEST if self.high is None else self.high
        if number is None or not low <= number <= high:
            kind = "a whole number" if whole else "a number"
            bounded = number is not None or self.low is not None
            span = f" from {low:,} to {high:,}" if bounded else ""
            raise InputError(f"{name} takes {kind}{span}; got '{given}'.")
        return number


def parameter(default: Setting, summary: str, **limits: Any) -> Any:
    """Declare a field of a compiled agent's record to be a parameter."""
    return Parameter(default, summary, **limits)


# Given a Python agent, its parameters, the rules, its view's address and a seed: its move's index.
CallPython = Callable[[Callable[..., Any], Mapping[str, Setting], Rules, int, int], int]


class Seating(NamedTuple):
    """The table that an agent is about to play at."""

    rules: Rules
    view: InfoState
    call_python: CallPython
    lanes: bool = True  # whether its playouts may use them


class AgentDefinition(ABC):
    function: Callable[..., Any]
    parameters: dict[str, Parameter]
    built_in = False  # if so, it is identified by its declared version and not by its code
    base: Any = None  # the `Player` that makes its choices, as a habit has
    lane_policy: str | None = None  # "random" or "greedy", if the lanes can play in its stead

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.function) or "").split("\n")[0]

    def defaults(self, given: Mapping[str, Setting]) -> dict[str, Setting]:
        """Of every parameter, beside some that are given. Raises if those do not go together."""
        return {key: parameter.default for key, parameter in self.parameters.items()}

    def version(self, params: Mapping[str, Setting], rules: Rules) -> int:
        """A built-in agent raises this when it comes to play other moves with these settings."""
        return 1

    def compiled_as(self, params: Mapping[str, Setting], rules: Rules) -> "CompiledAgent | None":
        """The built-in kernel that plays for it."""
        return None

    def network(self, params: Mapping[str, Setting]) -> Setting | None:
        """The file that it judges by: "" for the shipped network, or None if it asks none."""
        files = (params[key] for key, each in self.parameters.items() if each.is_network)
        return next(files, None) if params.get("evaluator", "network") == "network" else None

    @abstractmethod
    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> object:
        """Fill `entrant`. The caller keeps the result alive while it plays."""


def params_record(entrant: Entrant, dtype: np.dtype[Any]) -> Any:
    """The entrant's room for parameters, as a record with the given fields."""
    room: Any = entrant.params.word
    return np.recarray(1, dtype, buf=room)[0]


Setup = Callable[[Any, Mapping[str, Setting], Seating], object]
Defaults = Callable[[Mapping[str, Setting]], Mapping[str, Setting]]
Version = int | Callable[[Mapping[str, Setting], Rules], int]


class CompiledAgent(AgentDefinition):
    """A cached kernel `(view, rng, params) -> index`, whose third annotation is a record class."""

    built_in = True

    def __init__(
        self,
        function: Callable[..., int],
        setup: Setup | None,
        version: Version,
        lane_policy: str | None,
        defaults: Defaults | None,
    ) -> None:
        self.function, self._defaults = function, defaults
        self.kernel = Helper(function, signature_of(function), cached=True)
        self._record = function.__annotations__["params"]
        self.parameters = {
            name: declared
            for name in dtype_of(self._record).names or ()
            if isinstance(declared := getattr(self._record, name, None), Parameter)
        }
        self._setup, self._version, self.lane_policy = setup, version, lane_policy

    def defaults(self, given: Mapping[str, Setting]) -> dict[str, Setting]:
        changed = self._defaults(given) if self._defaults else {}
        return {key: changed.get(key, usual) for key, usual in super().defaults(given).items()}

    def compiled_as(self, params: Mapping[str, Setting], rules: Rules) -> "CompiledAgent":
        return self

    def version(self, params: Mapping[str, Setting], rules: Rules) -> int:
        return self._version(params, rules) if callable(self._version) else self._version

    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> object:
        entrant.address = self.kernel.address()
        record = params_record(entrant, dtype_of(self._record))
        for name, value in params.items():
            choices = self.parameters[name].choices
            if choices or not isinstance(value, str):  # other text is for the set-up to read
                record[name] = (*choices, value).index(value) if choices else value
        return self._setup(record, params, seating) if self._setup else None


def compiled_agent(
    *,
    version: Version,
    setup: Setup | None = None,
    lane_policy: str | None = None,
    defaults: Defaults | None = None,
) -> Callable[[Callable[..., int]], CompiledAgent]:
    """Make an agent of a kernel. `setup` fills the fields of its record that are not parameters.

    `defaults` gives those that follow from the parameters that are given.
    """
    return lambda function: CompiledAgent(function, setup, version, lane_policy, defaults)
