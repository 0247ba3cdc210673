"""What qualifies a result: rules that changed nothing, games that never ended, and networks."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from dominosim._base.text import counted, listed, printable
from dominosim._engine.rules import NO_TARGET, Rules
from dominosim._stats.tally import Columns


class Caveats:
    """`unfinished` counts the games that had a target, and ran out of rounds short of it."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._target = rules, rules.fields["target"]
        self.games = self.unfinished = 0
        self.networks: list[str] = []

    def add_agents(self, entries: Iterable[Mapping[str, Any]]) -> None:
        """Those that played or judged, as run.json has them."""
        named = (printable(entry["network"]) for entry in entries if "network" in entry)
        self.networks = [*dict.fromkeys([*self.networks, *named])]

    def add(self, games: Columns) -> None:
        """Count rows of the games table."""
        scores = games["score"].reshape(-1, self._rules.players)
        self.games += len(scores)
        if self._target != NO_TARGET:
            # NumPy is slow to reduce along so short an axis by itself.
            short = reduce(np.logical_and, (scores < self._target).T)
            self.unfinished += int(np.count_nonzero(short))

    def values(self) -> dict[str, Any]:
        found: dict[str, Any] = {"unfinished": self.unfinished} if self.games else {}
        return found | ({"networks": self.networks} if self.networks else {})

    def notes(self) -> list[str]:
        notes = [*self._rules.idle_changes]
        if self.unfinished:
            limit = counted(int(self._rules.options["rounds"]), "round")
            notes.append(
                f"{self.unfinished:,} of the {counted(self.games, 'game')} stopped at the limit of "
                f"{limit} without reaching the target of {self._target:,}. Whoever was ahead then "
                "counts as the winner."
            )
        return notes + name_networks(self.networks)


def name_networks(networks: list[str]) -> list[str]:
    return [f"Network{'s' * (len(networks) > 1)}: {listed(networks)}."] if networks else []
