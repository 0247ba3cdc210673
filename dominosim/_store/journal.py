"""The finished steps of a long command, so that it skips them when it is resumed."""

import json
import os
from pathlib import Path
from typing import Any

from dominosim._base.disk import refuse_if_protected, sync_folder
from dominosim._store.files import writing

JOURNAL = "journal.jsonl"


class Journal:
    """A line of JSON for each step. Without a folder it is kept in memory only."""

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
            refuse_if_protected(self._path)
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
