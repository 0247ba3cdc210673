"""Saying why the first game after an install is slow to start."""

from contextlib import AbstractContextManager

from dominosim._match import compile_notice
from dominosim._runner.progress import Progress


def announcing_compilation() -> AbstractContextManager[None]:
    return compile_notice(Progress(shown=True).compiling)
