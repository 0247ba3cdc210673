"""Playing plain Python agents in worker processes, since threads would take turns at the GIL.

The pool's threads hand their shards to the workers. Those take a second or two to start, so they
are started only for a run that lasts, and the threads play on until they are ready.
"""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dominosim._base.errors import AgentError, ClusterError
from dominosim._players.batched import policy_of
from dominosim._players.functions import PythonAgent
from dominosim._players.programs.children import end, how_it_ended, start
from dominosim._runs.executors.pool import Played, Request, ThreadPool, play_shard
from dominosim._runs.match import Match, Stop

SECONDS_IN_THREADS = 0.5


def _is_held_by_the_gil(match: Match) -> bool:
    """A batched policy or a program does its work elsewhere, and would only be loaded again."""
    players = match.players
    if any(policy_of(each.definition) or each.origin == "program" for each in players):
        return False
    return any(isinstance(each.definition, PythonAgent) for each in players)


def _workers_that_fit() -> int:
    """Each is taken to need as much memory as this process, which has the agents too."""
    import psutil  # it is slow to load

    return int(psutil.virtual_memory().available / 2 / psutil.Process().memory_info().rss)


class _WorkerProcess:
    def __init__(self, payload: bytes) -> None:
        paths = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, **paths}
        code = f"from {__name__} import work; work()"
        self.process = start([sys.executable, "-P", "-c", code], environment)
        self.is_ready = False
        threading.Thread(target=self._get_ready, args=[payload], daemon=True).start()

    def _get_ready(self, payload: bytes) -> None:
        with suppress(Exception):  # the threads then go on playing, to the same effect
            self.is_ready = self.play(payload, 0, 0, None) is not None

    def hang_up(self) -> None:
        """One that is still starting has nothing to finish, and may not be reading yet."""
        if not self.is_ready:
            self.process.kill()
        with suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()

    def play(self, *shard: object) -> Played | None:
        """None if it finds other agents than ours, as it does once their data has changed."""
        requests, replies = self.process.stdin, self.process.stdout
        assert requests
        assert replies
        try:
            pickle.dump(shard, requests)
            requests.flush()
            outcome: Played | BaseException | None = pickle.load(replies)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise AgentError(
                f"A worker process {how_it_ended(self.process)} in the middle of a game, so an"
                " agent may be crashing it or using up the memory. Try --scheduler threads."
            ) from None
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome


class ProcessPool(ThreadPool):
    def __init__(self, threads: int, say: Callable[[str], None]) -> None:
        super().__init__(threads)
        self._say = say
        self._first_asked: float | None = None
        self._packed: tuple[Match, bytes | None] | None = None
        self._workers: list[_WorkerProcess] | None = None
        self._idle: list[_WorkerProcess] = []
        self._lock = threading.Lock()

    def submit(self, request: Request) -> Any:
        if self.width == 1 or not _is_held_by_the_gil(request.match):
            return super().submit(request)
        self._first_asked = self._first_asked or time.monotonic()
        is_lasting = time.monotonic() - self._first_asked >= SECONDS_IN_THREADS
        if not (payload := is_lasting and self._pack(request.match)):
            return super().submit(request)
        if self._workers is None:
            self._workers = []
            with suppress(OSError):  # the system allows no more
                self._workers.extend(
                    _WorkerProcess(payload) for _ in range(min(self.width, _workers_that_fit()))
                )
            self._idle = self._workers[:]
        return self._executor.submit(self._play, request, payload, self._stop)

    def close(self) -> None:
        super().close()
        end({worker.process: worker.hang_up for worker in self._workers or ()})

    def _pack(self, match: Match) -> bytes | None:
        from dominosim._runs.executors.worker import pack  # other runs start sooner without it

        if self._packed is None or self._packed[0] is not match:
            try:
                self._packed = match, pack(match, "")
            except ClusterError as error:
                self._packed = match, None
                self._say(f"{error} Meanwhile, it plays in threads.")
        return self._packed[1]

    def _play(self, request: Request, payload: bytes, stop: Stop) -> Played:
        with self._lock:
            if worker := next((each for each in self._idle if each.is_ready), None):
                self._idle.remove(worker)
        if worker is None:
            return play_shard(request, stop)
        try:
            return worker.play(payload, *request[1:]) or play_shard(request, stop)
        finally:
            with self._lock:
                self._idle.append(worker)


def work() -> None:
    """Answer shards until the input ends. What the agents print goes to standard error."""
    from dominosim._runs.executors.worker import play

    with (
        suppress(BrokenPipeError),  # the run is over
        open(os.dup(0), "rb") as requests,
        open(os.dup(1), "wb") as replies,
    ):
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        while requests.peek():
            shard = pickle.load(requests)
            outcome: object
            try:
                outcome = play(*shard)
            except BaseException as error:
                outcome = error
            pickle.dump(outcome, replies)
            replies.flush()
