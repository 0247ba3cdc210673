"""Compiling the kernels that Python plays by into one WebAssembly module, with no imports."""

import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

from dominosim._base.digests import digest
from dominosim._base.disk import save_file
from dominosim._base.errors import InputError, StorageError
from dominosim._export import entries
from dominosim._export.exchange import AGENT_FAILED, NOT_LOADED
from dominosim._export.weights import Image
from dominosim._jit.cache import cache_folder, cache_key

_TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+sign-ext,+nontrapping-fptoint"
_STACK_BYTES = 4 << 20
_EXPORTS = ("open", "load", "exchange", "ask", "game")
_UNSEALED = b"dominosim: an empty seal"  # as long as a `Seal`

# Numba's functions return a status, and take pointers for their result and for an exception.
_CALL = """
declare i32 @"{symbol}"(ptr, ptr, {types})
define i32 @{name}() {{
  %result = alloca i64
  %exception = alloca ptr
  %base = ptrtoint ptr @__heap_base to i64
  %seal = ptrtoint ptr @seal to i64
  %kernels = ptrtoint ptr @kernels to i64
  %ready = load i1, ptr @opened
  br i1 %ready, label %call, label %refuse
call:
  %status = call i32 @"{symbol}"(ptr %result, ptr %exception, {arguments})
  %fault = load i32, ptr %result
  %failed = icmp ne i32 %status, 0
  %answer = select i1 %failed, i32 {failure}, i32 %fault
  ret i32 %answer
refuse:
  ret i32 {refusal}
}}
"""
_FRAME = """
@__heap_base = external global i8, align 16
@opened = internal global i1 false
@seal = externally_initialized global [24 x i8] c"{unsealed}", align 8
@kernels = internal constant [{count} x ptr] [{kernels}]
declare i32 @llvm.wasm.memory.size.i32(i32)
declare i32 @llvm.wasm.memory.grow.i32(i32, i32)
define i32 @exchange() {{
  %base = ptrtoint ptr @__heap_base to i32
  %address = add i32 %base, {exchange}
  ret i32 %address
}}
; Make room for a weights file of some size. Return where it goes, or 0 if it cannot be ours.
define i32 @open(i32 %given) {{
  %size = load i32, ptr getelementptr (i8, ptr @seal, i32 8)
  %room = load i32, ptr getelementptr (i8, ptr @seal, i32 16)
  %base = ptrtoint ptr @__heap_base to i32
  %start = add i32 %base, {weights}
  %end = add i32 %start, %room
  %last = lshr i32 %end, 16
  %pages = add i32 %last, 1
  %held = call i32 @llvm.wasm.memory.size.i32(i32 0)
  %wanted = call i32 @llvm.usub.sat.i32(i32 %pages, i32 %held)
  %before = call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 %wanted)
  %grown = icmp sge i32 %before, 0
  store i1 %grown, ptr @opened
  %ours = icmp eq i32 %given, %size
  %sound = and i1 %ours, %grown
  %address = select i1 %sound, i32 %start, i32 0
  ret i32 %address
}}
"""


def _symbol(kernel: Any) -> str:
    return f"{kernel.py_func.__module__}.{kernel.py_func.__qualname__}"


def _frame(kernels: Sequence[Any]) -> str:
    """The functions that the module exports, in LLVM's assembly."""
    symbols = [f'@"{_symbol(kernel)}"' for kernel in kernels]
    parts = [f"declare i32 {symbol}(ptr, ptr, ptr, ptr, ptr)" for symbol in symbols]
    parts.append(
        _FRAME.format(
            unsealed=_UNSEALED.decode(),
            count=len(kernels),
            kernels=", ".join(f"ptr {symbol}" for symbol in symbols),
            exchange=entries.EXCHANGE_OFFSET,
            weights=entries.WEIGHTS_OFFSET,
        )
    )
    for name in ("load", "ask", "game"):
        entry = getattr(entries, name)
        given = entry.py_func.__code__.co_varnames[: entry.py_func.__code__.co_argcount]
        call = _CALL.format(
            name=name,
            symbol=_symbol(entry),
            types=", ".join("i64" for _ in given),
            arguments=", ".join(f"i64 %{each}" for each in given),
            failure=AGENT_FAILED,
            refusal=NOT_LOADED,
        )
        parts.append(call)
    return "\n".join(parts)


def _code_of(kernel: Any, layout: str) -> Any:
    """Its optimised LLVM code, under the name by which others call it."""
    kernel.compile()
    compiled = kernel.overloads[kernel.signature.args]
    code = llvm.parse_bitcode(compiled.library._get_module_for_linking().as_bitcode())
    code.triple, code.data_layout = _TRIPLE, layout
    function = code.get_function(compiled.fndesc.llvm_func_name)
    function.name, function.linkage = _symbol(kernel), "external"
    return code


def _link(kernels: Sequence[Any], layout: str) -> Any:
    """The frame, and every routine that it leads to."""
    whole = llvm.parse_assembly(_frame(kernels))
    whole.triple, whole.data_layout = _TRIPLE, layout
    ours = re.compile(r"dominosim(_agents)?\.")
    while wanted := [f.name for f in whole.functions if f.is_declaration and ours.match(f.name)]:
        for symbol in wanted:
            module, _, name = symbol.rpartition(".")
            found = getattr(import_module(module), name)
            whole.link_in(_code_of(getattr(found, "kernel", found), layout))
    for each in (*whole.functions, *whole.global_variables):
        if not each.is_declaration and each.name not in (*_EXPORTS, "seal"):
            each.linkage = "internal"  # and so whatever only Python would call drops out
    return whole


def _compile(kernels: Sequence[Any]) -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(_TRIPLE)
    machine = target.create_target_machine(features=_FEATURES, opt=2, codemodel="default")
    whole = _link(kernels, str(machine.target_data))
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_constant_merge_pass()
    passes.run(whole, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    with tempfile.TemporaryDirectory() as folder:
        code, module = Path(folder, "bots.o"), Path(folder, "bots.wasm")
        code.write_bytes(machine.emit_object(whole))
        linker = [sys.executable, "-m", "ziglang", "wasm-ld", "--no-entry", "--strip-all"]
        linker += ["--stack-first", "-z", f"stack-size={_STACK_BYTES}", "--compress-relocations"]
        linker += [f"--export={name}" for name in _EXPORTS]
        subprocess.run([*linker, code, "-o", module], check=True)
        return module.read_bytes()


def module_for(kernels: Sequence[Any], on_compile: Callable[[], object]) -> bytes:
    """One for these agents' kernels serves any rules, parameters and networks, so it is kept."""
    functions = [each.py_func for each in (entries.ask, *kernels)]  # type: ignore[union-attr]
    keys = {cache_key(each.__module__, each.__code__.co_filename) for each in functions}
    sources = digest([*sorted(keys), str(llvm.llvm_version_info)])
    kept = cache_folder(functions[0]) / f"bots-{digest(map(_symbol, kernels))}-{sources}.wasm"
    with suppress(OSError):
        if _UNSEALED in (module := kept.read_bytes()):
            return module
    if not find_spec("ziglang"):
        raise InputError('To export, install the linker: pip install "dominosim[export]"')
    on_compile()
    module = _compile(kernels)
    with suppress(StorageError):  # that only costs a compile next time
        save_file(kept, module, "module")
    return module


def sealed(module: bytes, image: Image) -> bytes:
    """The module, made to take this weights file and no other."""
    return module.replace(
        _UNSEALED, struct.pack("<3q", image.checksum, len(image.data), image.room)
    )
