"""An agent that keeps to a rule of thumb: another agent, shown only the moves that the rule wants.

The rule's condition is seated as an agent too. Its values say which moves it wants.
"""

import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numba
import numpy as np

from dominosim._base.errors import AgentError, InputError
from dominosim._engine.reading import move_count, set_value
from dominosim._engine.records import Entrant, InfoState, new_moves, notes_at
from dominosim._engine.rng import Rng, new_rng
from dominosim._engine.rules import Rules
from dominosim._game.asking.lazy_generator import LazyGenerator
from dominosim._game.bindings.codes import move_from
from dominosim._game.bindings.memory import at, overwrite
from dominosim._game.game import View
from dominosim._game.legality import move_index
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import at_address, call_at, copy
from dominosim._jit.records import Record, address_in_memory, allocate, dtype_of
from dominosim._players.compiling import compile_for_view, draws_globally
from dominosim._players.definition import AgentDefinition, Seating, Setting, params_record
from dominosim._players.functions import NumbaAgent, PythonAgent, PythonSeat
from dominosim._players.player import Player, Seated, resolve_agent

_FAILED = -1  # no move has this index, so the engine stops and asks the seat what went wrong


class Entrants(Record):
    condition: Entrant
    player: Entrant  # the base; NumPy has its own use for that name


class HabitSettings(Record):
    entrants: int  # by address, as they would not fit in an agent's room for parameters


_entrants_at = at_address(Entrants)


@inline
def _move_value(view: InfoState, source: int, target: int) -> None:
    value, view.values[source] = view.values[source], math.nan
    view.values[target] = value
    if view.notes:
        notes_at(view.notes).errors[target] = notes_at(view.notes).errors[source]


@routine
def _keep_habit(view: InfoState, rng: Rng, params: HabitSettings) -> int:
    condition, base = _entrants_at(params.entrants).condition, _entrants_at(params.entrants).player
    moves, legal, wanted, unused = view.moves, new_moves(), new_moves(), new_rng()
    copy(unused, rng)  # the base's luck is the same whatever kind of function the condition is
    if call_at(condition.address, view, unused, condition.params) < 0:
        return _FAILED
    legal.count, wanted.count = moves.count, 0
    for index in range(moves.count):
        legal.move[index] = moves.move[index]
        if view.values[index]:
            wanted.move[wanted.count] = index
            wanted.count += 1
        view.values[index] = math.nan
    if wanted.count == 0:
        return call_at(base.address, view, rng, base.params)
    if wanted.count == 1:
        return wanted.move[0]

    moves.count = wanted.count
    for position in range(wanted.count):
        moves.move[position] = legal.move[wanted.move[position]]
    choice = call_at(base.address, view, rng, base.params)
    moves.count = legal.count
    for position in range(wanted.count - 1, -1, -1):
        moves.move[position] = legal.move[position]
        _move_value(view, position, wanted.move[position])
    return wanted.move[choice] if 0 <= choice < wanted.count else _FAILED


class _NumbaCondition(NumbaAgent):
    def _compile(self, *parameters: Any) -> tuple[Any, bool]:
        wants, answer = compile_for_view(self._dispatcher, self._name, numba.int64, *parameters)
        if not isinstance(answer, numba.types.Boolean | numba.types.Integer):
            raise AgentError(f"{self._name} must return True or False, not {answer}.")

        def mark(view: InfoState, rng: Rng, *settings: Any) -> int:
            for index in range(move_count(view)):
                set_value(view, index, wants(view, index, *settings) != 0)
            return 0

        return numba.njit(mark), draws_globally(wants)


class _PythonCondition(PythonAgent):
    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> PythonSeat:
        def mark(view: View, rng: object) -> object:
            marks = [bool(self.function(view, move, **params)) for move in view.moves]
            seating.view.values[: len(marks)] = marks
            return view.moves[0]

        return PythonAgent(mark, "").seat(entrant, {}, seating)


def _ask_among_wanted(
    function: Callable[..., Any],
    params: Mapping[str, object],
    rules: Rules,
    address: int,
    entropy: int,
) -> int:
    """Call a Python base. One that looks past `view.moves` may name another: then draw lots."""
    live = at(InfoState, address)
    whole, view = (View(rules, live, live.table.turn, live.hand) for _ in range(2))
    overwrite(view._copy.moves, live.moves)
    view._moves = tuple(map(move_from, live.moves.move[: live.moves.count]))
    move = whole.moves[move_index(whole, function(view, LazyGenerator(entropy), **params))]
    return view.moves.index(move) if move in view.moves else entropy % len(view.moves)


class _Seats(NamedTuple):
    entrants: Entrants
    condition: object
    base: Seated

    @property
    def error(self) -> BaseException | None:
        return getattr(self.condition, "error", None) or self.base.error


class Habit(AgentDefinition):
    """What `habit` returns. Its parameters are its condition's."""

    base: Player

    def __init__(self, wants: Callable[..., Any], base: object) -> None:
        self.function, self.base = wants, resolve_agent(base)
        name = getattr(wants, "__name__", type(wants).__name__)
        self.__name__, self.__module__ = f"habit({name}, {self.base.label})", wants.__module__
        kind = _NumbaCondition if numba.extending.is_jitted(wants) else _PythonCondition
        self._condition = kind(wants, name)
        self.parameters = self._condition.parameters

    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> _Seats:
        entrants = allocate(Entrants)
        entrant.address = _keep_habit.address()  # type: ignore[attr-defined]
        params_record(entrant, dtype_of(HabitSettings)).entrants = address_in_memory(entrants)
        return _Seats(
            entrants,
            self._condition.seat(entrants.condition, params, seating),
            self.base.seat(entrants.player, seating._replace(call_python=_ask_among_wanted)),
        )

    def __call__(self, view: View, rng: np.random.Generator) -> object:
        return view.ask(self, seed=int(rng.integers(1 << 62)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Habit, (self.function, self.base)

    def __repr__(self) -> str:
        return self.__name__


def habit(wants: Callable[..., Any], base: object = "neural") -> Callable[..., object]:
    """An agent that plays as `base`, but only among the moves that `wants`, if there are any.

    `wants(view, move)` returns True or False. A `numba.njit` one takes the move's index, and reads
    the view through `kit`. Any further arguments, with their defaults, are the agent's parameters.
    """
    try:
        inspect.signature(getattr(wants, "py_func", wants)).bind(None, None)
    except (TypeError, ValueError):
        raise InputError(
            "A habit's condition is a function of (view, move), and then only of arguments that"
            f" have defaults; got {wants!r}."
        ) from None
    return Habit(wants, base)
