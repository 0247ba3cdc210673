"""Saying why the first game after an install is slow to start."""

from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event

from dominosim._match import _CompileNotice
from dominosim._runner.progress import Progress


@contextmanager
def announcing_compilation() -> Iterator[None]:
    with event.install_listener("numba:compile", _CompileNotice(Progress(shown=True).compiling)):
        yield
