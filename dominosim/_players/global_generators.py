"""Seeding the generators behind `random` and `numpy.random`, for agents that draw from them.

All threads share those, so an agent that draws has them to itself while it thinks. Other agents
think side by side, and are only watched.
"""

import ctypes
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from numba import _helperlib

from dominosim._players.patience import seconds_a_move

T = TypeVar("T")

_PYTHONS: Any = random.random.__self__  # type: ignore[attr-defined]
_NUMPYS = np.random.random.__self__  # type: ignore[attr-defined]
# Compiled code has twins of the two, in each thread.
_NUMBAS = (_helperlib.rnd_get_py_state_ptr, _helperlib.rnd_get_np_state_ptr)
_HEADER = object.__basicsize__


def _states() -> list[object]:
    """The generators' own bytes, since `getstate` would cost as much as a quick agent's move."""
    shared = (_PYTHONS, _NUMPYS, np.random.get_bit_generator())
    return [
        _PYTHONS.gauss_next,
        *(ctypes.string_at(id(each) + _HEADER, each.__sizeof__() - _HEADER) for each in shared),
        *(ctypes.string_at(address(), 8) for address in _NUMBAS),  # the position and first word
    ]


class _Turns(threading.local):
    """Who is thinking. Each thread has its own `depth` and `patience`, and shares the rest."""

    depth = 0
    patience: float | None = None  # seconds, after which another agent is taken to have hung
    _changed = threading.Condition()
    _thinking: dict[int, tuple[bool, float]] = {}  # noqa: RUF012  # by thread: alone, and since

    def begin(self, alone: bool) -> None:
        with self._changed:
            while self._thinking and (seconds := self._longest_wait(alone)) > 0:
                self._changed.wait(seconds)
            self._thinking[threading.get_ident()] = alone, time.monotonic()

    def end(self) -> None:
        with self._changed:
            self._thinking.pop(threading.get_ident(), None)
            self._changed.notify_all()

    def _longest_wait(self, alone: bool) -> float:
        starts = [since for drawing, since in self._thinking.values() if alone or drawing]
        if not starts:
            return 0
        return max(starts) + (self.patience or seconds_a_move()) - time.monotonic()


_turns = _Turns()


def wait_at_most(seconds: float) -> None:
    """Let this thread's agents go ahead once another has thought for so long."""
    _turns.patience = seconds


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Have the generators alone, seeded. Afterwards they carry on from where they were."""
    if _turns.depth:  # an agent is asking another, and answers for what that one draws
        yield
        return
    _turns.begin(alone=True)
    pythons, numpys = random.getstate(), np.random.get_bit_generator()
    try:
        _turns.depth = 1
        random.seed(seed)
        np.random.set_bit_generator(np.random.PCG64([seed, 1]))  # not the agent's own `rng`
        for address in _NUMBAS:
            _helperlib.rnd_seed(address(), random.getrandbits(32))
        yield
    finally:
        _turns.depth = 0
        random.setstate(pythons)
        np.random.set_bit_generator(numpys)
        _turns.end()


class Watch:
    """One agent's use of the generators."""

    draws = False

    def repeatably(self, think: Callable[[], T], seed: int) -> T:
        """A thought that is the first to draw is thought again, with the generators seeded."""
        if _turns.depth:
            return think()
        if not self.draws:
            _turns.begin(alone=False)
            before = _states()
            try:
                _turns.depth = 1
                thought = think()
                if _states() == before:
                    return thought
            except Exception:
                if _states() == before:
                    raise
            finally:
                _turns.depth = 0
                _turns.end()
        with seeded(seed):
            if self.draws:
                return think()
            before, thought = _states(), think()
            self.draws = _states() != before  # or else it was another thread that drew
            return thought
