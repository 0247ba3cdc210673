"""Replacing a file so that a failure or a power cut leaves the old one or the new one."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dominosim._base.errors import StorageError

_ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def sync_folder(folder: Path) -> None:
    """Make its list of names durable. Windows and some network drives offer no way to."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def refuse_if_protected(path: Path) -> None:
    """A rename ignores the mode of the file that it replaces, and the superuser ignores all."""
    if path.is_file() and not (os.access(path, os.W_OK) and path.stat().st_mode & _ANYONE_WRITES):
        raise StorageError(
            f"'{path}' is read-only, and is left as it is. Make it writable, or write elsewhere."
        )


def publish(source: Path, target: Path) -> None:
    """Move a finished file into place, with the mode of any file that is there."""
    refuse_if_protected(target)
    with source.open("rb+") as file:
        os.fsync(file.fileno())
    with suppress(OSError):  # there is no such file, or this drive has no modes
        shutil.copymode(target, source)
    source.replace(target)
    sync_folder(target.parent)


@contextmanager
def replacing(path: Path, what: str) -> Iterator[BinaryIO]:
    """Open a file where the user asked for it, making its folder if need be."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which cannot be replaced
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()
        refuse_if_protected(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{secrets.token_hex(8)}.part")
        try:
            if target.exists():  # it may be private
                draft.touch(stat.S_IRUSR | stat.S_IWUSR)
            with draft.open("wb") as file:
                yield file
            publish(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot write the {what} '{path}': {error.strerror}. Choose another place."
        ) from None


def save_file(path: Path, data: bytes, what: str) -> None:
    with replacing(path, what) as file:
        file.write(data)
