"""The estimates of a round robin whose tables all played the same deals."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from dominosim._stats.groups import GROUPS, GroupSums, Mean, bessel
from dominosim._stats.intervals import ALPHA, Estimate, real_differences
from dominosim._stats.ratings import Ratings, fit_ratings
from dominosim._stats.sums import WIN_PARTS
from dominosim._stats.tally import Moments

Pair = tuple[int, int]


class League:
    """Sums for each agent against each other. `sign` is -1 where lower scores are better."""

    def __init__(self, agents: int, sides: int, deals: int, sign: int) -> None:
        self.agents, self.sides, self.deals, self.sign = agents, sides, deals, sign
        # [a, b, group] sums a's results once for each other side that b held at its table.
        self._rows, self._wins, self._leads = np.zeros((3, agents, agents, GROUPS), np.int64)
        self._raw_points = Moments()
        self._tables: list[Sequence[int]] = []

    def add(self, table: Sequence[int], sums: GroupSums) -> None:
        """Count a finished table, whose side k was held by `table[k]` and summed under key k."""
        self._tables.append(table)
        self._raw_points.merge(sums.raw_points)
        for side, agent in enumerate(table):
            for facing, other in enumerate(table):
                if facing != side:
                    self._rows[agent, other] += sums.rows[side]
                    self._wins[agent, other] += sums.wins[side]
                    self._leads[agent, other] += sums.points[side] - sums.points[facing]

    def seats(self, agent: int) -> int:
        """Return how many times the agent held a side in a game."""
        return int(self._rows[agent].sum()) // (self.sides - 1)

    def wins(self, agent: int) -> Mean:
        rows = self._rows[agent].sum(axis=0)
        return Mean.of(self._wins[agent].sum(axis=0), rows * WIN_PARTS, self.deals)

    def margin(self, agent: int, other: int | None = None) -> Estimate:
        """Return the points by which the agent does better than `other`, or the other sides."""
        facing = slice(None) if other is None else slice(other, other + 1)
        leads, rows = (sums[agent, facing].sum(axis=0) for sums in (self._leads, self._rows))
        return Mean.of(self.sign * leads, rows, self.deals).points(self._raw_points.variance)

    def head_to_head(self, agent: int, other: int, alpha: float = ALPHA) -> Estimate:
        """Return the agent's share of the wins that it and `other` had at the same tables."""
        both = self._wins[agent, other] + self._wins[other, agent]
        if not both.any():
            return Estimate(math.nan, 0.0, 1.0)
        # Deals that others won say nothing about these two.
        deals = self.deals if self.deals > GROUPS and both.all() else int(np.count_nonzero(both))
        return Mean.of(self._wins[agent, other], both, deals).share(alpha)

    def ratings(self) -> Ratings:
        copies = np.array([np.bincount(table, minlength=self.agents) for table in self._tables])
        means = [self.wins(agent) for agent in range(self.agents)]
        seats = np.array([self.seats(agent) for agent in range(self.agents)])
        wins = seats * np.array([mean.value for mean in means])
        errors = seats[:, None] * np.array([mean.errors for mean in means])
        covariance = np.einsum("ig,jg->ij", errors, errors) * bessel(self.deals)
        games_per_deal = round(seats[0] / copies[:, 0].sum() / self.deals)
        return fit_ratings(copies.astype(float), wins, covariance, self.deals, games_per_deal)

    def clear_leads(self) -> set[Pair]:
        """Return each (better, worse) whose overall win rates, and so ratings, really differ."""
        wins = [self.wins(agent) for agent in range(self.agents)]
        gaps = {(a, b): wins[a] - wins[b] for a, b in combinations(range(self.agents), 2)}
        found = real_differences(gaps, lambda pair, alpha: gaps[pair].gap(alpha))
        return {(a, b) if gaps[a, b].value > 0 else (b, a) for a, b in found}

    def upsets(self) -> list[Pair]:
        """Return each (a, b) where a wins less often overall, yet really beats b head to head."""
        rates = [self.wins(agent).value for agent in range(self.agents)]
        alpha = ALPHA / (self.agents * (self.agents - 1) // 2)
        return [
            (a, b)
            for a in range(self.agents)
            for b in range(self.agents)
            if rates[a] < rates[b] and self.head_to_head(a, b, alpha).low > 0.5
        ]


# Past this, mixed tables give way to tables of two agents, if those are fewer.
_MOST_MIXED_TABLES = 70


def balanced_tables(agents: int, sides: int) -> list[tuple[int, ...]]:
    """Return the agent on each side of each table.

    Every agent has the same number of seats, and every two agents meet equally often.
    """
    each, spare = divmod(sides, agents)
    splits = sorted({sides // 2, (sides + 1) // 2})
    if math.comb(agents, spare) <= max(_MOST_MIXED_TABLES, math.comb(agents, 2) * len(splits)):
        everyone = tuple(range(agents)) * each
        return [everyone + extra for extra in combinations(range(agents), spare)]
    return [
        (one,) * split + (other,) * (sides - split)
        for one, other in combinations(range(agents), 2)
        for split in splits
    ]
