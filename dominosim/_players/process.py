"""Another program, which answers a line with a line. Each thread has a process of its own."""

import ctypes
import os
import select
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from dominosim._base.errors import AgentError
from dominosim._players.patience import PATIENCE, seconds_a_move

MAX_REPLY_BYTES = 65_536
IDLE_SECONDS = 5.0
_SECONDS_TO_LEAVE = 0.5
_PR_SET_PDEATHSIG = 1

Words = tuple[str, ...]


class ProgramError(AgentError):
    """A program broke the protocol."""


def quoted(output: bytes) -> str:
    return repr(output[:200].decode(errors="replace").strip())


def _die_with_this_thread() -> Callable[[], object] | None:
    """Linux can end the program even if we are killed, and have no chance to."""
    if sys.platform != "linux":
        return None
    return partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def _end(children: "list[subprocess.Popen[bytes]]", owner: int) -> None:
    """Close their input, as a sign to leave. Then kill them, and whatever they have started."""
    if os.getpid() != owner:  # a forked copy of us, which drops the other threads' data
        return
    deadline = time.monotonic() + _SECONDS_TO_LEAVE
    for child in children:
        assert child.stdin
        child.stdin.close()
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.wait(deadline - time.monotonic())
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()


class Process:
    def __init__(self, words: Words) -> None:
        self.thread, self._seconds = threading.current_thread(), seconds_a_move()
        try:
            self.child = child = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
                preexec_fn=_die_with_this_thread(),
            )
        except OSError as error:
            raise ProgramError(f"'{words[0]}' cannot be started: {error.strerror}.") from None
        assert child.stdin
        assert child.stdout
        self._input, self._output = child.stdin, child.stdout
        for pipe in (self._input, self._output):
            os.set_blocking(pipe.fileno(), False)
        self.end = weakref.finalize(self, _end, [child], os.getpid())

    def exchange(self, line: bytes) -> bytes:
        deadline = time.monotonic() + self._seconds
        if unasked := self._output.read(MAX_REPLY_BYTES):
            raise self._noise(unasked)
        with suppress(BrokenPipeError):  # what it wrote before it left says more
            while line := line[self._input.write(line) or 0 :]:
                self._wait(self._input.fileno(), select.POLLOUT, deadline)
        received = b""
        while b"\n" not in received:
            self._wait(self._output.fileno(), select.POLLIN, deadline)
            if not (more := self._output.read(MAX_REPLY_BYTES)):
                raise self._gone(received)
            if len(received := received + more) > MAX_REPLY_BYTES:
                raise ProgramError(f"its reply is over the limit of {MAX_REPLY_BYTES:,} bytes.")
        if received.partition(b"\n")[2]:
            raise self._noise(received)
        return received

    def _wait(self, pipe: int, event: int, deadline: float) -> None:
        poll = select.poll()
        poll.register(pipe, event)
        if not poll.poll(1000 * max(deadline - time.monotonic(), 0)):
            raise ProgramError(
                f"it gave no reply within {self._seconds:g} seconds. It must end each reply with a"
                f" new line, and flush it. If it needs longer, set {PATIENCE}."
            )

    @staticmethod
    def _noise(output: bytes) -> ProgramError:
        return ProgramError(
            f"it wrote more than one line for a request: {quoted(output)}. Send anything but"
            " replies to standard error."
        )

    def _gone(self, received: bytes) -> ProgramError:
        self.end()
        code = self.child.wait()
        how = f"exited with status {code}" if code >= 0 else f"was ended by signal {-code}"
        wrote = f" It wrote {quoted(received)}." if received else ""
        return ProgramError(f"it {how} before it had replied.{wrote}")


_of_thread = threading.local()
_running: "weakref.WeakSet[Process]" = weakref.WeakSet()
_retired: "weakref.WeakSet[threading.Thread]" = weakref.WeakSet()
_lock = threading.Lock()


def process_for(words: Words, edition: str) -> Process:
    """This thread's process, which ends with the thread at the latest."""
    own: dict[Words, tuple[Process, str]] = vars(_of_thread).setdefault("processes", {})
    if words not in own or own[words][1] != edition or not own[words][0].end.alive:
        with _lock:
            if threading.current_thread() in _retired:
                raise ProgramError("the run is over.")
            own[words] = Process(words), edition
            _running.add(own[words][0])
    return own[words][0]


def _end_those_of(threads: Collection[threading.Thread]) -> None:
    with _lock:
        children = [each.child for each in _running if each.thread in threads and each.end.detach()]
    _end(children, os.getpid())


def retire(threads: Collection[threading.Thread]) -> None:
    """End the processes of these threads, even in mid-move, and let them start no more."""
    with _lock:
        _retired.update(threads)
    _end_those_of(threads)


@contextmanager
def ending_when_idle() -> Iterator[None]:
    """For a thread that outlives its runs, and is never told that one has ended."""
    if timer := vars(_of_thread).pop("timer", None):
        timer.cancel()
        timer.join()
    try:
        yield
    finally:
        if vars(_of_thread).get("processes"):
            timer = threading.Timer(IDLE_SECONDS, _end_those_of, [[threading.current_thread()]])
            _of_thread.timer, timer.daemon = timer, True
            timer.start()
