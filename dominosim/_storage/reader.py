"""Reading the row groups of one part."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dominosim._errors import StorageError
from dominosim._storage.columns import TEXT_IN, to_numpy


class PartReader:
    """Keeps each table's file open, as parsing a footer costs as much as reading a row group."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._name = name
        self._files: dict[str, Any] = {}
        self._sources = ExitStack()

    def group_sizes(self, table: str) -> list[int]:
        with self._file(table) as file:
            footer = file.metadata
        return [footer.row_group(group).num_rows for group in range(footer.num_row_groups)]

    def read(
        self, table: str, group: int, names: Sequence[str] | None, games: range | None = None
    ) -> Any:
        """Return some columns of a row group, or only their rows for some game ids."""
        with self._file(table) as file:
            rows = file.read_row_group(group, list(names) if names else None, use_threads=False)
            if games is None:
                return rows
            ids = to_numpy(file.read_row_group(group, ["game_id"], use_threads=False))["game_id"]
        start, stop = np.searchsorted(ids, [games.start, games.stop])
        return rows.slice(start, stop - start)

    def close(self) -> None:
        self._sources.close()

    @contextmanager
    def _file(self, table: str) -> Iterator[Any]:
        path = self._folder / table / self._name
        try:
            if table not in self._files:
                self._files[table] = pq.ParquetFile(
                    self._sources.enter_context(path.open("rb")),
                    read_dictionary=TEXT_IN[table],
                    pre_buffer=False,
                    page_checksum_verification=True,
                )
            yield self._files[table]
        except (OSError, KeyError, pa.ArrowException) as error:
            raise StorageError(
                f"The part '{path}' is damaged ({str(error).strip()}). Delete it and run the "
                "command that made it again, which plays its games anew."
            ) from None
