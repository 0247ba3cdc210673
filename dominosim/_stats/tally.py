"""Win rates and mean scores, streamed over batches of the games table."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._stats.intervals import ALPHA, Estimate
from dominosim._stats.sums import WIN_PARTS, Moments, Shares, win_parts

Columns = Mapping[str, NDArray[Any]]

# Few enough for the temporary arrays to stay in the processor's cache.
_ROWS_AT_ONCE = 1 << 17


def whole_deals(games: Columns, names: tuple[str, ...], rows_per_deal: int) -> Iterator[Columns]:
    """Cut the named columns into small pieces, each with one row for a deal."""
    rows = len(games[names[0]])
    if rows % rows_per_deal:
        raise ValueError(f"{rows} rows are not whole deals of {rows_per_deal} rows")
    step = _ROWS_AT_ONCE // rows_per_deal * rows_per_deal
    for start in range(0, rows, step):
        yield {name: games[name][start : start + step].reshape(-1, rows_per_deal) for name in names}


class Tally:
    """The wins and scores of each line-up entry or, with `by="turn_order"`, each turn order."""

    def __init__(self, players: int, games_per_deal: int, by: str = "player") -> None:
        self.players = players
        self.games_per_deal = games_per_deal
        self.columns = (by, "win", "score")
        self.wins = [Shares(WIN_PARTS * games_per_deal) for _ in range(players)]
        self._scores = [Moments() for _ in range(players)]

    @property
    def deals(self) -> int:
        return self._scores[0].count

    @property
    def games(self) -> int:
        return self.deals * self.games_per_deal

    def add(self, games: Columns) -> None:
        """Count a batch of whole deals, whose rows are in game order."""
        for piece in whole_deals(games, self.columns, self.players * self.games_per_deal):
            keys = piece[self.columns[0]]
            deals, rows = keys.shape
            cells = keys.ravel().astype(np.intp)
            cells *= deals
            cells += np.arange(deals).repeat(rows)
            wins, scores = (
                np.bincount(cells, piece[name].ravel(), self.players * deals).reshape(-1, deals)
                for name in ("win", "score")
            )
            for shares, parts in zip(self.wins, win_parts(wins), strict=True):
                shares.add(parts)
            for moments, points in zip(self._scores, scores.astype(np.int64), strict=True):
                moments.add(points)

    def win_rate(self, entry: int, alpha: float = ALPHA) -> Estimate:
        return self.wins[entry].estimate(alpha)

    def score(self, entry: int) -> Estimate:
        typical = sum(moments.variance for moments in self._scores) / self.players
        return self._scores[entry].estimate(self.games_per_deal, typical / self.games_per_deal**2)

    def rows(self) -> list[dict[str, float]]:
        """Return each entry's win rate and mean score, with their 95% intervals."""
        names = ("win_rate", "low", "high", "score", "score_low", "score_high")
        return [
            dict(zip(names, (*self.win_rate(entry), *self.score(entry)), strict=True))
            for entry in range(self.players)
        ]
