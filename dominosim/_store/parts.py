"""Finding, checking and reading a run's Parquet parts.

A part is one file of the same name in each logged table's folder, and holds a range of deals.
Its files have the same row groups: group i holds the same whole deals in each table.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import filterfalse, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dominosim._base.errors import InputError, StorageError
from dominosim._base.inputs import LOG_LEVELS
from dominosim._stats.tally import Columns
from dominosim._store.columns import TEXT_IN, Rows, Selection, to_numpy
from dominosim._store.files import is_litter
from dominosim._store.manifest import PART_NAME, Manifest, run_id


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


MARK = "dominosim"


@dataclass(frozen=True, order=True)
class Part:
    """The deals from `first` up to, but not including, `end`."""

    first: int
    end: int

    @property
    def name(self) -> str:
        return f"{self.first:013}-{self.end:013}.parquet"


class Parts:
    """The parts in one run folder, sorted into whole and broken ones."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.tables = LOG_LEVELS[: LOG_LEVELS.index(manifest["log"]) + 1]
        self.games_per_deal: int = manifest["games_per_deal"]
        self._rows_per_deal = self.games_per_deal * len(manifest["agents"])
        self._run_id = run_id(manifest)
        self.whole: list[Part] = []
        self.broken: dict[str, str] = {}  # what is wrong with each part that does not count
        for name in sorted({*manifest["parts"], *self._names_on_disk()}):
            part = Part(*map(int, name.removesuffix(".parquet").split("-")))
            if faults := [fault for table in self.tables if (fault := self._fault(table, part))]:
                self.broken[name] = faults[0]
            else:
                self.whole.append(part)
        for one, other in pairwise(self.whole):
            if other.first < one.end:
                raise StorageError(
                    f"The parts '{one.name}' and '{other.name}' of '{folder}' hold the same "
                    "deals. Remove one of them from each table's folder."
                )

    @property
    def deals(self) -> int:
        return sum(part.end - part.first for part in self.whole)

    def mark(self, part: Part) -> str:
        return f"{self._run_id} {part.first} {part.end}"

    def scan(self, read: Selection, first: int = 0, end: int | None = None) -> Iterator[Rows]:
        """Yield the stored deals from `first` to `end` in order, a row group at a time."""
        for reader, group, span in self._groups(first, end):
            low, high = max(first, span.first), span.end if end is None else min(end, span.end)
            games = range(low * self.games_per_deal, high * self.games_per_deal)
            only = None if span == Part(low, high) else games
            tables = {
                table: to_numpy(reader.read(table, group, names, only))
                for table, names in read.items()
            }
            yield Rows(low, high - low, tables)

    def arrow_game(self, game_id: int) -> dict[str, Any]:
        deal = game_id // self.games_per_deal
        for reader, group, _ in self._groups(deal, deal + 1):
            game = range(game_id, game_id + 1)
            return {table: reader.read(table, group, None, game) for table in self.tables}
        last = self.whole[-1].end * self.games_per_deal - 1 if self.whole else None
        held = "It holds no games yet" if last is None else f"Its game ids go from 0 to {last}"
        raise InputError(f"'{self.folder}' has no game {game_id}. {held}.")

    def game(self, game_id: int) -> dict[str, Columns]:
        """Return one game's rows of each logged table."""
        return {table: to_numpy(rows) for table, rows in self.arrow_game(game_id).items()}

    def _groups(self, first: int, end: int | None) -> Iterator[tuple[PartReader, int, Part]]:
        """Yield each row group that has deals from `first` to `end`, and the deals that it has."""
        for part in self.whole:
            if part.end <= first or (end is not None and part.first >= end):
                continue
            with closing(PartReader(self.folder, part.name)) as reader:
                start = part.first
                for group, rows in enumerate(reader.group_sizes("games")):
                    span = Part(start, start + rows // self._rows_per_deal)
                    if span.end > first and (end is None or span.first < end):
                        yield reader, group, span
                    start = span.end

    def _names_on_disk(self) -> Iterator[str]:
        for table in self.tables:
            for path in filterfalse(is_litter, (self.folder / table).glob("[!.]*")):
                if not PART_NAME.fullmatch(path.name):
                    raise StorageError(f"'{path}' is not a part of this run. Move it elsewhere.")
                yield path.name

    def _fault(self, table: str, part: Part) -> str | None:
        path = self.folder / table / part.name
        try:
            with path.open("rb") as source:
                footer = pq.read_metadata(source)
        except FileNotFoundError:
            return f"'{path}' is missing"
        except (OSError, pa.ArrowException) as error:
            # An error number comes from the system, and says nothing against the file itself.
            if isinstance(error, OSError) and error.errno:
                raise StorageError(f"Cannot read '{path}': {error.strerror}.") from None
            return f"'{path}' is truncated or damaged"
        if (footer.metadata or {}).get(MARK.encode()) != self.mark(part).encode():
            raise StorageError(
                f"'{path}' is not a part of this run: it comes from another one, or it or "
                "run.json was rewritten. Move it elsewhere."
            )
        return None
