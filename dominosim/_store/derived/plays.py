"""The logged plays of some games, for a kernel to follow."""

from pathlib import Path
from typing import Any

import numpy as np

from dominosim._base.errors import StorageError
from dominosim._engine.records import PLAY
from dominosim._engine.rules import Rules
from dominosim._game.history.rows import BrokenRow, LogReader
from dominosim._store.batches import Tables
from dominosim._store.derived.outcomes import game_rows, taken


class Plays:
    """`rows` has the row of `moves` of each play, and `mover` its mover's row of `games`."""

    def __init__(self, folder: Path, rules: Rules, tables: Tables) -> None:
        self._folder, self.rules, self.games = folder, rules, tables["games"]
        self.reader = LogReader(rules, tables["moves"])
        self.rows = np.flatnonzero(self.reader.columns["action"] == PLAY)
        movers = self.logged("game_id", "seat")
        self.mover = game_rows(self.games, movers["game_id"], movers["seat"], rules)

    def logged(self, *names: str) -> dict[str, Any]:
        return taken({name: self.reader.columns[name] for name in names}, self.rows)

    def ids(self) -> dict[str, Any]:
        """The columns that join the derived tables."""
        deals = {"deal_id": self.games["deal_id"][self.mover]}
        return self.logged("game_id") | deals | self.logged("round_id", "step", "seat")

    def check(self) -> None:
        """Raise if the kernel stopped at a row that cannot have happened."""
        try:
            self.reader.check()
        except BrokenRow as broken:
            raise StorageError(
                f"The moves in '{self._folder}' break its rules, in round {broken.round} of game"
                f" {broken.game_id}. {broken}"
            ) from None
