"""Writing files so that a crash, a full disk or Ctrl-C leaves the old state or the new one."""

import errno
import json
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dominosim._base.disk import publish
from dominosim._base.errors import StorageError

STAGING = ".staging"
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LITTER = (".ds_store", ".directory", "desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r", "@eadir")


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block has run. Only for work that takes a moment."""
    caught: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(handler := signal.getsignal(number)):
                handlers[int(number)] = handler
                signal.signal(number, lambda which, _frame: caught.append(which))
    try:
        yield
    finally:
        for which, handler in handlers.items():
            signal.signal(which, handler)
        if caught:
            handlers[caught[0]](caught[0], None)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Turn a failure to write in `folder` into a message that names the cause and the cure."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        cure = "Free some space" if error.errno in _FULL else "Make it a folder that you can write"
        raise StorageError(
            f"Cannot write to '{folder}': {cause}. {cure} and run the same command again; "
            "it carries on from what is stored."
        ) from error


def staged(folder: Path, name: str) -> Path:
    """Return where to write a file before it is moved into place."""
    (folder / STAGING).mkdir(exist_ok=True)
    return folder / STAGING / name


def is_litter(path: Path) -> bool:
    """Whether a file is one that a desktop leaves in any folder that it has shown."""
    name = path.name.lower()
    return name in _LITTER or name.startswith("._") or name.endswith(":zone.identifier")


def write_file(path: Path, data: bytes) -> None:
    with writing(path.parent):
        if path.is_file() and path.read_bytes() == data:
            return
        source = staged(path.parent, path.name)
        source.write_bytes(data)
        publish(source, path)


def write_json(path: Path, value: object) -> None:
    write_file(path, (json.dumps(value, indent=2, allow_nan=False) + "\n").encode())


def read_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except OSError as error:
        raise StorageError(f"Cannot read '{path}': {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise StorageError(f"'{path}' is damaged: it is not valid JSON ({error}).") from None
    if not isinstance(value, dict):
        raise StorageError(f"'{path}' was not written by dominosim: it holds no JSON object.")
    return value
