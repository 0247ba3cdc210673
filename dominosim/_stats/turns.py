"""Wins and points by turn order, per game and per round."""

from functools import reduce

import numpy as np

from dominosim._stats.groups import GroupSums, Mean
from dominosim._stats.sums import WIN_PARTS
from dominosim._stats.tally import Columns, whole_deals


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
            merit = self.sign * piece["points"].T
            best = merit == reduce(np.maximum, merit)
            # Partners sit `sides` apart and carry the same points, so count each side once.
            wins = best / reduce(np.add, best[: self.sides].astype(np.int8))
            deal_id, turn_order, points = (column.ravel() for column in piece.values())
            self._sums.add(deal_id, turn_order, wins.T.ravel(), points)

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
