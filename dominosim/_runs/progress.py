"""The progress bar and the notices, on standard error; but a notebook draws its own bar."""

import sys
import time
from contextlib import AbstractContextManager
from html import escape
from typing import Any

from tqdm import tqdm

from dominosim._base.streams import Notices
from dominosim._jit.decorators import compile_notice

_QUIET_SECONDS = 0.5
# A log file keeps every redraw, so it gets few of them.
_LOG_SECONDS = 10.0


class _NotebookBar(tqdm):  # type: ignore[misc]
    """The browser's own element, redrawn in place. tqdm's notebook bar would need ipywidgets."""

    _output: Any = None

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        shown = {}  # when it closes, so that a saved notebook has no trace of it
        if msg is None:
            words = self.format_meter(**self.format_dict | {"ncols": 0})
            done = f' value="{self.n}" max="{self.total}"' if self.total else ""
            shown = {
                "text/plain": words,
                "text/html": f"<progress{done}></progress> {escape(words)}",
            }
        if self._output is None:
            self._output = sys.modules["IPython.display"].DisplayHandle()
            self._output.display(shown, raw=True)
        else:
            self._output.update(shown, raw=True)


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    return hasattr(shell, "kernel")


class Progress:
    """One bar of games for a whole command. It appears only if the command takes a while."""

    def __init__(self, shown: bool) -> None:
        self._shown = shown
        self._stream: Any = Notices(sys.stderr)
        self._bar: Any = None
        self._total = 0
        self._done = 0
        self._started: float | None = None
        self._said: set[str] = set()

    def expect(self, games: int) -> None:
        self._total += games

    def skip(self, games: int) -> None:
        """Count games that were read from disk, and so say nothing about the speed."""
        self._done += games
        if self._bar is not None and not self._bar.disable:
            self._bar.initial += games
            self._bar.last_print_n += games
            self._bar.n += games

    def advance(self, games: int) -> None:
        self._done += games
        self._started = self._started or time.monotonic()
        total = max(self._total, self._done) if self._total else None
        if self._bar is not None:
            self._bar.total = total
            self._bar.update(games)
        elif self._shown and time.monotonic() - self._started >= _QUIET_SECONDS:
            live = self._stream.isatty() or _in_notebook()
            self._bar = (_NotebookBar if _in_notebook() else tqdm)(
                file=self._stream,
                total=total,
                initial=self._done,
                unit=" games",
                unit_scale=True,
                dynamic_ncols=True,
                leave=not live,
                mininterval=0.1 if live else _LOG_SECONDS,
                maxinterval=float("inf"),
                miniters=0,
                smoothing=0.05,
            )

    def say(self, notice: str) -> None:
        """Print a notice, once."""
        if self._shown and notice not in self._said:
            self._said.add(notice)
            tqdm.write(notice, file=self._stream)

    def compiling(self) -> None:
        self.say("Compiling. This takes up to a minute, and later runs reuse the result.")

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def announcing_compilation() -> AbstractContextManager[None]:
    return compile_notice(Progress(shown=True).compiling)
