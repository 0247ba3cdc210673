"""A table of any size, stored or derived, read a few deals at a time."""

import html
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dominosim._base import public
from dominosim._base.disk import replacing
from dominosim._base.errors import InputError, StorageError
from dominosim._base.inputs import Count, match_name, parse_count, parse_path
from dominosim._base.text import counted
from dominosim._stats.tally import Columns
from dominosim._store.columns import TEXT_COLUMNS, Selection, to_arrow
from dominosim._store.memory import Gathered, refuse_if_too_large
from dominosim._store.parts import Parts
from dominosim._store.row_groups import PAGE_VERSION

if TYPE_CHECKING:
    import pandas as pd

Tables: TypeAlias = Mapping[str, Columns]
Games: TypeAlias = Count | Iterable[int] | None

_BATCH_ROWS = 1 << 16  # of the longest stored table that a batch is made from
_GROUP_BYTES = 32 << 20
_ENCODING = {"compression": "lz4", "data_page_version": PAGE_VERSION, "store_schema": False}


@dataclass(frozen=True)
class Recipe:
    """How a table is made from the stored rows of some games. Each table read has `game_id`."""

    name: str
    read: Selection
    derive: Callable[[Tables], Mapping[str, Any]]


@public
class Batches:
    """A table that is read as it is needed. Each loop over it yields DataFrames of whole deals."""

    def __init__(
        self,
        parts: Parts,
        labels: Sequence[str],
        recipe: Recipe,
        columns: Sequence[str] | None = None,
        games: Games = None,
    ) -> None:
        self._parts, self._labels, self._recipe = parts, labels, recipe
        self._wanted = _game_ids(games)
        self._games = _count_stored(parts, self._wanted)
        self._columns: list[str] | None = None
        if columns is not None:
            asked, known = [columns] if isinstance(columns, str) else columns, self.columns
            names = (match_name(name, known, f"{recipe.name} column") for name in asked)
            self._columns = [*dict.fromkeys(names)]

    @property
    def columns(self) -> list[str]:
        """The names of its columns."""
        return self._columns or list(self._start.column_names)

    def __iter__(self) -> "Iterator[pd.DataFrame]":
        return (batch.to_pandas() for batch in map(self._batch, self._stored()))

    def __next__(self) -> "pd.DataFrame":
        return next(self._cursor)

    def to_pandas(self) -> "pd.DataFrame":
        """The whole table. Raises InputError at once if it would not fit in memory."""
        self._require_games()
        whole, games = Gathered(), 0
        for tables in self._stored():
            whole.add(self._batch(tables))
            games += _count_games(tables)
            refuse_if_too_large(self._recipe.name, whole.size, games, self._games)
        return whole.frame()

    def to_parquet(self, path: str | os.PathLike[str]) -> Path:
        """Write the whole table as one Parquet file, in bounded memory, and return its path."""
        target = parse_path(path, "path")
        folder = self._parts.folder.resolve()
        if target.resolve().parent in [folder / table for table in self._parts.tables]:
            raise InputError(f"'{target.parent}' is for the run's own parts. Choose another place.")
        schema, batches = self._start.schema, map(self._batch, self._stored())
        with (
            replacing(target, "table") as file,
            pq.ParquetWriter(file, schema, **_ENCODING) as writer,
        ):
            # The footer is held until the end, and grows with each row group, so they are large.
            for group in _in_groups(batches, lambda batch: batch.nbytes, _GROUP_BYTES):
                writer.write_table(pa.Table.from_batches(group))
        return target

    def __repr__(self) -> str:
        return f"<{self._recipe.name} of {counted(self._games, 'game')}, in batches>"

    def _repr_html_(self) -> str:
        rows = self._start.slice(0, 5).to_pandas().to_html(index=False, border=0)
        about = html.escape(f"The first {self._recipe.name} of {counted(self._games, 'game')}:")
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{about}</p>{rows}</div>'

    @cached_property
    def _cursor(self) -> "Iterator[pd.DataFrame]":
        return iter(self)

    @property
    def _start(self) -> Any:
        """The rows of the first few games."""
        self._require_games()
        tables = next(self._scan())
        first = next(iter(tables.values()))["game_id"][0]
        return self._batch(_between(tables, first, first + 3))

    def _require_games(self) -> None:
        if not self._games:
            raise StorageError(f"'{self._parts.folder}' holds no games yet.")

    def _batch(self, tables: Tables) -> Any:
        arrays: dict[str, Any] = {}
        for name, values in self._recipe.derive(tables).items():
            if name in TEXT_COLUMNS or name == "player":
                worded = to_arrow({name: values}, self._labels)
                arrays |= dict(zip(worded.column_names, worded.columns, strict=True))
            elif not self._columns or name in self._columns:
                arrays[name] = values if isinstance(values, pa.Array) else pa.array(values)
        names = self._columns or [*arrays]
        schema = pa.schema(pa.field(name, arrays[name].type, nullable=False) for name in names)
        return pa.RecordBatch.from_arrays([arrays[name] for name in names], schema=schema)

    def _scan(self) -> Iterator[Tables]:
        wanted, per_deal = self._wanted, self._parts.games_per_deal
        deals = () if wanted is None else (wanted[0] // per_deal, wanted[-1] // per_deal + 1)
        for rows in self._parts.scan(self._recipe.read, *map(int, deals)):
            tables = {name: _only(each, wanted) for name, each in rows.tables.items()}
            if _longest(tables).size:
                yield tables

    def _stored(self) -> Iterator[Tables]:
        """Row groups follow the clock, so they are joined and cut into batches of one size."""
        per_deal = self._parts.games_per_deal
        for group in _in_groups(self._scan(), lambda each: len(_longest(each)), _BATCH_ROWS):
            tables = group[0] if len(group) == 1 else _joined(group)
            ids = _longest(tables)
            pieces = max(len(ids) // _BATCH_ROWS, 1)
            starts = np.unique(ids[:: -(-len(ids) // pieces)] // per_deal * per_deal)
            for first, end in pairwise([*starts, ids[-1] + 1]):
                yield _between(tables, first, end)


def _game_ids(games: Games) -> Any:
    """None for all, a range that steps by one, or a sorted array."""
    if games is None or (isinstance(games, range) and games.step == 1):
        return games
    if isinstance(games, str) or not isinstance(games, Iterable):
        return range(parse_count(games, "games"))
    ids = np.unique(np.asarray(games if isinstance(games, Sequence | np.ndarray) else [*games]))
    if ids.size and ids.dtype.kind not in "iu":
        raise InputError("games is a number of games from the first, or some whole game ids.")
    return ids


def _count_stored(parts: Parts, wanted: Any) -> int:
    per_deal, games = parts.games_per_deal, 0
    for first, end in ((part.first * per_deal, part.end * per_deal) for part in parts.whole):
        if wanted is None:
            games += end - first
        elif isinstance(wanted, range):
            games += len(range(max(first, wanted.start), min(end, wanted.stop)))
        else:
            games += int(np.ptp(np.searchsorted(wanted, [first, end])))
    if not games and wanted is not None:
        raise InputError(f"'{parts.folder}' holds none of those games.")
    return games


def _only(columns: Columns, wanted: Any) -> Columns:
    if wanted is None:
        return columns
    if isinstance(wanted, range):
        return _rows_between(columns, wanted.start, wanted.stop)
    ids = columns["game_id"]
    kept = wanted.take(np.searchsorted(wanted, ids), mode="clip") == ids
    return {name: values[kept] for name, values in columns.items()}


def _rows_between(columns: Columns, first: int, end: int) -> Columns:
    start, stop = np.searchsorted(columns["game_id"], [first, end])
    return {name: values[start:stop] for name, values in columns.items()}


def _between(tables: Tables, first: int, end: int) -> Tables:
    return {name: _rows_between(columns, first, end) for name, columns in tables.items()}


def _joined(group: Sequence[Tables]) -> Tables:
    return {
        table: {name: np.concatenate([each[table][name] for each in group]) for name in columns}
        for table, columns in group[0].items()
    }


def _longest(tables: Tables) -> Any:
    return max((columns["game_id"] for columns in tables.values()), key=len)


def _count_games(tables: Tables) -> int:
    return int(np.count_nonzero(np.diff(next(iter(tables.values()))["game_id"]))) + 1


def _in_groups(items: Iterable[Any], size: Callable[[Any], int], least: int) -> Iterator[list[Any]]:
    group, total = [], 0
    for item in items:
        group.append(item)
        total += size(item)
        if total >= least:
            yield group
            group, total = [], 0
    if group:
        yield group
