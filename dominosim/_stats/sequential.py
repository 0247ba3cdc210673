"""Intervals that stay valid however often one looks, and the rules for stopping early."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from dominosim._stats.intervals import ALPHA, Estimate, Floats
from dominosim._stats.tally import Shares, Tally

_FIRST_LOOK = 8
_BOLDEST_STAKE = 0.9
# How the money is split over stakes that halve, down to one that suits the least margin, 0.01%.
_ANY_MARGIN = np.array([8.0] * 8 + [1.0] * 7)


def looks(limit: int) -> Iterator[int]:
    """Yield the deal counts at which to look: a fixed series about 10% apart, then `limit`."""
    deals = _FIRST_LOOK
    while deals < limit:
        yield deals
        deals += max(deals // 10, _FIRST_LOOK)
    yield limit


class ConfidenceSequence:
    """What the deals so far prove about a win rate, with a 5% chance of error over all looks.

    A rate is ruled out when betting against it, deal by deal, would have multiplied the stake by
    40. By Ville's inequality a fair bet ever does so at most once in 40, on each side. The stake
    is split over bets that suit differences from half the `resolution` upwards. With `any_margin`
    the bets do not depend on the resolution, so the 5% covers all resolutions at once.
    """

    def __init__(self, shares: Shares, resolution: float, any_margin: bool = False) -> None:
        self._values, self._counts = shares.histogram()
        self._resolution = resolution
        # With no stake this small, a rate of half the resolution would never be decided.
        bets = 1 + max(math.ceil(math.log2(_BOLDEST_STAKE / resolution)), 0)
        weights = _ANY_MARGIN if any_margin else np.ones(bets)
        self._stakes = _BOLDEST_STAKE / 2.0 ** np.arange(len(weights), dtype=np.float64)
        self._log_weights = np.log(weights / weights.sum())

    def above(self, rate: float) -> bool:
        return rate <= 0 or self._pays(self._values / rate)

    def below(self, rate: float) -> bool:
        return rate >= 1 or self._pays((1 - self._values) / (1 - rate))

    def verdict(self, par: float) -> str:
        """Return "better", "worse", "equal" (to within the resolution) or "undecided"."""
        if self.above(par):
            return "better"
        if self.below(par):
            return "worse"
        if self.above(par - self._resolution) and self.below(par + self._resolution):
            return "equal"
        return "undecided"

    def estimate(self) -> Estimate:
        """Return the rate seen, and the rates that are not ruled out."""
        seen = math.fsum(self._values * self._counts) / float(self._counts.sum())
        return Estimate(seen, _edge(self.above, 0.0, seen), _edge(self.below, 1.0, seen))

    def _pays(self, returns: Floats) -> bool:
        growth = (np.log1p(np.outer(self._stakes, returns - 1)) * self._counts).sum(axis=1)
        return bool(np.logaddexp.reduce(growth + self._log_weights) >= math.log(2 / ALPHA))


def _edge(rules_out: Callable[[float], bool], outside: float, inside: float) -> float:
    while abs(inside - outside) > 1e-9:
        middle = (outside + inside) / 2
        if rules_out(middle):
            outside = middle
        else:
            inside = middle
    return outside


def precise_enough(tally: Tally, precision: float) -> bool:
    """Say whether every win rate's interval reaches no farther than `precision` on either side."""
    return all(tally.win_rate(entry).reach <= precision for entry in range(tally.players))
