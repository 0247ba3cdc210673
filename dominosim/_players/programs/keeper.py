"""Killing a program with all that it has started, even if we are killed first.

For that, this file is also run as a process of its own, which outlives us by a moment. It is told
`+PID` when a program starts and `-PID` when it has ended, and kills the rest when its input closes.
"""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

import psutil


def family_of(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        head = psutil.Process(pid)
        return [head, *head.children(recursive=True)]
    return []


def kill(pid: int, family: Iterable[psutil.Process]) -> None:
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":  # those whose parent has gone are still in its group
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _keep() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    running: set[int] = set()
    for pid in map(int, sys.stdin):
        running = running | {pid} if pid > 0 else running - {-pid}
    for pid in running:
        kill(pid, family_of(pid))


if __name__ == "__main__":
    _keep()
