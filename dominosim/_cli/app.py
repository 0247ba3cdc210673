"""The `dominosim` program."""

import gc
import io
import os
import pkgutil
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from importlib import import_module
from typing import Annotated, Any

import typer

from dominosim._cli import commands
from dominosim._cli.printing import say
from dominosim._errors import DominosimError
from dominosim._version import VERSION

_MISTAKE = 2
_INTERRUPTED = 130
# Commands that are not named here follow in alphabetical order.
_FIRST = ("run", "tournament", "compare", "advantage", "tune", "optimize", "experiment", "report")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"dominosim {VERSION}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Simulate Muggins, Mexican Train and other domino games between agents.

    Start with: dominosim run muggins greedy random --games 1M
    """


def _without_traceback(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def guarded(**arguments: Any) -> None:
        try:
            command(**arguments)
        except DominosimError as error:
            say(f"Error: {error}")
            raise typer.Exit(_MISTAKE) from None
        except KeyboardInterrupt as interrupt:
            # The outermost command's hint on how to resume is the last note.
            say(getattr(interrupt, "__notes__", ["Stopped."])[-1])
            raise typer.Exit(_INTERRUPTED) from None

    return guarded


def _application() -> typer.Typer:
    # Plain help and errors: importing Rich would triple the time that --help takes.
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_program)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in sorted(names, key=lambda name: (*_FIRST, name).index(name)):
        command = import_module(f"{commands.__name__}.{name}").command
        app.command(name.replace("_", "-"))(_without_traceback(command))
    return app


def invoke(arguments: Sequence[str]) -> int:
    """Run one command line in this process, and return its exit code."""
    try:
        _application()(list(arguments), prog_name="dominosim")
    except SystemExit as ending:
        if not isinstance(ending.code, int | None):
            raise
        return ending.code or 0
    return 0


def main() -> None:
    # Batch systems and `timeout` send SIGTERM, which should keep the finished games too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # No command does linear algebra of any size, and idle BLAS threads spin on other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.showwarning = lambda message, *_where, **_more: say(f"Warning: {message}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that cannot show an accent should still get the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Importing Numba makes many objects and little garbage. Collecting it at Python's usual rate,
    # and once more on exit, would take a fifth of a short run.
    gc.set_threshold(100_000)
    code = invoke(sys.argv[1:])
    gc.freeze()
    if code == _INTERRUPTED:
        # A normal exit would wait for threads that are compiling or inside a Python agent.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(code)
    sys.exit(code)
