"""Threads that neither outgrow a limit on memory nor keep Python from exiting."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

# Its stack, its own heap in the C library, and its shards. Running out aborts the process.
_ADDRESSES_A_THREAD = 160 << 20
_ADDRESSES_SPARE = 512 << 20


def threads_that_fit() -> int:
    """Under `ulimit -v`, as batch systems set it."""
    with suppress(ImportError, OSError):
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            used = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGESIZE")
            return max(1, (limit - used - _ADDRESSES_SPARE) // _ADDRESSES_A_THREAD)
    return sys.maxsize


class DaemonExecutor:
    """Python waits at exit for the standard executor's threads, even one in an endless agent."""

    def __init__(self, threads: int) -> None:
        self._most, self._closed = threads, False
        self.threads: list[threading.Thread] = []
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._idle = threading.Semaphore(0)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._jobs.put((future, partial(function, *arguments)))
        if not self._idle.acquire(blocking=False) and len(self.threads) < self._most:
            try:
                thread = threading.Thread(target=self._work, name="dominosim", daemon=True)
                thread.start()
                self.threads.append(thread)
            except RuntimeError:  # the system allows no more
                if not self.threads:
                    raise
                self._most = len(self.threads)
        return future

    def close(self) -> None:
        self._closed = True
        for _ in self.threads:
            self._jobs.put(None)

    def _work(self) -> None:
        while (job := self._jobs.get()) and not self._closed:
            self._run(*job)
            del job  # or its rows would be kept until the next
            self._idle.release()

    @staticmethod
    def _run(future: Future[Any], function: Callable[[], Any]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function())
            except BaseException as error:
                future.set_exception(error)
