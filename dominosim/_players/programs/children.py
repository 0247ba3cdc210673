"""Processes that we start, and that end with us however we end."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from subprocess import DEVNULL, PIPE
from typing import TypeAlias

Child: TypeAlias = "subprocess.Popen[bytes]"

_SECONDS_TO_LEAVE = 0.5
_telling = threading.Lock()


@cache
def _keeper() -> Child:
    """In a session of its own, so that it outlives the terminal too."""
    from dominosim._players.programs import keeper  # psutil is slow to load

    command = [sys.executable, "-P", keeper.__file__]
    return subprocess.Popen(command, 0, stdin=PIPE, stdout=DEVNULL, start_new_session=True)


def _tell_keeper(pid: int) -> None:
    with _telling, suppress(OSError):  # somebody has killed it
        if pipe := _keeper().stdin:
            pipe.write(b"%+d\n" % pid)


def start(command: Sequence[str], environment: Mapping[str, str] = os.environ) -> Child:
    """With pipes to its input and output. Ctrl-C reaches us alone."""
    child = subprocess.Popen(
        command, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True
    )
    _tell_keeper(+child.pid)
    return child


def end(children: Mapping[Child, Callable[[], None]]) -> None:
    """Give each its sign to leave. Then kill them, and whatever they have started."""
    if not children:
        return
    from dominosim._players.programs.keeper import family_of, kill

    families = [family_of(child.pid) for child in children]
    deadline = time.monotonic() + _SECONDS_TO_LEAVE
    for hang_up in children.values():
        hang_up()
    for child, family in zip(children, families, strict=True):
        with suppress(subprocess.TimeoutExpired):
            child.wait(deadline - time.monotonic())
        kill(child.pid, family)
        child.wait()
        _tell_keeper(-child.pid)


def how_it_ended(child: Child) -> str:
    code = child.wait()
    return f"exited with status {code}" if code >= 0 else f"was ended by signal {-code}"
