"""Another program, which answers a line with a line. Each thread has a process of its own."""

import os
import shutil
import threading
import weakref
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from dominosim._base.errors import AgentError
from dominosim._players.patience import PATIENCE, seconds_a_move
from dominosim._players.programs.children import end, how_it_ended, start

MAX_REPLY_BYTES = 65_536
IDLE_SECONDS = 5.0

Words = tuple[str, ...]


class ProgramError(AgentError):
    """A program broke the protocol."""


def quoted(output: bytes) -> str:
    return repr(output[:200].decode(errors="replace").strip())


def _too_much(output: bytes) -> ProgramError:
    return ProgramError(
        f"it wrote more than one line for a request: {quoted(output)}. Send anything but replies to"
        " standard error."
    )


class _Child:
    """A thread tends each of its pipes, since Windows cannot wait on one for a limited time."""

    def __init__(self, words: Words) -> None:
        # Windows would not find a .cmd file by itself.
        self.popen = start([shutil.which(words[0]) or words[0], *words[1:]])
        self.requests: SimpleQueue[bytes] = SimpleQueue()  # an empty one closes the pipe
        self.replies: SimpleQueue[bytes] = SimpleQueue()  # likewise
        for tend in (self._write, self._read):
            threading.Thread(target=tend, name="dominosim-pipe", daemon=True).start()

    def hang_up(self) -> None:
        self.requests.put(b"")

    def _write(self) -> None:
        assert self.popen.stdin
        with suppress(OSError), self.popen.stdin as pipe:  # what it wrote before it left says more
            while request := self.requests.get():
                pipe.write(request)
                pipe.flush()

    def _read(self) -> None:
        assert self.popen.stdout
        with self.popen.stdout as pipe:
            received = b""
            # Two replies are one too many, so there is no need to keep more.
            while self.replies.qsize() < 2 and (more := os.read(pipe.fileno(), MAX_REPLY_BYTES)):
                received += more
                # What came with a line stays with it, or it could pass for the next reply.
                if b"\n" in more or len(received) > MAX_REPLY_BYTES:
                    self.replies.put(received)
                    received = b""
        if received:
            self.replies.put(received)
        self.replies.put(b"")


def _end(children: list[_Child], owner: int) -> None:
    if os.getpid() == owner:  # a forked copy of us drops the other threads' data
        end({child.popen: child.hang_up for child in children})


class Process:
    def __init__(self, words: Words) -> None:
        self.thread, self._seconds = threading.current_thread(), seconds_a_move()
        try:
            self.child = _Child(words)
        except OSError as error:
            raise ProgramError(f"'{words[0]}' cannot be started: {error.strerror}.") from None
        self.end = weakref.finalize(self, _end, [self.child], os.getpid())

    def exchange(self, request: bytes) -> bytes:
        self._refuse_more(b"")
        self.child.requests.put(request)
        try:
            reply = self.child.replies.get(timeout=self._seconds)
        except Empty:
            raise ProgramError(
                f"it gave no reply within {self._seconds:g} seconds. It must end each reply with a"
                f" new line, and flush it. If it needs longer, set {PATIENCE}."
            ) from None
        if len(reply) > MAX_REPLY_BYTES:
            raise ProgramError(f"its reply is over the limit of {MAX_REPLY_BYTES:,} bytes.")
        _, newline, more = reply.partition(b"\n")
        if not newline:
            raise self._gone(reply)
        if more:
            raise _too_much(reply)
        self._refuse_more(reply)
        return reply

    def _refuse_more(self, reply: bytes) -> None:
        if self.child.replies.empty():
            return
        if more := self.child.replies.get():
            raise _too_much(reply + more)
        self.child.replies.put(more)  # it has left, which matters only if it is asked again

    def _gone(self, received: bytes) -> ProgramError:
        self.end()
        wrote = f" It wrote {quoted(received)}." if received else ""
        return ProgramError(f"it {how_it_ended(self.child.popen)} before it had replied.{wrote}")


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
