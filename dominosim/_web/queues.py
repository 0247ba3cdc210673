"""Threads to think on. Each agent has a queue of its own, so a slow one holds up only itself."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from fastapi import HTTPException

from dominosim._base.errors import AgentError
from dominosim._jit.decorators import compile_notice
from dominosim._players.global_generators import wait_at_most
from dominosim._players.patience import PATIENCE, cut_short, seconds_a_move
from dominosim._players.player import Player
from dominosim._runs.executors.threads import DaemonExecutor

THREADS_EACH = 4
MAX_WAITING = 200
MAX_QUEUES = 32
MAX_STUCK = 32  # threads of one agent that ran out of time, and could not be stopped
_SECONDS_FOR_OTHERS = 1  # that an agent may keep the global random generators from the rest

T = TypeVar("T")


@dataclass
class _Job:
    work: Callable[[], Any]
    clients: int = 0
    started: bool = False
    thread: threading.Thread | None = None

    def run(self) -> Any:
        self.thread = threading.current_thread()
        wait_at_most(_SECONDS_FOR_OTHERS)
        return self.work()


class _Queue:
    """It keeps its threads, since a program has a process for each thread that asks it."""

    def __init__(self, name: str, seconds: float | None) -> None:
        self._name, self._seconds = name, seconds
        self._executor, self._free = DaemonExecutor(THREADS_EACH), asyncio.Semaphore(THREADS_EACH)
        self._jobs: dict[object, tuple[_Job, asyncio.Task[Any]]] = {}
        self._stuck: list[Future[Any]] = []

    @property
    def is_idle(self) -> bool:
        return not self._jobs and all(each.done() for each in self._stuck)

    def close(self) -> None:
        self._executor.close()

    async def run(self, work: Callable[[], T]) -> T:
        """Equal work is done once for all who ask, and not at all if they leave before its turn."""
        if work not in self._jobs:
            if len(self._jobs) >= MAX_WAITING:
                waiting = f"{MAX_WAITING} requests are waiting for {self._name}."
                raise HTTPException(503, f"{waiting} Try later.")
            job = _Job(work)
            self._jobs[work] = job, asyncio.create_task(self._in_turn(job))
        job, task = self._jobs[work]
        job.clients += 1
        try:
            return cast(T, await asyncio.shield(task))
        finally:
            job.clients -= 1
            if not job.clients and not job.started:
                del self._jobs[work]
                task.cancel()

    async def _in_turn(self, job: _Job) -> Any:
        async with self._free:
            job.started = True
            try:
                return await self._in_time(job)
            except Exception:
                if job.clients:  # or asyncio would log an error that nobody is left to hear
                    raise
            finally:
                del self._jobs[job.work]

    async def _in_time(self, job: _Job) -> Any:
        self._stuck = [each for each in self._stuck if not each.done()]
        if len(self._stuck) >= MAX_STUCK:
            raise AgentError(f"{self._name} is stuck in {MAX_STUCK} moves. Restart the server.")
        outcome = asyncio.wrap_future(running := self._executor.submit(job.run))
        compiling = threading.Event()
        compiling.set()
        while compiling.is_set() and not outcome.done():  # the compiler's time is not the agent's
            compiling.clear()
            with compile_notice(compiling.set):
                await asyncio.wait([outcome], timeout=self._seconds)
        if not outcome.cancel():
            return outcome.result()
        self._stuck.append(running)
        self._executor.close()  # one of its threads may never come back
        self._executor = DaemonExecutor(THREADS_EACH)
        if job.thread and not running.done():
            cut_short(job.thread)
        raise AgentError(
            f"{self._name} gave no move within {self._seconds:g} seconds. If it needs longer, set"
            f" {PATIENCE}."
        )


class Queues:
    """Used from the event loop alone, so it needs no lock."""

    def __init__(self) -> None:
        self._queues: dict[str, _Queue] = {}
        self._seconds_a_move = seconds_a_move()

    async def run(self, name: str, work: Callable[[], T]) -> T:
        return await self._queue(name, None).run(work)

    async def ask(self, player: Player, work: Callable[[], T]) -> T:
        """Do work that asks an agent for a move. A program is timed where its reply is read."""
        timed = player.runs_users_code and player.origin != "program"
        return await self._queue(player.label, self._seconds_a_move if timed else None).run(work)

    def _queue(self, name: str, seconds: float | None) -> _Queue:
        if name not in self._queues and len(self._queues) >= MAX_QUEUES:
            idle = next((key for key, queue in self._queues.items() if queue.is_idle), None)
            if idle is None:
                raise HTTPException(503, f"{MAX_QUEUES} other agents are thinking. Try later.")
            self._queues.pop(idle).close()
        if name not in self._queues:
            self._queues[name] = _Queue(name, seconds)
        return self._queues[name]
