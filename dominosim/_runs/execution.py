"""Where a run is played and stored. None of it changes the rows."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dominosim._base.errors import InputError
from dominosim._base.inputs import Count, Out, match_name, parse_count, parse_threads
from dominosim._jit.lanes import HAS_WIDE_VECTORS
from dominosim._runs.executors.pool import Pool, ThreadPool
from dominosim._runs.executors.processes import ProcessPool
from dominosim._runs.match import Match

BACKENDS = ("auto", "lanes", "scalar")
_ON_THIS_MACHINE = (None, "threads", "processes")  # the other schedulers are Dask's


@dataclass(frozen=True)
class Execution:
    out: Out = None
    threads: Count | None = None
    scheduler: object = None
    progress: bool = True
    backend: str = "auto"
    worker_timeout: Count = 60

    def __post_init__(self) -> None:
        if self.threads is not None and self.scheduler not in _ON_THIS_MACHINE:
            raise InputError(
                "Give threads or a scheduler, not both: a cluster's workers set their own threads."
            )
        parse_threads(self.threads)
        seconds = parse_count(self.worker_timeout, "worker-timeout")
        object.__setattr__(self, "worker_timeout", seconds)
        object.__setattr__(self, "backend", match_name(self.backend, BACKENDS, "back end"))

    def backend_for(self, match: Match) -> str:
        """Return `lanes` or `scalar`. Raises if lanes were asked for and cannot play the match."""
        obstacle = match.lanes_obstacle()
        if self.backend == "auto":
            return "scalar" if obstacle or not HAS_WIDE_VECTORS else "lanes"
        if self.backend == "lanes" and obstacle:
            raise InputError(
                f"The lanes back end cannot play this run, because of {obstacle}. It takes random "
                "and greedy, at --log games or rounds. Use --backend auto."
            )
        return self.backend

    def open_pool(self, say: Callable[[str], None]) -> Pool:
        if self.scheduler == "processes":
            return ProcessPool(parse_threads(self.threads), say)
        if self.scheduler in _ON_THIS_MACHINE:
            return ThreadPool(parse_threads(self.threads))
        from dominosim._runs.executors.cluster import ClusterPool  # Dask is optional, and slow

        return ClusterPool(self.scheduler, int(self.worker_timeout), say)

    def resume_hint(self, command_line: str, folder: Path) -> str:
        flags = []
        for name in ("threads", "scheduler", "worker_timeout", "backend"):
            value = getattr(self, name)
            if isinstance(value, str | int) and value not in (
                getattr(Execution, name),
                "processes",
            ):
                flags += [f"--{name.replace('_', '-')}", str(value)]
        kept = f"What was finished is kept in '{folder}'"
        return (
            f"Stopped. {kept if folder.exists() else 'No game had finished'}. To resume, run:\n"
            f"  {command_line} {shlex.join([*flags, '--out', str(folder)])}"
        )
