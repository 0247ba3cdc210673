"""Users' agents: a Numba function or a plain Python one, `(view, rng, name=default, ...)`."""

import ctypes
import inspect
import numbers
import random
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

import numba
import numpy as np

from dominosim._base.errors import AgentError
from dominosim._engine.lanes.playouts import LaneKit, fit_out
from dominosim._engine.records import MAX_PARAMETERS, Entrant, InfoState, Params
from dominosim._engine.rng import Rng, random_bits, subkey
from dominosim._jit.decorators import Helper, routine
from dominosim._jit.intrinsics import call_back, fields_of
from dominosim._jit.read_only import guarded, read_only
from dominosim._jit.records import Record, address_in_memory, dtype_of, numba_type
from dominosim._network.network import Network
from dominosim._players.compiling import compile_for_view, draws_globally
from dominosim._players.definition import (
    AgentDefinition,
    Parameter,
    Seating,
    Setting,
    params_record,
)
from dominosim._players.global_generators import Watch
from dominosim._players.networks.files import NetworkParameter, seat_network


class AnyNetwork(str):
    """As the default of a Numba agent's argument, it asks for a value network."""


class AnyLanes:
    """As the default of a Numba agent's argument, it asks for lanes to play rounds out in."""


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
            elif isinstance(argument.default, AnyLanes):
                kinds[argument.name] = LaneKit
        self._lanes = [key for key, kind in kinds.items() if kind is LaneKit]
        named = (each.name for each in extra if kinds.get(each.name, str) is not str)
        fields = [(key, dtype_of(kinds[key])) for key in named]
        self._dispatcher, self._name, self._dtype = dispatcher, name, np.dtype(fields, align=True)
        if len(fields) != len(extra) or self._dtype.itemsize > dtype_of(Params).itemsize:
            raise AgentError(
                f"{name} may have up to {MAX_PARAMETERS} arguments after (view, rng), and the"
                " default of each must be a number, True or False, kit.NETWORK or kit.LANES."
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return NumbaAgent, (self._dispatcher, self._name)

    def _compile(self, *parameters: Any) -> tuple[Any, bool]:
        """What to call with the view, the stream and the parameters, and `draws_globally` of it."""
        choose, result = compile_for_view(
            self._dispatcher, self._name, numba_type(Rng), *parameters
        )
        if not isinstance(result, numba.types.Integer):
            raise AgentError(f"{self._name} must return the index of its move, not {result}.")
        return choose, draws_globally(choose)

    @cached_property
    def _kernel(self) -> Helper:
        params_type = numba.from_dtype(self._dtype)
        choose, draws = self._compile(*(guarded(each) for _, each in params_type.members))

        def spread_parameters(view: InfoState, rng: Rng, params: Any) -> Any:
            if draws:  # compiled code has these generators once for each thread
                seeds = subkey(rng.state, view.events)
                random.seed(seeds % 2**32)
                np.random.seed(seeds // 2**32 % 2**32)
            return choose(read_only(view), rng, *read_only(fields_of(params)))

        signature = numba.int64(numba_type(InfoState), numba_type(Rng), params_type)
        return Helper(spread_parameters, signature, cached=False)

    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> object:
        entrant.address = self._kernel.address()
        record = params_record(entrant, self._dtype)
        kept = [fit_out(record[key], seating.rules) for key in self._lanes]
        for key, value in params.items():
            if isinstance(self.parameters[key], NetworkParameter):
                kept.append(seat_network(record[key], value, seating.rules))
            else:
                record[key] = value
        return kept


class _Callback(Record):
    entropy: int  # from the seat's stream, to seed the generator that the function is handed
    address: int


@routine
def _ask_python(view: InfoState, rng: Rng, params: _Callback) -> int:
    params.entropy = random_bits(rng)
    return call_back(params.address)


class PythonSeat:
    """A Python agent at one table. An exception cannot cross the kernel, so it waits here."""

    def __init__(self, choose: Callable[[int], int], record: _Callback) -> None:
        self.error: BaseException | None = None
        self._choose = choose
        self._entropy = ctypes.c_uint64.from_address(address_in_memory(record))
        self._callback = ctypes.CFUNCTYPE(ctypes.c_int64)(self._call)
        record.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def _call(self) -> int:
        try:
            return self._choose(self._entropy.value)
        except BaseException as error:
            self.error = error
            return -1


class PythonAgent(AgentDefinition):
    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self.function = function
        self.parameters = _keyword_parameters(function, name)
        self._generators = Watch()

    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> PythonSeat:
        entrant.address = _ask_python.address()  # type: ignore[attr-defined]
        view = address_in_memory(seating.view)
        choose = partial(seating.call_python, self.function, params, seating.rules, view)
        record = params_record(entrant, dtype_of(_Callback))
        return PythonSeat(partial(self._think, choose), record)

    def _think(self, choose: Callable[[int], int], entropy: int) -> int:
        return self._generators.repeatably(partial(choose, entropy), entropy)
