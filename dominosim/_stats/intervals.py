"""Confidence intervals for a mean over independent deals.

Every run prints some of these, so this module does without SciPy and its import time.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from statistics import NormalDist
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ALPHA = 0.05
_FEW_WINS = 4


class Estimate(NamedTuple):
    """A value and the ends of its interval."""

    value: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        """The distance to the farther end."""
        return max(self.value - self.low, self.high - self.value)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def within(self, least: float, most: float) -> "Estimate":
        """Cut off values that are impossible, unless the interval says nothing anyway."""
        if math.isinf(self.high):
            return self
        return Estimate(self.value, max(self.low, least), min(self.high, most))


def normal_quantile(alpha: float = ALPHA) -> float:
    """Return the multiple of a standard error that leaves `alpha` in the two tails."""
    return -NormalDist().inv_cdf(alpha / 2)


def student_quantile(freedom: int) -> float:
    """Return Student's t for a 95% interval, to 0.2% (Abramowitz and Stegun 26.7.5)."""
    if freedom <= 2:
        return (math.inf, 12.7062, 4.3027)[max(freedom, 0)]
    z = normal_quantile()
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def mean_interval(mean: float, scatter: float, deals: int, cubes: float = 0.0) -> Estimate:
    """Return Student's interval, given the sums of squared and of cubed deviations.

    A sample that missed part of a long tail looks too narrow, so that side reaches farther, by
    Johnson's correction for skew. One deal bounds nothing.
    """
    if deals < 2:
        return Estimate(mean, -math.inf, math.inf)
    t, error = student_quantile(deals - 1), math.sqrt(scatter / (deals - 1) / deals)
    tail = cubes and cubes / scatter**1.5 * (2 * t**2 + 1) / 6
    return Estimate(mean, mean - (t + max(-tail, 0)) * error, mean + (t + max(tail, 0)) * error)


def unseen_share(deals: float, alpha: float = ALPHA) -> float:
    """Return how common a kind of deal can be and still, by luck, never have come up."""
    return -math.expm1(math.log(alpha / 2) / deals)


def guarded(estimate: Estimate, variance: float, deals: float, alpha: float) -> Estimate:
    """Widen a share's interval for deals that never came up, and for very few wins or losses."""
    rate, unseen = estimate.value, unseen_share(deals, alpha)
    low = min(estimate.low, rate * (1 - unseen), _rare_floor(rate, variance, alpha))
    high = max(
        estimate.high, rate + unseen * (1 - rate), 1 - _rare_floor(1 - rate, variance, alpha)
    )
    return Estimate(rate, max(low, 0.0), min(high, 1.0))


def _rare_floor(rate: float, variance: float, alpha: float) -> float:
    """Return Poisson's lower limit, in Byar's form, if the rate rests on only a few wins."""
    if not 0 < rate**2 < _FEW_WINS * variance:
        return rate
    wins = rate**2 / variance
    return rate * (1 - 1 / (9 * wins) - normal_quantile(alpha) / (3 * math.sqrt(wins))) ** 3


def share_interval(values: Floats, counts: Floats, alpha: float = ALPHA) -> Estimate:
    """Return an interval for the mean of shares in [0, 1], of which `counts` deals had each.

    It holds the mean of every distribution on [0, 1] that Pearson's test would not reject. For
    plain wins and losses that is Wilson's interval; deals that split evenly narrow it.
    """
    deals = float(counts.sum())
    weights = counts / deals
    mean = math.fsum(values * counts) / deals
    slack = normal_quantile(alpha) ** 2 / deals
    low, high = 1 - _highest_mean(1 - values, weights, slack), _highest_mean(values, weights, slack)
    variance = math.fsum(weights * (values - mean) ** 2) / deals
    return guarded(Estimate(mean, low, high), variance, deals, alpha)


def _highest_mean(values: Floats, weights: Floats, slack: float) -> float:
    # By Cauchy-Schwarz, any top >= 1 bounds the mean by top - (E sqrt(top - X))^2 / (1 + slack),
    # and the least such bound is attained. It is convex in top, so bisect on its slope.
    below, above = -40.0, 20.0
    for _ in range(40):
        middle = (below + above) / 2
        top = 1 + math.exp(middle)
        roots = np.sqrt(1 - values + math.exp(middle))
        mean_root = float((weights * roots).sum())
        if mean_root * float((weights / roots).sum()) > 1 + slack:
            below = middle
        else:
            above = middle
    return top - mean_root**2 / (1 + slack)


Key = TypeVar("Key", bound=Hashable)


def real_differences(keys: Iterable[Key], interval: Callable[[Key, float], Estimate]) -> set[Key]:
    """Return the keys whose difference is not 0, with a 5% chance of any false one (Holm).

    `interval(key, alpha)` is that difference's interval at the error rate `alpha`.
    """
    every = set(keys)
    doubtful = set(every)
    while doubtful:
        alpha = ALPHA / len(doubtful)
        found = {key for key in doubtful if not interval(key, alpha).holds(0.0)}
        if not found:
            break
        doubtful -= found
    return every - doubtful
