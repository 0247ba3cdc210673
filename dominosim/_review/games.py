"""Games to review, in the two forms that every source comes down to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from dominosim._engine.rules import Rules
from dominosim._game.game import Game
from dominosim._game.table import rules_of


@dataclass(frozen=True)
class ManyGames:
    """Each batch has the columns of `moves`, and `game`, `name`, `fault` and `cluster`.

    A file's have `row` too. Games of one cluster share their deal, so they count as one.
    """

    rules: Rules
    batches: Iterator[pd.DataFrame]
    notes: Sequence[str] = ()
    is_record: bool = False  # so it is one game, and its rows are lines


@dataclass(frozen=True)
class OneGame:
    game: Game
    names: Sequence[str] = ()
    notes: Sequence[str] = ()

    @property
    def rules(self) -> Rules:
        return rules_of(self.game)
