"""Threads to think on. Each agent has a queue of its own, so a slow one holds up only itself."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException

THREADS_EACH = 4
MAX_WAITING = 200
MAX_QUEUES = 32

T = TypeVar("T")


class Queues:
    """Used from the event loop alone, so it needs no lock."""

    def __init__(self) -> None:
        self._limiters: dict[str, CapacityLimiter] = {}
        self._jobs = Counter[str]()

    async def run(self, name: str, job: Callable[[], T]) -> T:
        if self._jobs[name] >= MAX_WAITING:
            raise HTTPException(503, f"{MAX_WAITING} requests are waiting for {name}. Try later.")
        if name not in self._limiters:
            if len(self._limiters) >= MAX_QUEUES:
                raise HTTPException(503, f"{MAX_QUEUES} other agents are thinking. Try later.")
            self._limiters[name] = CapacityLimiter(THREADS_EACH)
        self._jobs[name] += 1
        try:
            limiter = self._limiters[name]
            return await to_thread.run_sync(job, abandon_on_cancel=True, limiter=limiter)
        finally:
            self._jobs[name] -= 1
            if not self._jobs[name]:
                del self._jobs[name], self._limiters[name]
