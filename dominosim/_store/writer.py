"""Streaming rows into Parquet parts."""

import time
from bisect import insort
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

import pyarrow as pa

from dominosim._base.disk import publish, sync_folder
from dominosim._stats.tally import Columns
from dominosim._store.columns import Rows, to_arrow
from dominosim._store.files import staged, uninterrupted, writing
from dominosim._store.folder import Folder
from dominosim._store.parts import MARK, Part, Parts
from dominosim._store.row_groups import JoinedFile, encode

# An open part is what `kill -9` loses, so parts are closed by the clock, not by their size.
PART_SECONDS = 15.0
ROW_GROUP_ROWS = 1 << 17


def encode_rows(tables: Mapping[str, Sequence[Columns]], labels: Sequence[str]) -> dict[str, bytes]:
    """Make a row group for each table, from the columns of one or more shards."""
    return {
        table: encode(table, pa.Table.from_batches([to_arrow(each, labels) for each in shards]))
        for table, shards in tables.items()
    }


def fills_a_row_group(tables: Mapping[str, Columns]) -> bool:
    """Whether a shard is large enough to be encoded by itself, where it was played."""
    return max(len(columns["game_id"]) for columns in tables.values()) >= ROW_GROUP_ROWS // 4


class PartWriter:
    """Adds deals to a run folder. A part is staged, and counts once all its tables are moved in."""

    def __init__(self, folder: Folder, parts: Parts) -> None:
        self._folder = folder
        self._parts = parts
        self._labels = [agent["label"] for agent in folder.manifest["agents"]]
        self._files = ExitStack()
        self._writers: dict[str, JoinedFile] = {}
        self._waiting: dict[str, list[Columns]] = {table: [] for table in parts.tables}
        self._part: Part | None = None
        self._opened = 0.0
        with writing(folder.path):
            for table in parts.tables:
                (folder.path / table).mkdir(exist_ok=True)
                for name in parts.broken:
                    (folder.path / table / name).unlink(missing_ok=True)
            sync_folder(folder.path)
        parts.broken.clear()
        self._record()

    def add(self, rows: Rows, encoded: Mapping[str, bytes] | None = None) -> None:
        """Small shards wait to share a row group, and large ones come `encoded`."""
        if self._part and self._part.end != rows.first_deal:
            self.commit()
        with self._step():
            if self._part is None:
                self._opened = time.monotonic()
            self._part = Part(self._part.first if self._part else rows.first_deal, rows.end)
            if encoded:
                self._write_row_group()
                self._append(encoded)
            else:
                for table, shards in self._waiting.items():
                    shards.append(rows.tables[table])
                if sum(len(shard["game_id"]) for shard in shards) >= ROW_GROUP_ROWS:
                    self._write_row_group()
        self.commit_if_due()

    def commit_if_due(self) -> None:
        if time.monotonic() - self._opened >= PART_SECONDS:
            self.commit()

    def commit(self) -> None:
        """Close the open part, if there is one, and move it into place."""
        if (part := self._part) is None:
            return
        with self._step():
            self._write_row_group()
            for writer in self._writers.values():
                writer.finish({MARK: self._parts.mark(part)})
            self._files.close()
            # `games` goes last, so that a game seen there has its rounds and moves too.
            for table in reversed(self._parts.tables):
                publish(staged(self._folder.path, table), self._folder.path / table / part.name)
            self._forget()
            insort(self._parts.whole, part)
            self._record()

    def _record(self) -> None:
        self._folder.update(parts=[part.name for part in self._parts.whole])

    def _write_row_group(self) -> None:
        if self._waiting["games"]:
            self._append(encode_rows(self._waiting, self._labels))
            for shards in self._waiting.values():
                shards.clear()

    def _append(self, encoded: Mapping[str, bytes]) -> None:
        for table, row_group in encoded.items():
            if table not in self._writers:
                file = self._files.enter_context(staged(self._folder.path, table).open("wb"))
                self._writers[table] = JoinedFile(file)
            self._writers[table].append(row_group)

    @contextmanager
    def _step(self) -> Iterator[None]:
        """Do a step in every table or, if it fails, give the open part up."""
        with uninterrupted(), writing(self._folder.path):
            try:
                yield
            except BaseException:
                with suppress(OSError, pa.ArrowException):
                    self._files.close()
                self._forget()
                raise

    def _forget(self) -> None:
        self._part = None
        self._writers.clear()
        for shards in self._waiting.values():
            shards.clear()
