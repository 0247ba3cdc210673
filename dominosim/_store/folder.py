"""Taking charge of a folder: refusing anyone else's, locking it, and keeping its records true."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dominosim._base.disk import refuse_if_protected, sync_folder
from dominosim._base.errors import StorageError
from dominosim._base.inputs import DEFAULT_FOLDER, LOG_LEVELS, Out, parse_path
from dominosim._store.differences import differences, seating_flaw, version_changes
from dominosim._store.files import STAGING, is_litter, staged, write_json, writing
from dominosim._store.journal import JOURNAL
from dominosim._store.manifest import MANIFEST, Manifest, read_manifest
from dominosim._store.result import SUMMARY

LOCK = ".lock"


def resolve_folder(
    out: Out, name: str, pattern: str, holds: Callable[[Path], bool], reuse: bool
) -> Path | None:
    """Return the folder that `out` means, for a run that would be called `name`.

    An earlier release may have called it anything that matches `pattern`. Unless it may `reuse`
    one, a default folder is new.
    """
    if out is not DEFAULT_FOLDER:
        return None if out is None else parse_path(out, "out")
    if not reuse:
        names = chain([name], (f"{name}-{number}" for number in count(2)))
        return next(path for each in names if not os.path.lexists(path := Path(out, each)))
    if os.path.exists(usual := Path(out, name)):
        return usual
    return next(filter(holds, sorted(Path(out).glob(pattern))), usual)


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
        _refuse_obsolete(path, stored)
        _refuse_differences(path, differences(stored, wanted))
        return stored
    if names:
        raise StorageError(
            f"'{path}' is not empty and is not a dominosim run: it holds '{names[0]}' and no "
            f"{MANIFEST}. Give a new or empty folder as --out."
        )
    return None


def holds(path: Path, wanted: Manifest) -> bool:
    """Whether `path` holds the wanted run, of whatever length, as today's code would play it."""
    try:
        stored = inspect(path, wanted)
    except StorageError:
        return False
    return stored is not None and not version_changes(stored, wanted)


def _refuse_obsolete(path: Path, stored: Manifest) -> None:
    reason = seating_flaw(path, stored)
    if reason or stored["version"] == "0.1.0":
        raise StorageError(
            f"'{path}' was made by dominosim {stored['version']}, and cannot be carried on: "
            f"{reason or 'it records too little to tell whether its games would be the same today'}"
            ". It is left as it is, and `report` still reads it. Give another folder as --out."
        )


def _refuse_differences(path: Path, found: list[str]) -> None:
    if found:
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
            keys = ("agents", "games_per_deal")
            _refuse_differences(self.path, differences(self.manifest, lineup, keys))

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
        refuse_if_protected(summary := self.path / SUMMARY)
        self.update(**self._asked | changes, finished=False)
        with writing(self.path):
            if summary.exists():  # the next is drafted in that very file, and so keeps its mode
                summary.replace(staged(self.path, SUMMARY))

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
