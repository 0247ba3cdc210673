"""What qualifies any result of games: rules that changed nothing, and games that never ended."""

from functools import reduce

import numpy as np

from dominosim._base.text import counted
from dominosim._engine.rules import NO_TARGET, Rules
from dominosim._stats.tally import Columns


class Caveats:
    """`unfinished` counts the games that had a target, and ran out of rounds short of it."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._target = rules, rules.fields["target"]
        self.games = self.unfinished = 0

    def add(self, games: Columns) -> None:
        """Count rows of the games table."""
        scores = games["score"].reshape(-1, self._rules.players)
        self.games += len(scores)
        if self._target != NO_TARGET:
            # NumPy is slow to reduce along so short an axis by itself.
            short = reduce(np.logical_and, (scores < self._target).T)
            self.unfinished += int(np.count_nonzero(short))

    def notes(self) -> list[str]:
        if not self.unfinished:
            return self._rules.idle_changes
        limit = counted(int(self._rules.options["rounds"]), "round")
        return [
            *self._rules.idle_changes,
            f"{self.unfinished:,} of the {counted(self.games, 'game')} stopped at the limit of "
            f"{limit} without reaching the target of {self._target:,}. Whoever was ahead then "
            "counts as the winner.",
        ]
