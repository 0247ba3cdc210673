"""A user's Numba function from a view to a number, as the value of an agent's parameter."""

from functools import cached_property
from typing import Any

import numba

from dominosim._base.digests import digest
from dominosim._base.errors import AgentError, InputError
from dominosim._engine.records import InfoState
from dominosim._jit.decorators import Helper, signature_of
from dominosim._jit.read_only import read_only
from dominosim._jit.records import Record
from dominosim._players.compiling import compile_for_view, draws_globally
from dominosim._players.definition import Parameter, Setting
from dominosim._players.provenance import CodeFile


class Answer(Record):
    value: float


class _Compiled:
    def __init__(self, function: Any, title: str) -> None:
        if not numba.extending.is_jitted(function):
            raise AgentError(f"{title} must be a Numba function of a view. Put @numba.njit on it.")
        self._function, self._title = function, title

    @cached_property
    def kernel(self) -> Helper:
        checked, result = compile_for_view(self._function, self._title)
        if not isinstance(result, numba.types.Integer | numba.types.Float | numba.types.Boolean):
            raise AgentError(f"{self._title} must return a number, not {result}.")
        if draws_globally(checked):
            raise AgentError(f"{self._title} draws random numbers. It must go by the view alone.")

        def call(view: InfoState, answer: Answer) -> int:
            answer.value = checked(read_only(view))
            return 0

        return Helper(call, signature_of(call), cached=False)


class UserFunction(str):
    """`FILE.py:function`, as it was typed. The file goes with it, to Dask's workers too."""

    code: CodeFile

    @property
    def digest(self) -> str:
        return digest([self.code.digest, self.code.inputs])

    @property
    def compiled(self) -> _Compiled:
        """Its `kernel.address()` is for `call_at(address, view, answer)`."""
        return self.code.function(self.rpartition(":")[2].strip(), _Compiled)


class FunctionParameter(Parameter):
    """One of its `choices`, or else a `UserFunction`, which a kernel gets as the next index."""

    def is_free_text(self, given: object) -> bool:
        return ".py" in str(given).lower()

    def parse(self, name: str, given: object) -> Setting:
        if isinstance(given, UserFunction):
            return given
        if not self.is_free_text(given):
            return super().parse(name, given)
        function = UserFunction(str(given).strip())
        path = function.rpartition(":")[0].strip()
        if not path.lower().endswith(".py"):
            raise InputError(f"For {name}, name the function in the file too: {given}:my_function.")
        function.code = CodeFile.read(path)
        function.compiled  # noqa: B018  # a wrong name is refused before any game
        return function
