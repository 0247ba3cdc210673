"""A stored run, opened for reading. Nothing that the folder names is imported or run."""

import os
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from dominosim._base import public
from dominosim._base.errors import InputError, StorageError
from dominosim._base.inputs import LOG_LEVELS, match_name, parse_count, parse_path
from dominosim._base.text import counted
from dominosim._engine.rulebook import restore_rules
from dominosim._store.manifest import MANIFEST, read_manifest
from dominosim._store.parts import Parts
from dominosim._store.result import Result, read_summary

if TYPE_CHECKING:
    import pandas as pd


@public
class StoredRun:
    """The tables and the result in one folder, as they were when it was opened.

    `folder` is its path, `info` its `run.json`, and `finished` says whether the command ended.
    `lineups` has the runs inside a command with many line-ups, by the names of their folders.
    """

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise StorageError(f"There is no folder '{folder}'. Give the folder of a stored run.")
        if not (folder / MANIFEST).exists():
            raise StorageError(f"'{folder}' is not a dominosim run: it has no {MANIFEST}.")
        self.folder = folder
        self.info: dict[str, Any] = read_manifest(folder)
        self.finished: bool = self.info["finished"]
        self._own = Parts(folder, self.info) if self.info["games_per_deal"] else None
        # A broken part that run.json does not list was being moved in, and never counted.
        broken = self._own.broken if self._own else {}
        faults = [broken[name] for name in self.info["parts"] if name in broken]
        self.lineups: dict[str, StoredRun] = {}
        for name in self.info["lineups"]:
            if (folder / name).is_symlink():
                raise StorageError(f"'{folder / name}' is a link, not a line-up's own folder.")
            if (folder / name / MANIFEST).exists():
                self.lineups[name] = StoredRun(folder / name)
            elif self.finished:
                faults.append(f"'{folder / name / MANIFEST}' is missing")
        if faults:
            more = f", and {len(faults) - 1} more" if len(faults) > 1 else ""
            raise StorageError(
                f"The run is incomplete: {faults[0]}{more}. Run the command that made it again, "
                "with the same --out, to play the lost games anew."
            )

    @cached_property
    def result(self) -> Result | None:
        """What the command reported, or None if it has not finished."""
        return read_summary(self.folder)

    @cached_property
    def games(self) -> "pd.DataFrame":
        """One row for each game and seat."""
        return self._whole("games")

    @cached_property
    def rounds(self) -> "pd.DataFrame":
        """One row for each round and seat."""
        return self._whole("rounds")

    @cached_property
    def moves(self) -> "pd.DataFrame":
        """One row for each event."""
        return self._whole("moves")

    def batches(
        self, table: str = "games", columns: Sequence[str] | None = None
    ) -> "Iterator[pd.DataFrame]":
        """Yield a table in order, as DataFrames of whole deals, in bounded memory."""
        table = self._logged(table)
        if columns is not None and (first := next(self._parts.arrow(table), None)) is not None:
            asked = [columns] if isinstance(columns, str) else columns
            columns = [match_name(name, first.column_names, f"{table} column") for name in asked]
        return (rows.to_pandas() for rows in self._parts.arrow(table, columns))

    def positions(self) -> "Iterator[pd.DataFrame]":
        """Yield the state before each play, and who won in the end, for whole deals at a time."""
        from dominosim._store.situations import position_batches  # it loads the engine's kernels

        self._logged("moves")
        return position_batches(self._parts, restore_rules(self.info["rules"]), self._labels)

    def examples(
        self, agent: str | None = None, *, action_points: bool = False
    ) -> Iterator[dict[str, Any]]:
        """Yield the plays of one agent, or of all, as batches of arrays to learn from.

        They are the mover's `observation` and `action_mask`, as in `dominosim.rl`, the `action`
        taken, and the mover's `win`.
        """
        from dominosim._store.situations import example_batches

        self._logged("moves")
        labels, rules = self._labels, restore_rules(self.info["rules"])
        wanted = None if agent is None else match_name(agent, dict.fromkeys(labels), "agent")
        entries = [entry for entry, label in enumerate(labels) if wanted in (None, label)]
        return example_batches(self._parts, rules, entries, bool(action_points))

    def game(self, game_id: int) -> "dict[str, pd.DataFrame]":
        """Return one game's rows of each logged table."""
        tables = self._parts.arrow_game(parse_count(game_id, "game_id", 0))
        return {table: rows.to_pandas() for table, rows in tables.items()}

    def __getstate__(self) -> dict[str, Any]:
        return {"folder": self.folder}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        StoredRun.__init__(self, saved["folder"])

    def __repr__(self) -> str:
        state = "finished" if self.finished else "unfinished"
        games = counted(self._games_stored, "game")
        return f"<{state} '{self.info['command']}' run of {games} in '{self.folder}'>"

    @property
    def _games_stored(self) -> int:
        own = self._own.deals * self._own.games_per_deal if self._own else 0
        return own + sum(lineup._games_stored for lineup in self.lineups.values())

    @property
    def _labels(self) -> list[str]:
        return [agent["label"] for agent in self.info["agents"]]

    @property
    def _parts(self) -> Parts:
        if self._own is None:
            where = " Each of its `lineups` has its own." if self.lineups else ""
            raise InputError(f"'{self.folder}' has no tables of its own.{where}")
        return self._own

    def _logged(self, table: str) -> str:
        table = match_name(table, LOG_LEVELS, "table")
        if table not in self._parts.tables:
            raise InputError(
                f"'{self.folder}' has no {table} table, as it was made with "
                f"--log {self.info['log']}. Make a run with --log {table}."
            )
        return table

    def _whole(self, table: str) -> "pd.DataFrame":
        pieces = list(self._parts.arrow(self._logged(table)))
        if not pieces:
            raise StorageError(f"'{self.folder}' holds no games yet.")
        return pa.concat_tables(pieces).to_pandas()


def parts_of(run: StoredRun) -> Parts:
    return run._parts


def load(folder: str | os.PathLike[str]) -> StoredRun:
    """Open the run that any command stored in `folder`. No code that the folder names is run.

    A missing or damaged part raises StorageError. An unfinished run opens, with a warning.
    """
    run = StoredRun(parse_path(folder, "folder"))
    if not run.finished:
        warnings.warn(
            f"The run in '{run.folder}' is unfinished: it holds "
            f"{counted(run._games_stored, 'game')} so far. To finish it, run the command that "
            "made it again, with the same --out.",
            stacklevel=2,
        )
    return run
