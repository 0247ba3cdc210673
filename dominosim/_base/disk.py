"""Replacing a file so that a failure or a power cut leaves the old one or the new one."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from dominosim._base.errors import StorageError


def sync_folder(folder: Path) -> None:
    """Make its list of names durable. Windows and some network drives offer no way to."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def publish(source: Path, target: Path) -> None:
    """Move a finished file into place."""
    with source.open("rb+") as file:
        os.fsync(file.fileno())
    source.replace(target)
    sync_folder(target.parent)


def save_file(path: Path, data: bytes, what: str) -> None:
    """Write a file where the user asked for it, making its folder if need be."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which cannot be replaced
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{secrets.token_hex(8)}.part")
        try:
            draft.write_bytes(data)
            publish(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot write the {what} '{path}': {error.strerror}. Choose another place."
        ) from None
