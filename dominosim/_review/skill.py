"""A player's mean loss, and the skill at which `bot` would lose as much in the same positions.

What each of the bot's lapses would play is known, so its expected loss needs no games. Comparing
position by position leaves out the luck of the deal and the strength of the opponents.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._review.grading import Grades
from dominosim._stats.intervals import Estimate, Floats, mean_interval, normal_quantile
from dominosim_agents._slips import MISJUDGES, NO_LAPSE
from dominosim_agents.bot import NEURAL_SKILL, lapse_shares, share_of_expert

SKILLS = np.linspace(0, 1, 11).round(1)
# A player who is better than the judge seems to lose wherever the judge is wrong. To `neural`,
# `expert` seems to misjudge 6 to 9% of its decisions, so this leaves room for one better still.
_SEEMS_TO_MISJUDGE = 0.15
_NOTHING = 1e-9


def _mixes() -> Floats:
    """The share of each lapse and of none: at each skill, and last in one who outplays the judge.

    The judge stands in for the expert, so the moves that are left to that lose nothing.
    """
    lapses = [*map(lapse_shares, SKILLS), _SEEMS_TO_MISJUDGE * np.eye(NO_LAPSE)[MISJUDGES]]
    left = 1 - np.sum(lapses, axis=1) - [*map(share_of_expert, SKILLS), 0]
    return np.column_stack([lapses, left])


_MIXES = _mixes()


def bot_losses(grades: Grades) -> tuple[Floats, Floats]:
    """By decision and mix of lapses, the mean and the variance of the bot's loss."""
    counts = grades.decisions["moves"].astype(np.int64)
    starts, losses = counts.cumsum() - counts, grades.moves["loss"].astype(float)[:, None]
    plays = grades.moves["lapses"][:, None] >> np.arange(NO_LAPSE + 1) & 1
    total, first, second = (np.add.reduceat(plays * losses**power, starts) for power in range(3))
    means = first / total @ _MIXES.T
    return means, second / total @ _MIXES.T - means**2


class Form:
    """One player's sums over clusters: games, or deals where several games share one."""

    def __init__(self) -> None:
        self.games = self.clusters = self.decisions = 0
        self._loss = 0.0
        self._products = np.zeros((2, 2))  # of a cluster's loss and its decisions
        self._excess, self._excess_squares, self._bot_variance = np.zeros((3, len(_MIXES)))

    def add(self, games: int, sums: NDArray[Any]) -> None:
        """A row for each cluster: its loss, its decisions, and the bot's means and variances."""
        own, means, variances = np.split(sums, [2, 2 + len(_MIXES)], axis=1)
        self.games, self.clusters = self.games + games, self.clusters + len(sums)
        self.decisions += round(own[:, 1].sum())
        self._loss += own[:, 0].sum()
        self._products += own.T @ own
        excess = own[:, :1] - means
        self._excess += excess.sum(axis=0)
        self._excess_squares += (excess**2).sum(axis=0)
        self._bot_variance += variances.sum(axis=0)

    def loss(self) -> Estimate:
        """For a decision. One game bounds nothing."""
        mean, size = self._loss / self.decisions, self.decisions / self.clusters
        weights = np.array([1, -mean]) / size
        _, low, high = mean_interval(
            mean, max(weights @ self._products @ weights, 0), self.clusters
        )
        return Estimate(mean, max(low, 0.0), min(high, 1.0))

    def skill(self) -> Estimate:
        """The interval holds each skill from whose losses the player's do not clearly differ.

        The bot's own variance allows for rare blunders that did not come up, and the variance
        between games for a player who is less steady than the bot.
        """
        count = self.clusters
        between = (count * self._excess_squares - self._excess**2) / max(count - 1, 1)
        reach = normal_quantile() * np.sqrt(np.maximum(between, self._bot_variance).clip(0))
        may_outplay_judge = self._excess[-1] <= reach[-1] + _NOTHING
        excess, reach = self._excess[:-1], reach[:-1]
        low, high = _first_root(excess + reach), 1 - _first_root((reach - excess)[::-1])
        # Several skills may lose alike. From `neural` up, they all do by its own judgement.
        least, most = _first_root(excess), 1 - _first_root(-excess[::-1])
        middle = (least + min(most, max(least, NEURAL_SKILL))) / 2
        return Estimate(middle, min(low, middle), 1.0 if may_outplay_judge else max(high, middle))


def _first_root(rising: Floats) -> float:
    """The lowest skill at which it is not negative; 1 if there is none."""
    at = next((at for at, value in enumerate(rising) if value > -_NOTHING), math.inf)
    if not 0 < at < math.inf:
        return float(at > 0)
    pair = slice(int(at) - 1, int(at) + 1)
    return float(np.interp(0, rising[pair], SKILLS[pair]))
