"""The project's Numba decorators: `kernel`, `routine`, `inline`, `shared` and `template`.

All but the last take the signature from the function's annotations and compile it once, on first
use. Left to itself, Numba compiles a copy for each integer width and literal that a caller passes.
"""

import contextlib
import copy
import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding as llvm
from numba.core import config, event, imputils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from dominosim._base.errors import InputError
from dominosim._jit.cache import SourceKeyedCache, cache_key
from dominosim._jit.records import numba_type

F = TypeVar("F", bound=Callable[..., Any])

# Kernels keep their data in records and allocate nothing, so they need no reference counts.
_OPTIONS = {"nopython": True, "no_cfunc_wrapper": True, "error_model": "numpy", "_nrt": False}
_NEEDS_JIT = (
    "The engine cannot run with NUMBA_DISABLE_JIT=1: unset it, and debug a Numba agent with print()"
    " and `dominosim check-agent`."
)


@contextlib.contextmanager
def configured(**settings: object) -> Iterator[None]:
    """Change Numba's settings for a while."""
    before = {name: getattr(config, name) for name in settings}
    vars(config).update(settings)
    try:
        yield
    finally:
        vars(config).update(before)


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """A Numba dispatcher with one signature, compiled when first needed."""

    def __init__(
        self, function: Callable[..., Any], signature: Any, cached: bool, **options: bool
    ) -> None:
        super().__init__(function, targetoptions=_OPTIONS | options)
        self.signature = signature
        # Taken now, so that it describes the code in memory even if the file is edited later.
        self._key = cache_key(function.__module__, inspect.getfile(function)) if cached else None

    def compile(self, _requested: Any = None) -> Any:
        key, self._key = self._key, None
        if key:
            self._cache = SourceKeyedCache(self.py_func, key, self.signature)
        if config.DISABLE_JIT:
            raise InputError(_NEEDS_JIT)
        # Most loops here run two or three times, and vectorising those slows play and compiling.
        # Bounds checks that are meant for a user's agent must not reach our cached code.
        with global_compiler_lock, configured(LOOP_VECTORIZE=0, BOUNDSCHECK=None):
            entry = super().compile(self.signature)
        compiled = self.overloads[self.signature.args]
        # Callers inherit these from the library, but one that comes from the cache has lost them.
        compiled.library._reload_init.update(compiled.reload_init or ())
        return entry

    def fold_argument_types(self, args: Any, keywords: Any) -> Any:
        # Lets a recursive call match the signature that is being compiled.
        return super().fold_argument_types(args, keywords)[0], self.signature.args

    def address(self) -> int:
        """Where the machine code is, for `call_at`."""
        self.compile()
        compiled = self.overloads[self.signature.args]
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))

    def __reduce__(self) -> str:
        return str(self.__name__)


class Helper(Kernel):
    """A kernel with no Python entry point, which halves the time that it takes to compile."""

    def __init__(
        self, function: Callable[..., Any], signature: Any, cached: bool, **options: bool
    ) -> None:
        super().__init__(function, signature, cached, no_cpython_wrapper=True, **options)

    def __call__(self, *args: object, **keywords: object) -> None:
        raise TypeError(f"{self.__name__} can only be called from compiled code.")


class _UnoptimisedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Code that only ever runs inside its callers, so it is optimised and emitted only there.

    Optimised alone, its loops would be reshaped before the callers' constants could unroll them.
    """

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for module, linkage in (
            (self._shared_module, "linkonce_odr"),
            (self._final_module, "available_externally"),
        ):
            for function in module.functions:
                if not function.is_declaration and function.linkage != llvm.Linkage.internal:
                    function.linkage = linkage


class _InlineCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _library: Any, *others: Any) -> None:
        library = _UnoptimisedLibrary(target.codegen(), "inline")
        library.enable_object_caching()
        super().__init__(typing, target, library, *others)


class Inline(Helper):
    """A helper that is copied into each caller."""

    def __init__(self, function: Callable[..., Any], in_lanes: bool = False) -> None:
        super().__init__(function, signature_of(function, in_lanes), cached=True, forceinline=True)
        self._compiler.pipeline_class = _InlineCompiler


class Routine(Helper):
    """A helper that its callers reach by name.

    Left to itself, Numba optimises a copy of it again in each caller, and in each of theirs.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, signature_of(function), cached=True)
        # Numba's own name for it depends on what else the process has compiled.
        self._symbol = f"{function.__module__}.{function.__qualname__}"
        imputils.lower_builtin(self, *self.signature.args)(self._emit_call)

    def get_overload(self, _signature: Any) -> "Routine":
        """The key under which Numba looks up how to call it."""
        return self

    def export(self) -> None:
        """Load or compile it, and let the linker find it. A caller cannot be loaded before that."""
        llvm.add_symbol(self._symbol, self.address())

    def _emit_call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        self.export()
        # Numba stores these with the caller, and runs them before it loads that from the cache.
        context.active_code_library._reload_init.add(self.export)
        named = copy.copy(self.overloads[self.signature.args].fndesc)
        named.mangled_name = self._symbol
        return imputils.user_function(named, ())(context, builder, signature, args)


class Shared(Inline):
    """An inline helper for plain numbers, which hands calls with lanes to a twin of one source."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._twin = Inline(function, in_lanes=True)
        self._vectors = set(self._twin.signature.args) - set(self.signature.args)

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        owner: Any = self._twin if self._vectors.intersection(args) else super()
        return owner.get_call_template(args, keywords)

    def get_overload(self, signature: Any) -> Any:
        args = getattr(signature, "args", signature)
        owner: Any = self._twin if self._vectors.intersection(args) else super()
        return owner.get_overload(signature)


def signature_of(function: Callable[..., Any], in_lanes: bool = False) -> Any:
    *arguments, result = (numba_type(each, in_lanes) for each in function.__annotations__.values())
    return result(*arguments)


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL."""
    return cast(F, Kernel(function, signature_of(function), cached=True, nogil=True))


def routine(function: F) -> F:
    """Compile a function that only kernels call, and that is too large to copy into each."""
    return cast(F, Routine(function))


def inline(function: F) -> F:
    """Compile a function into the body of each kernel that calls it."""
    return cast(F, Inline(function))


def shared(function: F) -> F:
    """Like `inline`, for a rule that serves one game and lanes of them alike."""
    return cast(F, Shared(function))


def template(function: F) -> F:
    """Paste a function into each kernel that calls it, where it takes the arguments' types."""
    return cast(F, numba.njit(inline="always")(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def __init__(self, announce: Callable[[], object] | None) -> None:
        self._announce = announce

    def on_start(self, _event: object) -> None:
        announce, self._announce = self._announce, None
        if announce:
            announce()

    def on_end(self, _event: object) -> None:
        pass


def compile_notice(announce: Callable[[], object] | None) -> AbstractContextManager[None]:
    """Inside this block, call `announce` when Numba first has to compile something."""
    notice: AbstractContextManager[None]
    notice = event.install_listener("numba:compile", _CompileNotice(announce))
    return notice
