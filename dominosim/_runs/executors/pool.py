"""Where shards are played, and the pool of this process's own threads."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from dominosim._players.programs.process import retire
from dominosim._runs.executors.threads import DaemonExecutor, threads_that_fit
from dominosim._runs.match import Batch, Match, Stop
from dominosim._store.columns import Selection, select
from dominosim._store.writer import encode_rows, fills_a_row_group

TICK_SECONDS = 0.2


class Request(NamedTuple):
    """Some deals of a match to play."""

    match: Match
    first_deal: int
    deals: int
    # If they are to be stored: the columns that are wanted besides the row groups.
    keep: Selection | None = None


@dataclass(frozen=True)
class Played:
    batch: Batch
    seconds: float
    cpu_seconds: float
    size: int  # the bytes of its rows, as played
    encoded: dict[str, bytes] | None = None  # by table


def play_shard(request: Request, stop: Stop | None) -> Played:
    wall, cpu = time.perf_counter(), time.thread_time()
    batch, encoded = request.match.play(request.first_deal, request.deals, stop), None
    size = sum(column.nbytes for table in batch.tables.values() for column in table.values())
    if request.keep and fills_a_row_group(batch.tables):
        labels = [player.label for player in request.match.players]
        encoded = encode_rows({table: [rows] for table, rows in batch.tables.items()}, labels)
        batch = replace(batch, tables=select(batch.tables, request.keep))
    return Played(batch, time.perf_counter() - wall, time.thread_time() - cpu, size, encoded)


class Pool(Protocol):
    shard_seconds: float
    """How long a shard should take, to make the cost of handing it out negligible."""

    @property
    def width(self) -> int:
        """How many shards are played at once."""

    @property
    def window(self) -> int:
        """How many shards may be submitted and not yet collected."""

    def prepare(self, match: Match, on_compile: Callable[[], None]) -> None: ...

    def submit(self, request: Request) -> Any:
        """Start a shard, and return its future."""

    def collect(self, future: Any, timeout: float) -> Played | None:
        """Return a shard's games, or None if they are not ready in time."""

    def abandon(self, futures: list[Any]) -> list[Played]:
        """Stop all shards, and return those that had already finished."""

    def close(self) -> None: ...


class ThreadPool:
    """Kernels release the GIL, and the main thread stays free to answer Ctrl-C."""

    shard_seconds = 0.2

    def __init__(self, threads: int) -> None:
        self.width = threads = min(threads, threads_that_fit())
        # One thread waits while its rows are written, and so keeps to one core.
        self.window = 1 if threads == 1 else 3 * threads
        self._executor = DaemonExecutor(threads)
        self._stop = Stop()
        self._prepared: set[object] = set()

    def prepare(self, match: Match, on_compile: Callable[[], None]) -> None:
        if match.kernels in self._prepared:
            return
        # The compiler would hold Ctrl-C back for seconds if it ran in this thread.
        future = self._executor.submit(match.prepare, on_compile)
        while not future.done():
            self.collect(future, TICK_SECONDS)
        future.result()
        self._prepared.add(match.kernels)

    def submit(self, request: Request) -> Any:
        return self._executor.submit(play_shard, request, self._stop)

    def collect(self, future: Any, timeout: float) -> Played | None:
        try:
            played: Played = future.result(timeout)
        except TimeoutError:
            return None
        return played

    def abandon(self, futures: list[Any]) -> list[Played]:
        self._stop.set()
        self._stop = Stop()
        started = [future for future in futures if not future.cancel()]
        return [future.result() for future in started if future.done() and not future.exception()]

    def close(self) -> None:
        self._stop.set()
        retire(self._executor.threads)
        self._executor.close()
