"""Bradley-Terry ratings on the Elo scale.

At a table, each side's chance of winning is in proportion to its strength. With two sides that is
the Bradley-Terry model, and with more it is Luce's extension of it.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from dominosim._stats.groups import tail_multiple
from dominosim._stats.intervals import Estimate, Floats

ELO = 400 / math.log(10)
_MOST_STEPS = 500


def rating_gap(win_rate: float, sides: int) -> float:
    """Return the rating above its opponents, all alike, of a side that wins this often."""
    return ELO * math.log((sides - 1) * win_rate / (1 - win_rate))


@dataclass(frozen=True)
class Ratings:
    """Ratings that average 0, and their covariance."""

    values: Floats
    covariance: Floats
    deals: int

    def rating(self, agent: int) -> Estimate:
        return self._contrast(np.eye(len(self.values))[agent])

    def gap(self, agent: int, other: int) -> Estimate:
        unit = np.eye(len(self.values))
        return self._contrast(unit[agent] - unit[other])

    def _contrast(self, weights: Floats) -> Estimate:
        value = float(weights @ self.values)
        # The virtual games count as two more deals, so one deal still gives a finite interval.
        half = tail_multiple(self.deals + 2) * math.sqrt(weights @ self.covariance @ weights)
        return Estimate(value, value - half, value + half)


def fit_ratings(
    copies: Floats, wins: Floats, wins_covariance: Floats, deals: int, games_per_deal: int
) -> Ratings:
    """Rate agents from the games that each won in all.

    `copies[table, agent]` is how many sides the agent held there, and every table played all the
    deals. The covariance is measured over deals, so the intervals do not lean on the model.
    """
    # One virtual win for each agent, spread over its seats, keeps a clean sweep finite.
    virtual = copies / copies.sum(axis=0)
    games = deals * games_per_deal + virtual.sum(axis=1)
    seats = np.log(copies, out=np.full(copies.shape, -np.inf), where=copies > 0)
    agents = len(wins)

    def chances(strengths: Floats) -> Floats:
        return np.asarray(softmax(seats + strengths, axis=1))

    def information(strengths: Floats, played: Floats) -> Floats:
        chance = chances(strengths)
        return np.asarray(np.diag(played @ chance) - chance.T @ (played[:, None] * chance))

    # Newton's method. Adding 1 to the matrix holds the mean strength, which the games leave free,
    # at 0, and shrinking long steps to their logarithm keeps it from overshooting.
    strengths = np.zeros(agents)
    for _ in range(_MOST_STEPS):
        shortfall = wins + 1 - games @ chances(strengths)
        step = np.linalg.solve(information(strengths, games) + 1, shortfall)
        length = float(np.ptp(step))
        if length < 1e-9:
            break
        strengths += step * math.log1p(length) / length

    # The virtual wins and one deal's worth of pure chance join the measured covariance. They
    # vanish among many deals, and keep sweeps and even splits from claiming certainty.
    surprises = np.eye(agents) - chances(strengths)[:, None, :]
    spread = (
        wins_covariance
        + np.einsum("tw,twi,twj->ij", virtual, surprises, surprises)
        + information(strengths, np.full(len(copies), float(games_per_deal)))
    )
    inverse = np.linalg.inv(information(strengths, games) + 1)
    return Ratings(ELO * (strengths - strengths.mean()), ELO**2 * inverse @ spread @ inverse, deals)
