"""A stored run, opened for reading. Nothing that the folder names is imported or run."""

import os
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dominosim._base import public
from dominosim._base.errors import InputError, StorageError
from dominosim._base.inputs import LOG_LEVELS, match_name, parse_count, parse_path, parse_seed
from dominosim._base.text import counted
from dominosim._engine.rulebook import restore_rules
from dominosim._engine.rules import Rules
from dominosim._store.batches import Batches, Games, Recipe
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
        return self.batches("games").to_pandas()

    @cached_property
    def rounds(self) -> "pd.DataFrame":
        """One row for each round and seat."""
        return self.batches("rounds").to_pandas()

    @cached_property
    def moves(self) -> "pd.DataFrame":
        """One row for each event."""
        return self.batches("moves").to_pandas()

    def batches(
        self, table: str = "games", columns: Sequence[str] | None = None, *, games: Games = None
    ) -> Batches:
        """A stored table, or some of its columns and games, to read in bounded memory.

        `games` is a number of games from the first, or some game ids, such as a `range`.
        """
        table = self._logged(table)
        whole = self._batches(Recipe(table, {table: None}, itemgetter(table)), columns, games)
        if columns is None:
            return whole
        stored = {"game_id", *("player" if name == "agent" else name for name in whole.columns)}
        return self._batches(Recipe(table, {table: [*stored]}, itemgetter(table)), columns, games)

    # The derived tables load the engine's kernels, so each is imported when it is asked for.
    def hands(self, columns: Sequence[str] | None = None, *, games: Games = None) -> Batches:
        """Each hand as it was dealt, and how the round and the game ended.

        A run that logged only games gives their first rounds, without those rounds' outcomes.
        """
        from dominosim._store.derived.hands import hands_recipe

        every_round = "rounds" in self._parts.tables
        recipe = hands_recipe(self._rules, parse_seed(self.info["seed"]), every_round)
        return self._batches(recipe, columns, games)

    def positions(self, columns: Sequence[str] | None = None, *, games: Games = None) -> Batches:
        """The state before each play, and who won in the end."""
        from dominosim._store.derived.positions import positions_recipe

        self._logged("moves")
        return self._batches(positions_recipe(self.folder, self._rules), columns, games)

    def choices(
        self, columns: Sequence[str] | None = None, *, games: Games = None, judge: object = None
    ) -> Batches:
        """Each legal move of each decision that had two or more, and which was `chosen`.

        With an agent as `judge`, each also has that agent's `value` of it.
        """
        from dominosim._store.derived.choices import choices_recipe

        self._logged("moves")
        return self._batches(choices_recipe(self.folder, self._rules, judge), columns, games)

    def examples(
        self, agent: str | None = None, *, action_points: bool = False
    ) -> Iterator[dict[str, Any]]:
        """Yield the plays of one agent, or of all, as batches of arrays to learn from.

        They are the mover's `observation` and `action_mask`, as in `dominosim.rl`, the `action`
        taken, the mover's `win`, and the ids that join them to `positions` and `choices`.
        """
        from dominosim._store.derived.examples import example_batches

        self._logged("moves")
        labels = self._labels
        wanted = None if agent is None else match_name(agent, dict.fromkeys(labels), "agent")
        entries = [entry for entry, label in enumerate(labels) if wanted in (None, label)]
        return example_batches(self._parts, self._rules, entries, bool(action_points))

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

    def _repr_html_(self) -> str:
        return str(import_module("dominosim._report.notebook").run_html(self))  # a layer above

    @property
    def _games_stored(self) -> int:
        own = self._own.deals * self._own.games_per_deal if self._own else 0
        return own + sum(lineup._games_stored for lineup in self.lineups.values())

    @property
    def _labels(self) -> list[str]:
        return [agent["label"] for agent in self.info["agents"]]

    @property
    def _rules(self) -> Rules:
        self._logged("games")  # a folder of line-ups may have no rules of its own
        return restore_rules(self.info["rules"])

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

    def _batches(self, recipe: Recipe, columns: Sequence[str] | None, games: Games) -> Batches:
        return Batches(self._parts, self._labels, recipe, columns, games)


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
