"""Playing shards on a Dask cluster. Rows come back to this process, which alone writes them."""

import logging
import pickle
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from dominosim._base.errors import ClusterError, DominosimError, InputError
from dominosim._runs.executors.pool import TICK_SECONDS, Played, Request
from dominosim._runs.executors.worker import code_digest, pack
from dominosim._runs.match import Match

try:
    import distributed
except ImportError:
    raise ClusterError(
        "Playing on a cluster needs Dask. Install it with: pip install 'dominosim[cluster]'"
    ) from None

CONNECT_SECONDS = 3.0
MAX_TASKS = 2048
_CENSUS_SECONDS = 2.0
_TRANSFER_SECONDS = 60.0
_KEPT = "The same command carries on from any games that are stored."
# An adaptive cluster grows only while each thread has more than 5 s of work waiting.
_TASKS_A_THREAD = 12

# Sent as text, which any Python can read: a pickled function would crash one of another version,
# and a named one would need dominosim on the scheduler.
_TASK = """
import pickle, sys
from distributed import get_worker

def outcome():
    if sys.version_info[:2] != python:
        return "runs Python %d.%d, and this process %d.%d" % (sys.version_info[:2] + python)
    try:
        from dominosim._runs.executors.worker import code_digest, play
    except ImportError as error:
        return f"cannot import dominosim ({error})"
    played = code_digest() == code and play(payload, *pickle.loads(shard))
    return played or "has different dominosim or agent code, or other data for an agent"

result = outcome()
if isinstance(result, str):
    result = f"The worker {get_worker().address} {result}."
"""
_RUN_TASK = "exec(task, globals()) or globals().pop('result')"


def _connect(address: str) -> Any:
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(
            f"The scheduler '{address}' is not an address such as tcp://host:8786: {error}"
        ) from None
    except OSError:
        raise ClusterError(
            f"No Dask scheduler answered at '{address}' within {CONNECT_SECONDS:.0f} s. Check the "
            "address, or start one with: dask scheduler"
        ) from None


class ClusterPool:
    shard_seconds = 1.0

    def __init__(self, scheduler: object, patience: float, say: Callable[[str], None]) -> None:
        if isinstance(scheduler, distributed.Client):
            self._client = scheduler
        elif isinstance(scheduler, str) and scheduler.strip():
            self._client = _connect(scheduler.strip())
        else:
            raise InputError(
                f"scheduler must be an address or a distributed.Client, not {scheduler!r}."
            )
        self._owned = self._client is not scheduler
        self._say = say
        self._patience = patience
        self._run = uuid.uuid4().hex
        self._packed: tuple[Match, bytes] | None = None
        self._checked: set[object] = set()
        self._threads: dict[str, int] = {}
        self._counted = float("-inf")
        self._last_worker_seen = time.monotonic()

    @property
    def width(self) -> int:
        return max(1, sum(self._workers().values()))

    @property
    def window(self) -> int:
        return min(_TASKS_A_THREAD * self.width, MAX_TASKS)

    def prepare(self, match: Match, on_compile: Callable[[], None]) -> None:
        """Have every worker check its code and compile. Late joiners do so at their first shard."""
        if match.kernels in self._checked:
            return
        self._compare_pythons()
        # With no worker yet, the task itself is what makes an adaptive cluster start one.
        placings = [{"workers": [w], "allow_other_workers": True} for w in self._workers()] or [{}]
        checks = [self._submit(Request(match, 0, 0), **placing) for placing in placings]
        started = time.monotonic()
        for check in checks:
            while self.collect(check, TICK_SECONDS) is None:
                if self._threads and time.monotonic() - started > 2 * _CENSUS_SECONDS:
                    self._say("The workers are getting ready. Compiling takes up to a minute.")
        self._checked.add(match.kernels)

    def submit(self, request: Request) -> Any:
        return self._submit(request)

    def collect(self, future: Any, timeout: float) -> Played | None:
        self._workers()
        deadline = time.monotonic() + timeout
        while not future.done():
            if time.monotonic() > deadline:
                return None
            time.sleep(timeout / 100)
        with self._talking():
            try:
                outcome = future.result(_TRANSFER_SECONDS)
            except TimeoutError:
                # Its worker died with the rows, and the scheduler is having them played again.
                return None
        if not isinstance(outcome, Played):
            raise ClusterError(
                f"{outcome} Install the same versions on every worker, and restart them. {_KEPT}"
            )
        return outcome

    def abandon(self, futures: list[Any]) -> list[Played]:
        spare = []
        deadline = time.monotonic() + 2 * TICK_SECONDS
        for future in futures:
            if future.status == "finished" and time.monotonic() < deadline:
                with suppress(ClusterError), self._talking():
                    spare.append(future.result(TICK_SECONDS))
            future.release()
        return [played for played in spare if isinstance(played, Played)]

    def close(self) -> None:
        if not self._owned:
            return
        # Closing a client that has lost its scheduler logs a traceback, which would bury our error.
        logger = logging.getLogger("distributed.client")
        disabled, logger.disabled = logger.disabled, True
        try:
            with suppress(OSError):
                self._client.close(timeout=4 * TICK_SECONDS)
        finally:
            logger.disabled = disabled

    def _submit(self, request: Request, **placing: Any) -> Any:
        match, shard = request.match, request[1:]
        if self._packed is None or self._packed[0] is not match:
            self._packed = match, pack(match, self._run)
        scope = {"task": _TASK, "python": sys.version_info[:2], "code": code_digest()}
        scope |= {"payload": self._packed[1], "shard": pickle.dumps(shard)}
        key = f"dominosim_shard-{uuid.uuid4().hex}"
        with self._talking():
            return self._client.submit(eval, _RUN_TASK, scope, key=key, **placing)

    def _compare_pythons(self) -> None:
        with self._talking():
            found = self._client.get_versions()
        others = {f"The worker {address}": each for address, each in found["workers"].items()}
        own = "{}.{}".format(*sys.version_info)
        for who, about in (others | {"The scheduler": found["scheduler"]}).items():
            if (python := ".".join(about["packages"]["python"].split(".")[:2])) != own:
                raise ClusterError(
                    f"{who} runs Python {python}, and this process {own}. Use one version on all."
                )

    def _workers(self) -> dict[str, int]:
        """Return each worker's threads, counted anew now and then, as workers come and go."""
        now = time.monotonic()
        if now - self._counted > (_CENSUS_SECONDS if self._threads else TICK_SECONDS):
            if self._threads:
                self._last_worker_seen = now
            with self._talking():
                self._threads = self._client.nthreads(callback_timeout=_TRANSFER_SECONDS)
            self._counted = now
        if not self._threads:
            self._say("The cluster has no workers. Waiting for one.")
            if now - self._last_worker_seen > self._patience:
                raise ClusterError(
                    f"The cluster has had no workers for {self._patience:.0f} s. Start some "
                    f"with `dask worker ADDRESS`, or raise --worker-timeout. {_KEPT}"
                )
        return self._threads

    @contextmanager
    def _talking(self) -> Iterator[None]:
        """Turn the many ways in which Dask fails into a ClusterError."""
        lost = f"The connection to the Dask scheduler was lost. {_KEPT}"
        if self._client.status != "running":
            raise ClusterError(lost)
        try:
            yield
        except DominosimError:
            raise
        except distributed.KilledWorker as error:
            raise ClusterError(
                "Several workers died playing the same deals, so an agent may be crashing them "
                f"or using up their memory. See their logs. {_KEPT}"
            ) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise ClusterError(lost) from error
        except Exception as error:
            raise ClusterError(f"The cluster failed: {error!r}. {_KEPT}") from error
