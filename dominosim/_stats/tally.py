"""Win rates and mean scores, streamed over batches of the games table."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._stats.intervals import ALPHA, Estimate, Floats, mean_interval, share_interval
from dominosim._stats.sums import WIN_PARTS, sum_deals

Ints = NDArray[np.int64]


def exact_dot(left: Ints, right: Ints) -> int:
    """Return a dot product that cannot overflow."""
    rough = float(np.einsum("i,i", left, right, dtype=np.float64))
    wrapped = int(np.einsum("i,i", left, right))
    # The integer sum is exact but for multiples of 2^64, which the rough one supplies.
    return wrapped + round((rough - wrapped) / 2**64) * 2**64


class Shares:
    """How many deals gave each share of `whole` parts."""

    def __init__(self, whole: int) -> None:
        self.whole = whole
        self._counts: Counter[int] = Counter()

    def add(self, parts: Ints) -> None:
        """Count one more deal for each element."""
        counts = np.bincount(parts)
        seen = np.flatnonzero(counts)
        self._counts.update(dict(zip(seen.tolist(), counts[seen].tolist(), strict=True)))

    @property
    def deals(self) -> int:
        return self._counts.total()

    def histogram(self) -> tuple[Floats, Floats]:
        """Return the shares seen, in order, and the deals that had each."""
        parts, counts = np.array(sorted(self._counts.items()), dtype=np.float64).T
        return parts / self.whole, counts

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        return share_interval(*self.histogram(), alpha)


class Moments:
    """The count, sum and sum of squares of whole numbers."""

    def __init__(self) -> None:
        self.count = self.total = self.squares = 0

    def add(self, values: Ints) -> None:
        self.count += len(values)
        self.total += int(values.sum())
        self.squares += exact_dot(values, values)

    def merge(self, other: "Moments") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares

    @property
    def variance(self) -> float:
        return (self.count * self.squares - self.total**2) / self.count**2


class Scores(Moments):
    """With the sum of cubes too, for an interval that allows for skew."""

    cubes = 0

    def add(self, values: Ints) -> None:
        super().add(values)
        self.cubes += exact_dot(values * values, values)

    def estimate(self, divisor: int, spare: float) -> Estimate:
        """Estimate the mean of the values over `divisor`.

        `spare`, a variance typical of such values, is added to the scatter: it vanishes among many
        deals, and keeps a few that happen to agree from claiming certainty.
        """
        count, total = self.count, self.total
        scatter = count * self.variance / divisor**2 + max(spare, 1.0)
        cubes = (count**2 * self.cubes - 3 * count * total * self.squares + 2 * total**3) / count**2
        return mean_interval(total / (count * divisor), scatter, count, cubes / divisor**3)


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


def by_deal(games: Columns, by: str, players: int, games_per_deal: int) -> Iterator[Ints]:
    """Yield the parts of wins and the scores of some deals at a time, each by key and deal."""
    for piece in whole_deals(games, (by, "win", "score"), players * games_per_deal):
        keys, win, score = (column.ravel() for column in piece.values())
        yield sum_deals(keys, win, score, players, len(piece["win"]))


class Tally:
    """The wins and scores of each line-up entry or, with `by="turn_order"`, each turn order."""

    def __init__(self, players: int, games_per_deal: int, by: str = "player") -> None:
        self.players = players
        self.games_per_deal = games_per_deal
        self.columns = (by, "win", "score")
        self.wins = [Shares(WIN_PARTS * games_per_deal) for _ in range(players)]
        self._scores = [Scores() for _ in range(players)]

    @property
    def deals(self) -> int:
        return self._scores[0].count

    @property
    def games(self) -> int:
        return self.deals * self.games_per_deal

    def add(self, games: Columns) -> None:
        """Count a batch of whole deals, whose rows are in game order."""
        for wins, scores in by_deal(games, self.columns[0], self.players, self.games_per_deal):
            for shares, parts in zip(self.wins, wins, strict=True):
                shares.add(parts)
            for moments, points in zip(self._scores, scores, strict=True):
                moments.add(points)

    def win_rate(self, entry: int, alpha: float = ALPHA) -> Estimate:
        return self.wins[entry].estimate(alpha)

    def score(self, entry: int) -> Estimate:
        typical = sum(moments.variance for moments in self._scores) / self.players
        return self._scores[entry].estimate(self.games_per_deal, typical / self.games_per_deal**2)
