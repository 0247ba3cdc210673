"""Cutting ranges of deals into shards, and collecting them in order.

A deal's rows do not depend on the shard that it falls in, so shards are free to follow the clock.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

from dominosim._runs.executors.pool import TICK_SECONDS, Played, Pool, Request

_SHARD_BYTES = 12 << 20
_BYTES_IN_FLIGHT = 128 << 20
_GROWTH = 8
_BATCHES = 8


class Pace:
    """The time and the memory that a deal takes, learned from the shards played so far."""

    def __init__(self) -> None:
        self._largest = 0
        self._deals = self._seconds = self._bytes = 0.0

    def observe(self, played: Played) -> None:
        batch = played.batch
        self._largest = max(self._largest, batch.deals)
        # Older shards fade, as the first ones are mostly overhead.
        self._deals = self._deals / 2 + batch.deals
        self._seconds = self._seconds / 2 + played.seconds
        self._bytes = self._bytes / 2 + played.size

    def deals(self, pool: Pool, least: int = 1) -> int:
        """Return the size of the next shard: one deal at first, then as many as suit the pool.

        It is `least` or more, however long that takes, if the memory allows.
        """
        if not self._largest:
            return 1
        room = min(_SHARD_BYTES, _BYTES_IN_FLIGHT / pool.window)
        timely = pool.shard_seconds / max(self._seconds, 1e-9) * self._deals
        wanted = max(min(timely, _GROWTH * self._largest), least)
        return max(1, int(min(wanted, room / self._bytes * self._deals)))


def play_in_order(
    pool: Pool,
    requests: Iterable[tuple[Request, Pace]],
    on_wait: Callable[[], None],
    on_spare: Callable[[Played], object] | None = None,
) -> Generator[tuple[int, Played], None, None]:
    """Yield each request's index with its shards, in order, keeping the pool full.

    If play is cut short, `on_spare` is given the shards that had finished out of turn.
    """
    shards = _cut(pool, requests)
    pending: deque[tuple[int, Pace, Any]] = deque()
    try:
        while True:
            while len(pending) < pool.window and (shard := next(shards, None)):
                index, pace, request = shard
                pending.append((index, pace, pool.submit(request)))
            if not pending:
                return
            index, pace, future = pending[0]
            if (played := pool.collect(future, TICK_SECONDS)) is None:
                on_wait()
                continue
            pending.popleft()
            pace.observe(played)
            yield index, played
    finally:
        if pending:
            for spare in pool.abandon([future for _, _, future in pending]):
                if on_spare:
                    on_spare(spare)


def _cut(
    pool: Pool, requests: Iterable[tuple[Request, Pace]]
) -> Iterator[tuple[int, Pace, Request]]:
    for index, (request, pace) in enumerate(requests):
        first, deals = request.first_deal, request.deals
        end = first + deals
        # A batched policy costs as much for one game as for a full batch, and the last games
        # of a shard leave its batches part empty.
        least = _BATCHES * request.match.batch_rows // request.match.games_per_deal
        while first < end:
            # Even a short request is spread over the whole pool.
            size = min(pace.deals(pool, least), -(-deals // pool.width), end - first)
            yield index, pace, request._replace(first_deal=first, deals=size)
            first += size
