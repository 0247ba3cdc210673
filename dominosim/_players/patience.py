"""How long a user's agent may think, and cutting it short."""

import ctypes
import os
import threading

from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_real

PATIENCE = "DOMINOSIM_EXEC_TIMEOUT"
DEFAULT_SECONDS = 60


class CutShort(BaseException):
    """Not an `Exception`, so that an agent's own `except Exception` lets it through."""


def seconds_a_move() -> float:
    seconds = parse_real(given := os.environ.get(PATIENCE) or DEFAULT_SECONDS)
    if seconds is None or not 0 < seconds <= 10**6:
        raise InputError(f"{PATIENCE} takes seconds, above 0 and up to a million; got '{given}'.")
    return seconds


def cut_short(thread: threading.Thread) -> None:
    """Raise in another thread, once that is next in Python code."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(CutShort)
    )
