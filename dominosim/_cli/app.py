"""The `dominosim` program."""

import gc
import inspect
import io
import json
import os
import shlex
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext, redirect_stdout
from typing import Annotated, Any

import typer

from dominosim._base.errors import DominosimError
from dominosim._base.streams import Notices, Results
from dominosim._base.text import plain
from dominosim._base.version import VERSION
from dominosim._cli.flags import Interface
from dominosim._commands import COMMANDS, Printout

_MISTAKE = 2
_INTERRUPTED = 130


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


def _say(message: str) -> None:
    """Results go to standard output, and everything else to standard error."""
    print(message, file=sys.stderr, flush=True)


def _show(outcome: Any, as_json: bool, plots: str | None) -> None:
    """Print a `Result` or a `Printout`."""
    printout = outcome if isinstance(outcome, Printout) else Printout([outcome], outcome.to_dict)
    for line in [json.dumps(plain(printout.to_dict()), indent=2)] if as_json else printout.lines:
        print(line)
    if printout.notice:
        _say(printout.notice)
    if plots is not None:
        from dominosim._report.catalogue import save  # Matplotlib is slow to load

        _say(f"Saved {', '.join(map(str, save(outcome, plots)))}")
    if printout.exit_code:
        raise typer.Exit(printout.exit_code)


def _command(name: str) -> Callable[..., None]:
    interface = Interface(name)

    def command(as_json: bool = False, plots: str | None = None, **given: Any) -> None:
        try:
            # What an agent prints is no part of a result. The other commands hold a dialogue.
            with redirect_stdout(sys.stderr) if COMMANDS[name].json else nullcontext():
                outcome = interface.call(given)
            if outcome is not None:
                _show(outcome, as_json, plots)
            if COMMANDS[name].verdict and not getattr(outcome, COMMANDS[name].verdict):
                raise typer.Exit(1)
        except KeyboardInterrupt as interrupt:
            # The outermost command's hint is the last note. It ends with the line that resumes.
            hints = getattr(interrupt, "__notes__", None)
            flags = ["--json"] * as_json + ([] if plots is None else ["--plots", plots])
            _say(f"{hints[-1]} {shlex.join(flags)}".rstrip() if hints else "Stopped.")
            raise typer.Exit(_INTERRUPTED) from None

    # Typer reads the flags from these two.
    parameters = interface.parameters()
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def _application(arguments: Sequence[str]) -> typer.Typer:
    # Plain help and errors: importing Rich would triple the time that --help takes.
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_program)
    for name, about in COMMANDS.items():
        # A command that is not named is only ever listed.
        app.command(name, help=about.summary)(_command(name) if name in arguments else lambda: None)
    return app


def invoke(arguments: Sequence[str]) -> int:
    """Run one command line in this process, and return its exit code."""
    try:
        try:
            _application(arguments)(list(arguments), prog_name="dominosim")
        finally:
            sys.stdout.flush()
    except DominosimError as error:
        _say(f"Error: {error}")
        return _MISTAKE
    except SystemExit as ending:
        if not isinstance(ending.code, int | None):
            raise
        return ending.code or 0
    return 0


def _repeat_lost_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finaliser or a callback, and the run would go on."""
    if issubclass(unraisable.exc_type, KeyboardInterrupt):
        # Raised at once, it would land in this hook and be dropped again.
        threading.Timer(0.05, signal.raise_signal, [signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(unraisable)


def main() -> None:
    # Batch systems and `timeout` send SIGTERM, which should keep the finished games too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = _repeat_lost_interrupt
    # No command does linear algebra of any size, and idle BLAS threads spin on other cores.
    if "OPENBLAS_NUM_THREADS" not in os.environ:  # which is what programs are started with
        os.putenv("OPENBLAS_NUM_THREADS", "1")
    warnings.showwarning = lambda message, *_where, **_more: _say(f"Warning: {message}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that cannot show an accent should still get the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.stdout, sys.stderr = Results(sys.stdout), Notices(sys.stderr)
    # Importing Numba makes many objects and little garbage. Collecting it at Python's usual rate,
    # and once more on exit, would take a fifth of a short run.
    gc.set_threshold(100_000)
    code = invoke(sys.argv[1:])
    gc.freeze()
    if code == _INTERRUPTED:
        from dominosim._players.programs.process import retire

        # A normal exit would wait for threads that are compiling or inside a Python agent.
        retire(threading.enumerate())
        os._exit(code)
    sys.exit(code)
