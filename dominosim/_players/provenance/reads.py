"""What a user's agent reads besides its own file, as far as Python can tell."""

import hashlib
import os
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from dominosim._base.digests import digest
from dominosim._players.provenance.imports import source_digest

WATCHER = "__dominosim_reads__"  # code is watched if its builtins have a `Reads` of this name
SITES = (*site.getsitepackages(), site.getusersitepackages())
_NOT_THE_USERS = tuple(
    os.path.join(folder, "")
    for folder in (*SITES, sysconfig.get_path("stdlib"), str(Path(__file__).parents[2]))
)
_NOT_DATA = (*_NOT_THE_USERS, "/proc/", "/sys/", "/dev/")
# What these open for an agent is code or a cache, and depends on what the process has done before.
_MACHINERY = {"importlib", "_frozen_importlib", "numba", "dominosim", "linecache"}


def is_users(file: str | None) -> bool:
    """Whether a source file is the user's own, and not Python's or a library's."""
    return file is not None and not file.startswith((*_NOT_THE_USERS, "<frozen "))


class Reads:
    def __init__(self) -> None:
        _watch_files()
        self._stamps: dict[str, object] = {}
        self._sources: dict[str, str] = {}

    def note(self, path: str) -> None:
        self._stamps.setdefault(path, _stamp(path))

    def source_of(self, path: str) -> bytes:
        self.note(path)
        source = Path(path).read_bytes()
        self._sources[path] = source_digest(source)
        return source

    def digest(self) -> str:
        """Of the contents read so far, wherever they lie. Empty if there are none."""
        data = _contents(self._stamps.keys() - self._sources.keys())
        contents = sorted([*self._sources.values(), *data])
        return digest(contents) if contents else ""

    def have_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in [*self._stamps.items()])


def files_digest(paths: Iterable[str]) -> str:
    """Of the contents of those that can be read. Empty if there are none."""
    return digest(contents) if (contents := _contents(paths)) else ""


def _contents(paths: Iterable[str]) -> list[str]:
    hashes = []
    for path in filter(os.path.isfile, paths):
        with suppress(OSError), open(path, "rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return hashes


def _stamp(path: str) -> object:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return status.st_ino, status.st_size, status.st_ctime_ns
    return None


@cache
def _watch_files() -> None:
    sys.addaudithook(_on_audit)


def _on_audit(event: str, details: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(details[0], int) or details[2] & (os.O_WRONLY | os.O_RDWR):
        return
    for frame, _ in traceback.walk_stack(sys._getframe(1)):  # noqa: SLF001
        if reads := frame.f_builtins.get(WATCHER):
            path = os.path.abspath(os.fsdecode(details[0]))
            if not path.startswith(_NOT_DATA):
                reads.note(path)
            return
        if str(frame.f_globals.get("__name__")).partition(".")[0] in _MACHINERY:
            return


def blame(error: BaseException) -> str:
    """Describe an agent's exception, with the last line of the user's code that it came through."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users(f.filename)]
    where = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{where}"
