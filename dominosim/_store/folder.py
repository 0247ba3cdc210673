"""Taking charge of a folder: refusing anyone else's, locking it, and keeping its records true."""

import json
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dominosim._base.disk import sync_folder
from dominosim._base.errors import StorageError
from dominosim._base.inputs import DEFAULT_FOLDER, LOG_LEVELS, Out, parse_path
from dominosim._store.files import STAGING, is_litter, write_json, writing
from dominosim._store.manifest import (
    IDENTITY,
    MANIFEST,
    Manifest,
    differences,
    read_manifest,
    version_changes,
)
from dominosim._store.result import SUMMARY

LOCK = ".lock"
JOURNAL = "journal.jsonl"


def resolve_folder(out: Out, name: str, pattern: str, holds: Callable[[Path], bool]) -> Path | None:
    """Return the folder that `out` means, for a run that would be called `name`.

    An earlier release may have called it anything that matches `pattern`.
    """
    if out is None:
        return None
    if out is not DEFAULT_FOLDER:
        return parse_path(out, "out")
    if os.path.exists(usual := Path(out, name)):
        return usual
    return next(filter(holds, sorted(Path(out).glob(pattern))), usual)


def unused_folder(name: str) -> Path:
    """Return a default folder that does not exist yet."""
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(path for each in names if not os.path.lexists(path := Path(DEFAULT_FOLDER, each)))


def inspect(path: Path, wanted: Manifest) -> Manifest | None:
    """Return the run that `path` holds, or None if it is free. Refuse any other contents."""
    with writing(path):
        if not path.exists():
            return None
        if not path.is_dir():
            raise StorageError(f"'{path}' is a file. Give a new or empty folder as --out.")
        names = sorted(
            e.name for e in path.iterdir() if e.name not in (LOCK, STAGING) and not is_litter(e)
        )
    if MANIFEST in names:
        stored = read_manifest(path)
        _refuse_differences(path, stored, {key: wanted[key] for key in IDENTITY})
        return stored
    if names:
        raise StorageError(
            f"'{path}' is not empty and is not a dominosim run: it holds '{names[0]}' and no "
            f"{MANIFEST}. Give a new or empty folder as --out."
        )
    return None


def holds(path: Path, wanted: Manifest) -> bool:
    """Whether `path` holds the wanted run, of whatever length."""
    try:
        return inspect(path, wanted) is not None
    except StorageError:
        return False


def _refuse_differences(path: Path, stored: Manifest, wanted: Mapping[str, Any]) -> None:
    if found := differences(stored, wanted):
        raise StorageError(
            f"'{path}' holds another run: {'; '.join(found)}. "
            "It is left as it is; give another folder as --out."
        )


class Folder:
    """A folder that this process alone writes, until `close`."""

    def __init__(self, path: Path, wanted: Manifest) -> None:
        self.path = path
        self._asked = {key: wanted[key] for key in ("command_line", "games")}
        # Looking before locking keeps even the lock file out of a folder that is refused.
        inspect(path, wanted)
        # The operating system holds this lock, and frees it when the process dies.
        self._lock = FileLock(path / LOCK, timeout=0, thread_local=False)
        with writing(path):
            self._made = not path.exists()
            path.mkdir(parents=True, exist_ok=True)
            if not self._take_lock():
                raise StorageError(
                    f"'{path}' is in use: another dominosim process is writing to it. "
                    "Wait for it, stop it, or give another folder as --out."
                )
            sync_folder(path.parent)
        try:
            stored = inspect(path, wanted)
            shutil.rmtree(path / STAGING, ignore_errors=True)
            self.manifest = stored or dict(wanted)
            self.outdated = version_changes(self.manifest, wanted)
            if not stored:
                write_json(path / MANIFEST, self.manifest)
        except BaseException:
            self._lock.release()
            raise

    def _take_lock(self) -> bool:
        """`close` may remove the file, and a lock on one that is gone would keep nobody out."""
        with suppress(Timeout, FileNotFoundError), (self.path / LOCK).open("ab") as before:
            self._lock.acquire()
            if os.path.samestat(os.fstat(before.fileno()), (self.path / LOCK).stat()):
                return True
        self._lock.release()
        return False

    def require(self, **lineup: Any) -> None:
        """Record the line-up whose games this folder holds, or refuse if it holds another's."""
        if self.manifest["games_per_deal"] is None:
            self.refuse_if_outdated()
            self.update(**lineup)
        else:
            _refuse_differences(self.path, self.manifest, lineup)

    def refuse_if_outdated(self, what: str = "extended") -> None:
        """Games of two versions of play must not mix, so such a folder can only be read."""
        if self.outdated:
            cure = "Ask for no more games than it holds" if what == "extended" else "Use `report`"
            raise StorageError(
                f"'{self.path}' cannot be {what}: {'; '.join(self.outdated)}. It is left as it "
                f"is. {cure}, or give another folder as --out."
            )

    def enlist(self, name: str) -> None:
        """Record that the folder `name` inside this one holds a line-up."""
        if name not in self.manifest["lineups"]:
            self.reopen(lineups=[*self.manifest["lineups"], name])

    def update(self, **changes: Any) -> None:
        manifest = self.manifest | changes
        if manifest != self.manifest:
            write_json(self.path / MANIFEST, manifest)
            self.manifest = manifest

    def reopen(self, **changes: Any) -> None:
        """Mark the run as unfinished, under the present command line, before it grows."""
        self.refuse_if_outdated()
        self.update(**self._asked | changes, finished=False)
        with writing(self.path):
            (self.path / SUMMARY).unlink(missing_ok=True)

    def complete(self, **changes: Any) -> None:
        self.update(**self._asked | changes, finished=True)

    def close(self) -> None:
        """Unlock. A run that failed before it stored anything leaves nothing in a retry's way."""
        shutil.rmtree(self.path / STAGING, ignore_errors=True)
        with suppress(OSError):
            if empty := self._holds_nothing():
                for table in LOG_LEVELS:
                    with suppress(FileNotFoundError):
                        (self.path / table).rmdir()
                (self.path / MANIFEST).unlink()
                (self.path / LOCK).unlink(missing_ok=True)  # last: the next writer may now start
            if empty and self._made:
                self.path.rmdir()
        self._lock.release()

    def _holds_nothing(self) -> bool:
        if self.manifest["finished"] or self.manifest["parts"]:
            return False
        kept = (JOURNAL, SUMMARY, *self.manifest["lineups"])
        return not any((self.path / name).exists() for name in kept)


class Journal:
    """The finished steps of a search, a JSON line each, so that a resumed command skips them.

    Without a folder it is kept in memory only.
    """

    def __init__(self, folder: Path | None) -> None:
        self._path = folder and folder / JOURNAL
        self.steps: dict[str, Any] = {}
        if self._path and self._path.exists():
            with writing(self._path.parent), self._path.open("rb+") as file:
                sound = 0
                for line in file:
                    if not self._take(line):
                        break
                    sound += len(line)
                # A line torn by a crash is cut off, and its step is played again.
                file.truncate(sound)

    def add(self, key: str, value: Any) -> None:
        line = (json.dumps([key, value], default=lambda array: array.tolist()) + "\n").encode()
        self._take(line)
        if self._path:
            with writing(self._path.parent), self._path.open("ab") as file:
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
                sync_folder(self._path.parent)

    def _take(self, line: bytes) -> bool:
        try:
            key, value = json.loads(line[: line.index(b"\n")])
            self.steps[key] = value
        except (TypeError, ValueError):
            return False
        return True
