"""Two agents' wins, deal by deal, when each plays alone against copies of the other."""

from collections.abc import Iterable, Sequence

import numpy as np

from dominosim._stats.sums import WIN_PARTS
from dominosim._stats.tally import Columns, Ints, Shares, by_deal


class Duel:
    """`share` is the first agent's, of all wins. It plays alone in the first line-up of the two.

    With two sides there is just that line-up.
    """

    columns = ("player", "win", "score")

    def __init__(self, players: int, rotations: int, lineups: int) -> None:
        self._players, self._rotations = players, rotations
        self.games_per_deal = rotations * lineups
        self.share = Shares(WIN_PARTS * self.games_per_deal)
        self.alone = [Shares(WIN_PARTS * rotations) for _ in range(lineups)]

    @property
    def games(self) -> int:
        return self.share.deals * self.games_per_deal

    def add(self, lineups: Sequence[Iterable[Columns]]) -> None:
        """Count each line-up's batches of the games table, which cover the same deals."""
        first, *second = won = [self._wins_of_entry_0(batches) for batches in lineups]
        for shares, parts in zip(self.alone, won, strict=True):
            shares.add(parts)
        self.share.add(first + sum(WIN_PARTS * self._rotations - lost for lost in second))

    def _wins_of_entry_0(self, batches: Iterable[Columns]) -> Ints:
        sums = (by_deal(games, "player", self._players, self._rotations) for games in batches)
        return np.concatenate([wins[0] for pieces in sums for wins, _ in pieces])
