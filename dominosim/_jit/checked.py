"""Users' Numba functions, compiled so that an index out of bounds raises, with its file and line.

Numba checks no bounds by default, and what it raises when asked to has no line.
"""

from contextlib import suppress
from itertools import chain
from typing import Any

import numba
from numba.core import ir
from numba.core.callconv import CPUCallConv
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.consts import ConstantInference
from numba.core.cpu import CPUContext
from numba.core.errors import ConstantInferenceError
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import InlineClosureLikes

from dominosim._jit.decorators import configured

# Code that is pasted into its caller, or run in parallel, would escape the checks.
_OPTIONS = {"boundscheck": True, "inline": "never", "parallel": False}
_TRUSTED = ("dominosim", "dominosim_agents", "numba")


def compile_checked(function: Any, arguments: tuple[Any, ...]) -> Any:
    """Return a checked twin of a jitted function, compiled for these types of argument."""
    # The setting reaches what has no twin, such as the methods of a jitclass.
    with global_compiler_lock, configured(BOUNDSCHECK=1):
        (twin := _twin_of(function)).compile(arguments)
    return twin


def _twin_of(function: Any) -> Any:
    """The function itself may have been compiled already, without checks."""
    if "checked_twin" not in vars(function):
        options = function.targetoptions | _OPTIONS
        twin = numba.jit(locals=function.locals, pipeline_class=_Compiler, **options)
        twin = function.checked_twin = twin(function.py_func)
        twin.checked_twin = twin
        if not function._can_compile:  # its signatures were declared, and convert its arguments
            for signature in function.nopython_signatures:
                twin.compile(signature)
            twin.disable_compile()
    return function.checked_twin


@register_pass(mutates_CFG=False, analysis_only=False)
class _CallTwins(FunctionPass):  # type: ignore[misc]
    """Puts its twin in the place of each function that the code names."""

    _name = "dominosim_call_twins"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        assignments = (block.find_insts(ir.Assign) for block in code.blocks.values())
        for assignment in chain.from_iterable(assignments):
            with suppress(ConstantInferenceError):
                named = code.infer_constant(assignment.target)
                if numba.extending.is_jitted(named) and not _is_trusted(named):
                    assignment.value = ir.Global(named.__name__, _twin_of(named), assignment.loc)
        code._definitions = build_definitions(code.blocks)
        code._consts = ConstantInference(code)
        return True


def _is_trusted(function: Any) -> bool:
    return str(function.py_func.__module__).partition(".")[0] in _TRUSTED


class _RaisingWithLine(CPUCallConv):  # type: ignore[misc]
    def return_user_exc(
        self, builder: Any, exc: Any, exc_args: Any = None, loc: Any = None, func_name: Any = None
    ) -> None:
        loc = loc or getattr(builder, "users_line", None)
        super().return_user_exc(builder, exc, exc_args, loc, func_name or "<numba>")


class _Context(CPUContext):  # type: ignore[misc]
    call_conv = property(_RaisingWithLine)


class _Lower(Lower):  # type: ignore[misc]
    def init(self) -> None:
        super().init()
        self.context.__class__ = _Context  # it is this function's own copy

    def lower_inst(self, inst: Any) -> None:
        self.builder.users_line = inst.loc
        super().lower_inst(inst)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "dominosim_lowering"
    lowering_class = _Lower


class _Compiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        steps = DefaultPassBuilder.define_nopython_pipeline(self.state)
        steps.add_pass_after(_CallTwins, InlineClosureLikes)
        steps.passes = [(_Lowering if s is NativeLowering else s, what) for s, what in steps.passes]
        steps.finalize()
        return [steps]
