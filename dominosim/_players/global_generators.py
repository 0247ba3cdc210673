"""Seeding the generators behind `random` and `numpy.random`, for agents that draw from them.

All threads share those, so an agent that draws has them to itself while it thinks. Other agents
think side by side, and are only watched.
"""

import ctypes
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import numpy as np
from numba._helperlib import (  # type: ignore[attr-defined]
    rnd_get_np_state_ptr,
    rnd_get_py_state_ptr,
    rnd_seed,
)
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from dominosim._players.patience import seconds_a_move

T = TypeVar("T")

_PYTHON: Any = random.random.__self__  # type: ignore[attr-defined]
_NUMPY = np.random.random.__self__  # type: ignore[attr-defined]
# Compiled code has twins of the two, in each thread.
_NUMBA = (rnd_get_py_state_ptr, rnd_get_np_state_ptr)
_NUMBA_BYTES = 8  # the position and the first word

# By thread, since when its agent has been thinking. The watched take no lock unless one is drawing.
_watched: dict[int, float] = {}
_drawing: dict[int, float] = {}
_changed = threading.Condition()


def _memory(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address))


class _ThisThread(threading.local):
    patience: float | None = None  # seconds, after which another agent is taken to have hung
    _bits: object = None

    def states(self) -> tuple[object, bytes]:
        """The generators' own bytes, since `getstate` would cost as much as an agent's move."""
        if self._bits is not (bits := get_bit_generator()):
            self._bits, skip = bits, object.__basicsize__
            shared = [_memory(id(g) + skip, g.__sizeof__() - skip) for g in (_PYTHON, _NUMPY, bits)]
            self._parts = shared + [_memory(address(), _NUMBA_BYTES) for address in _NUMBA]
        return _PYTHON.gauss_next, b"".join(self._parts)

    def wait_for(self, others: dict[int, float]) -> None:
        while starts := [*others.values()]:
            seconds = max(starts) + (self.patience or seconds_a_move()) - time.monotonic()
            if seconds <= 0:
                return
            _changed.wait(seconds)


_this_thread = _ThisThread()


def wait_at_most(seconds: float) -> None:
    """Let this thread's agents go ahead once another has thought for so long."""
    _this_thread.patience = seconds


def _leave(thinkers: dict[int, float], thread: int) -> None:
    thinkers.pop(thread, None)
    if _drawing or thinkers is _drawing:
        with _changed:
            _changed.notify_all()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Have the generators alone, seeded. Afterwards they carry on from where they were."""
    thread = threading.get_ident()
    if thread in _watched or thread in _drawing:  # an agent answers for those that it asks
        yield
        return
    with ExitStack() as afterwards:
        afterwards.callback(_leave, _drawing, thread)
        with _changed:
            _this_thread.wait_for(_drawing)
            _drawing[thread] = time.monotonic()
            _this_thread.wait_for(_watched)
            _drawing[thread] = time.monotonic()
        afterwards.callback(random.setstate, random.getstate())
        afterwards.callback(set_bit_generator, get_bit_generator())
        random.seed(seed)
        set_bit_generator(np.random.PCG64([seed, 1]))  # not the agent's own `rng`
        for address in _NUMBA:
            rnd_seed(address(), random.getrandbits(32))
        yield


class Watch:
    """One agent's use of the generators."""

    draws = False

    def repeatably(self, think: Callable[[], T], seed: int) -> T:
        """A thought that is the first to draw is thought again, with the generators seeded."""
        thread, states = threading.get_ident(), _this_thread.states
        if thread in _watched or thread in _drawing:
            return think()
        if not self.draws:
            _watched[thread] = time.monotonic()
            if _drawing:
                _leave(_watched, thread)
                with _changed:
                    _this_thread.wait_for(_drawing)
                    _watched[thread] = time.monotonic()
            before = states()
            try:
                thought = think()
                if states() == before:
                    return thought
            except Exception:
                if states() == before:
                    raise
            finally:
                _leave(_watched, thread)
        with seeded(seed):
            if self.draws:
                return think()
            before, thought = states(), think()
            self.draws |= states() != before  # or else it was another thread that drew
            return thought
