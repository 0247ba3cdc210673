"""Users' agents: a Numba function or a plain Python one, `(view, rng, name=default, ...)`."""

import ctypes
import inspect
import numbers
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaError

from dominosim._base.errors import AgentError, InputError
from dominosim._engine.records import MAX_PARAMETERS, Entrant, InfoState, Params
from dominosim._engine.rng import Rng, random_bits
from dominosim._engine.rules import Rules
from dominosim._jit.decorators import Helper, routine
from dominosim._jit.intrinsics import call_back, fields_of
from dominosim._jit.read_only import REFUSAL, ReadOnly, guarded, read_only
from dominosim._jit.records import Record, dtype_of, numba_type
from dominosim._network.network import Network
from dominosim._players.definition import (
    AgentDefinition,
    Parameter,
    Seating,
    Setting,
    params_record,
)
from dominosim._players.networks import NetworkFile, NetworkParameter, TrainedNetwork, shipped_for


class AnyNetwork(str):
    """As the default of a Numba agent's argument, it asks for a value network."""


def define(function: object, name: str) -> AgentDefinition:
    if isinstance(function, AgentDefinition):
        return function
    if numba.extending.is_jitted(function):
        return NumbaAgent(function, name)
    if not callable(function) or isinstance(function, type):
        raise AgentError(f"{name} is not an agent: it must be a function of (view, rng).")
    return PythonAgent(function, name)


def _keyword_parameters(function: Callable[..., Any], name: str) -> dict[str, Parameter]:
    """The arguments after the first two whose defaults are numbers, flags or text."""
    signature = inspect.signature(function)
    try:
        given = signature.bind(None, None).arguments
    except TypeError:
        raise AgentError(
            f"{name} takes {signature}, but an agent takes (view, rng), and then only"
            " arguments that have defaults."
        ) from None
    kinds = ((bool, bool), (numbers.Integral, int), (numbers.Real, float), (str, str))
    found = {}
    for key, argument in signature.parameters.items():
        plain = next((plain for kind, plain in kinds if isinstance(argument.default, kind)), None)
        if plain and key not in given:
            found[key] = Parameter(plain(argument.default))
    return found


class NumbaAgent(AgentDefinition):
    def __init__(self, dispatcher: Any, name: str) -> None:
        self.function = dispatcher.py_func
        self.parameters = _keyword_parameters(self.function, name)
        extra = list(inspect.signature(self.function).parameters.values())[2:]
        kinds: dict[str, type] = {key: type(p.default) for key, p in self.parameters.items()}
        for argument in extra:
            if isinstance(argument.default, AnyNetwork):
                self.parameters[argument.name] = NetworkParameter("")
                kinds[argument.name] = Network
        fields = [(key, dtype_of(kind)) for key, kind in kinds.items() if kind is not str]
        self._dispatcher, self._name, self._dtype = dispatcher, name, np.dtype(fields, align=True)
        if len(fields) != len(extra) or self._dtype.itemsize > dtype_of(Params).itemsize:
            raise AgentError(
                f"{name} may have up to {MAX_PARAMETERS} arguments after (view, rng), and the"
                " default of each must be a number, True or False, or kit.NETWORK."
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return NumbaAgent, (self._dispatcher, self._name)

    @cached_property
    def _kernel(self) -> Helper:
        choose, params_type = self._dispatcher, numba.from_dtype(self._dtype)

        def spread_parameters(view: InfoState, rng: Rng, params: Any) -> Any:
            return choose(read_only(view), rng, *read_only(fields_of(params)))

        seen = (numba_type(InfoState), numba_type(Rng))
        arguments = (
            ReadOnly(seen[0]),
            seen[1],
            *(guarded(each) for _, each in params_type.members),
        )
        try:
            choose.compile(arguments)
        except NumbaError as error:
            raise _not_compiled(self._name, str(error)) from error
        except KeyError as error:  # how Numba reports a field that a record lacks
            raise _not_compiled(self._name, f"Unknown attribute {error}") from error
        except AttributeError as error:
            cause = f"{error}. It fails so at `+=` on a read-only array, such as those of the view."
            raise _not_compiled(self._name, cause) from error
        result = choose.overloads[arguments].signature.return_type
        if not isinstance(result, numba.types.Integer):
            raise AgentError(f"{self._name} must return the index of its move, not {result}.")
        return Helper(spread_parameters, numba.int64(*seen, params_type), cached=False)

    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> object:
        entrant.address = self._kernel.address()
        networks = []
        for key, value in params.items():
            record = params_record(entrant, self._dtype)
            if isinstance(self.parameters[key], NetworkParameter):
                networks.append(self._network(key, value, seating.rules))
                networks[-1].fill(record[key])
            else:
                record[key] = value
        return networks

    def _network(self, key: str, given: Setting, rules: Rules) -> TrainedNetwork:
        trained = given.for_rules(rules) if isinstance(given, NetworkFile) else shipped_for(rules)
        if trained is None:
            raise InputError(
                f"{self._name} needs a network, and no shipped one fits {rules.preset} with"
                f" {rules.players} players and these options. Train one with `dominosim learn`,"
                f" and give its file as {key}=FILE."
            )
        return trained


class WritesToView(AgentError):
    pass


def _not_compiled(name: str, message: str) -> AgentError:
    """Numba's own account would spell out the view's whole type."""
    place = re.search(r'File "(.+)", line (\d+)', message)
    place = place or re.search(r'lowering ".*" at (.+) \((\d+)\)', message)
    where = f" ({place[1]}, line {place[2]})" if place else ""
    cure = "A Numba agent uses its view and rng through the functions of dominosim.kit."
    if REFUSAL in message:
        return WritesToView(f"{REFUSAL}, but {name} writes to it{where}. {cure}")
    if lacking := re.search(r"Unknown attribute ('\w+')( of type read-only|$)", message):
        message = f"there is no attribute {lacking[1]}{where}. {cure}"
    view = str(ReadOnly(numba_type(InfoState)))
    return AgentError(f"Numba cannot compile {name}: {message.replace(view, 'view')}")


class _Callback(Record):
    address: int
    entropy: int  # from the seat's stream, to seed the generator that the function is handed


@routine
def _ask_python(view: InfoState, rng: Rng, params: _Callback) -> int:
    params.entropy = random_bits(rng)
    return call_back(params.address)


class PythonSeat:
    """A Python agent at one table. An exception cannot cross the kernel, so it waits here."""

    def __init__(self, choose: Callable[[int], int], record: _Callback) -> None:
        self.error: BaseException | None = None
        self._choose, self._record = choose, record
        self._callback = ctypes.CFUNCTYPE(ctypes.c_int64)(self._call)
        record.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def _call(self) -> int:
        try:
            return self._choose(int(self._record.entropy) % 2**64)
        except BaseException as error:
            self.error = error
            return -1


class PythonAgent(AgentDefinition):
    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self.function = function
        self.parameters = _keyword_parameters(function, name)

    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> PythonSeat:
        entrant.address = _ask_python.address()  # type: ignore[attr-defined]
        rules, view, call_python = seating
        return PythonSeat(
            lambda entropy: call_python(self.function, params, rules, view, entropy),
            params_record(entrant, dtype_of(_Callback)),
        )
