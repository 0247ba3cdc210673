"""Streaming rows into Parquet parts."""

import time
from bisect import insort
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from dominosim._runs.columns import TEXT_COLUMNS, Rows, to_arrow
from dominosim._runs.files import publish, staged, uninterrupted, writing
from dominosim._runs.folder import Folder
from dominosim._runs.parts import MARK, Part, Parts

# An open part is what `kill -9` loses, so parts are closed by the clock, not by their size.
PART_SECONDS = 15.0
ROW_GROUP_ROWS = 1 << 17

_REPETITIVE = ("seat", "round_id", "step", "rounds")


def _encoding(field: Any) -> str:
    """Return the cheapest compact encoding. Parquet's default takes two to four times as long."""
    if field.name in _REPETITIVE:
        return "PLAIN"
    return "DELTA_BINARY_PACKED" if pa.types.is_integer(field.type) else "BYTE_STREAM_SPLIT"


def _parquet_writer(sink: Any, schema: Any) -> Any:
    encodings = {field.name: _encoding(field) for field in schema if field.name not in TEXT_COLUMNS}
    return pq.ParquetWriter(
        sink,
        schema,
        use_dictionary=[name for name in schema.names if name in TEXT_COLUMNS],
        column_encoding=encodings,
        compression="lz4",
        write_statistics=["game_id"],
        write_batch_size=1 << 14,
        write_page_checksum=True,
        # Without Arrow's own schema, every reader sees the coded columns as plain strings.
        store_schema=False,
    )


class PartWriter:
    """Adds deals to a run folder. A part is staged, and counts once all its tables are moved in."""

    def __init__(self, folder: Folder, parts: Parts) -> None:
        self._folder = folder
        self._parts = parts
        self._labels = [agent["label"] for agent in folder.manifest["agents"]]
        self._files = ExitStack()
        self._writers: dict[str, Any] = {}
        self._waiting: dict[str, list[Any]] = {table: [] for table in parts.tables}
        self._part: Part | None = None
        self._opened = 0.0
        with writing(folder.path):
            for table in parts.tables:
                (folder.path / table).mkdir(exist_ok=True)
                for name in parts.broken:
                    (folder.path / table / name).unlink(missing_ok=True)
        parts.broken.clear()
        self._record()

    def add(self, rows: Rows) -> None:
        if self._part and self._part.end != rows.first_deal:
            self.commit()
        with self._step():
            if self._part is None:
                self._opened = time.monotonic()
            self._part = Part(self._part.first if self._part else rows.first_deal, rows.end)
            for table, batches in self._waiting.items():
                batches.append(to_arrow(rows.tables[table], self._labels))
            if sum(map(len, self._waiting[self._parts.tables[-1]])) >= ROW_GROUP_ROWS:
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
                writer.add_key_value_metadata({MARK: self._parts.mark(part)})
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
        for table, batches in self._waiting.items():
            if not batches:
                continue
            rows = pa.Table.from_batches(batches)
            if table not in self._writers:
                sink = self._files.enter_context(staged(self._folder.path, table).open("wb"))
                self._writers[table] = self._files.enter_context(_parquet_writer(sink, rows.schema))
            self._writers[table].write_table(rows, row_group_size=len(rows))
            batches.clear()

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
        for batches in self._waiting.values():
            batches.clear()
