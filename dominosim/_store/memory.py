"""Gathering batches into one DataFrame in little more memory than it takes, or refusing to."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from dominosim._base.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_MOST_OF_FREE = 0.8  # a table that leaves no room to work on it is of no use


class Gathered:
    """Numbers go into a bytearray for each column, which grows in place and is never copied."""

    def __init__(self) -> None:
        self.size = 0
        self._columns: dict[str, Any] = {}

    def add(self, batch: Any) -> None:
        self._last = batch
        self.size += batch.nbytes
        for name, array in zip(batch.column_names, batch.columns, strict=True):
            if pa.types.is_large_string(array.type):
                self._columns.setdefault(name, []).append(array)
            else:
                self._columns.setdefault(name, bytearray()).extend(_numbers(array))

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns = {}
        for name, kept in self._columns.items():
            sample = self._last[name]
            if isinstance(kept, list):
                columns[name] = pa.chunked_array(kept).to_pandas()
                continue
            columns[name] = np.frombuffer(kept, _numbers(sample).dtype)
            if pa.types.is_dictionary(sample.type):  # every batch has the same words
                columns[name] = pd.Categorical.from_codes(columns[name], sample.dictionary.tolist())
        return pd.DataFrame(columns, copy=False)


def _numbers(array: Any) -> Any:
    return getattr(array, "indices", array).to_numpy(zero_copy_only=False)


def free_memory() -> int:
    """The bytes that this process may still take, within any limit on it or on its container."""
    import psutil

    process = psutil.Process()
    used, room = process.memory_info(), [psutil.virtual_memory().available]
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            room.append(int(Path(file).read_text()) - used.rss)
    if hasattr(psutil, "RLIMIT_AS") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(limit - used.vms)
    return int(min(room))


def refuse_if_too_large(table: str, size: int, games: int, of_games: int) -> None:
    """Judge the whole table from its first `games`, which took `size` bytes."""
    needed, room = size * of_games // games, free_memory() + size
    if games < of_games and needed > _MOST_OF_FREE * room:
        method = f'batches("{table}", ' if table in ("games", "rounds", "moves") else f"{table}("
        raise InputError(
            f"The {table} table would take about {needed / 1e9:,.1f} GB, and {room / 1e9:,.1f} GB"
            f" of memory is free. Load a part, as in run.{method}columns=[...],"
            f" games={max(int(of_games * room / needed / 2), 1)}).to_pandas(); or loop over those"
            " batches, give them to dominosim.estimate, or query Parquet with DuckDB or Polars."
        )
