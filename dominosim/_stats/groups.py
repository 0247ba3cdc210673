"""Means that can be added and subtracted, with intervals that allow for shared deals.

Deal d is summed into group d mod GROUPS. The groups are independent, so their spread gives the
error of any combination of means, even across line-ups that were played at different times, and
memory does not grow with the run. Up to GROUPS deals, a group is one deal.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from dominosim._stats.intervals import ALPHA, Estimate, Floats, guarded, mean_interval
from dominosim._stats.sums import WIN_PARTS, round_wins, sum_groups
from dominosim._stats.tally import Columns, Ints, Moments, whole_deals

GROUPS = 1024


def tail_multiple(deals: int, alpha: float = ALPHA) -> float:
    """Return Student's t for an error that was estimated from the groups of `deals` deals."""
    return -float(stdtrit(max(min(deals, GROUPS) - 1, 1), alpha / 2))


def bessel(deals: int) -> float:
    """Return the factor that makes the groups' scatter an unbiased variance."""
    groups = min(deals, GROUPS)
    return groups / max(groups - 1, 1)


def wilson(
    rate: float, variance: float, multiple: float, deals: float, alpha: float = ALPHA
) -> Estimate:
    """Return Wilson's interval at the effective sample size, for `multiple` standard errors."""
    low = high = rate
    if 0 < rate < 1:
        slack = multiple**2 * variance / (rate * (1 - rate))
        half = math.sqrt(slack * rate * (1 - rate) + slack**2 / 4)
        low, high = ((rate + slack / 2 + side) / (1 + slack) for side in (-half, half))
    return guarded(Estimate(rate, low, high), variance, deals, alpha)


class GroupSums:
    """The rows, win parts and points under each key (a player or a turn order) in each group."""

    def __init__(self, keys: int) -> None:
        self._sums = np.zeros((3, keys, GROUPS), np.int64)
        self.rows, self.wins, self.points = self._sums
        self.raw_points = Moments()

    def add(
        self, deal_id: NDArray[Any], key: NDArray[Any], win: NDArray[Any], points: NDArray[Any]
    ) -> None:
        sum_groups(deal_id, key, win, points, self._sums)
        self.raw_points.add(points.astype(np.int64))


@dataclass(frozen=True)
class Mean:
    """A ratio of two sums over deals, and each group's part in its error."""

    value: float
    errors: Floats
    deals: int

    @classmethod
    def of(cls, amounts: Ints | Floats, sizes: Ints | Floats, deals: int) -> "Mean":
        total = float(sizes.sum())
        value = float(amounts.sum()) / total
        return cls(value, (amounts - value * sizes) / total, deals)

    def __sub__(self, other: "Mean") -> "Mean":
        return Mean(self.value - other.value, self.errors - other.errors, self.deals)

    @property
    def variance(self) -> float:
        return math.fsum(self.errors**2) * bessel(self.deals)

    def points(self, spare: float) -> Estimate:
        """Return the interval of an unbounded mean. `spare` is as in `Moments.estimate`."""
        scatter = self.variance * self.deals * (self.deals - 1) + max(spare, 1.0)
        cubes = math.fsum((self.errors * self.deals) ** 3)
        return mean_interval(self.value, scatter, self.deals, cubes)

    def share(self, alpha: float = ALPHA) -> Estimate:
        """Return the interval of a mean in [0, 1]."""
        multiple = tail_multiple(self.deals, alpha)
        return wilson(self.value, self.variance, multiple, self.deals, alpha)

    def gap(self, alpha: float = ALPHA) -> Estimate:
        """Return the interval of a difference between two shares."""
        _, low, high = Mean((1 + self.value) / 2, self.errors / 2, self.deals).share(alpha)
        return Estimate(self.value, 2 * low - 1, 2 * high - 1)


class TurnSums:
    """Sums by turn order. `sign` is -1 where lower scores are better."""

    def __init__(self, players: int, sides: int, sign: int) -> None:
        self.players, self.sides, self.sign = players, sides, sign
        self._sums = GroupSums(players)

    def add_games(self, games: Columns) -> None:
        """Count rows of the games table, by who moved first in the first round."""
        self._sums.add(games["deal_id"], games["turn_order"], games["win"], games["score"])

    def add_rounds(self, rounds: Columns) -> None:
        """Count whole rounds, each by its own turn order. The best points win a round."""
        for piece in whole_deals(rounds, ("deal_id", "turn_order", "points"), self.players):
            deal_id, turn_order, points = (column.ravel() for column in piece.values())
            wins = round_wins(points, self.players, self.sides, self.sign)
            self._sums.add(deal_id, turn_order, wins, points)

    @property
    def count(self) -> int:
        """The games or rounds counted."""
        return int(self._sums.rows[0].sum())

    @property
    def spare(self) -> float:
        """The variance of one score, for `Mean.points`."""
        return self._sums.raw_points.variance

    def wins(self, turn: int, deals: int) -> Mean:
        return Mean.of(self._sums.wins[turn], self._sums.rows[turn] * WIN_PARTS, deals)

    def lead(self, turn: int, deals: int) -> Mean:
        """Return the points by which this turn order does better than the other sides' mean."""
        points = self._sums.points[: self.sides]
        ahead = self.sides * points[turn % self.sides] - points.sum(axis=0)
        return Mean.of(self.sign * ahead, self._sums.rows[turn] * (self.sides - 1), deals)
