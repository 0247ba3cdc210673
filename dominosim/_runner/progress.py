"""The progress bar and the notices, all on standard error."""

import sys
from typing import Any

from tqdm import tqdm

_QUIET_SECONDS = 0.5
# A log file keeps every redraw, so it gets few of them.
_LOG_SECONDS = 10.0


class Progress:
    """One bar of games for a whole command. It appears only if the command takes a while."""

    def __init__(self, shown: bool, label: str = "") -> None:
        self._shown = shown
        self._label = label
        self._bar: Any = None
        self._total = 0
        self._stored = 0
        self._said: set[str] = set()

    def expect(self, games: int) -> None:
        self._total += games

    def skip(self, games: int) -> None:
        """Count games that were read from disk, and so say nothing about the speed."""
        self._stored += games
        if self._bar is not None:
            self._bar.initial += games
            self._bar.last_print_n += games
            self._bar.n += games

    def advance(self, games: int) -> None:
        if self._bar is None:
            live = sys.stderr.isatty() or "ipykernel" in sys.modules
            self._bar = tqdm(
                desc=self._label,
                initial=self._stored,
                unit=" games",
                unit_scale=True,
                dynamic_ncols=True,
                leave=not live,
                disable=not self._shown,
                delay=_QUIET_SECONDS,
                mininterval=0.1 if live else _LOG_SECONDS,
                maxinterval=float("inf"),
                miniters=0,
                smoothing=0.05,
            )
        if self._shown:
            self._bar.total = max(self._total, self._bar.n + games) if self._total else None
            self._bar.update(games)

    def say(self, notice: str) -> None:
        """Print a notice, once."""
        if self._shown and notice not in self._said:
            self._said.add(notice)
            tqdm.write(notice, file=sys.stderr)

    def compiling(self) -> None:
        self.say("Compiling. This takes up to a minute, and later runs reuse the result.")

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
