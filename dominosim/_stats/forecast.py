"""How much longer an undecided sequential test is likely to take."""

import numpy as np

from dominosim._stats.intervals import ALPHA, Estimate, Floats
from dominosim._stats.sequential import ConfidenceSequence, looks
from dominosim._stats.tally import Shares

_FUTURES = 119  # so that three lie at or beyond each end of the interval
_HORIZON = 10**13  # deals; the narrowest margin is settled long before


class _Future(Shares):
    """The deals so far, and more of them drawn from one guess at how often each share comes up."""

    def __init__(self, shares: Shares, rng: np.random.Generator) -> None:
        super().__init__(shares.whole)
        values, counts = shares.histogram()
        # Half a win and half a loss, as in Jeffreys' prior, allow for what has not been seen yet.
        self._values, self._seen = np.append(values, [0, 1]), np.append(counts, [0, 0])
        self._chances, self._rng = rng.dirichlet(np.append(counts, [0.5, 0.5])), rng

    def play_until(self, deals: int) -> None:
        self._seen += self._rng.multinomial(deals - int(self._seen.sum()), self._chances)

    def histogram(self) -> tuple[Floats, Floats]:
        return self._values, self._seen


def deals_to_come(shares: Shares, resolution: float, par: float) -> Estimate:
    """Return the median of the further deals until a verdict, and a 95% prediction interval.

    The test is run on into imagined futures, whose true rates are as uncertain as the real one.
    """
    rng, needed = np.random.default_rng(0), []
    later = [look for look in looks(_HORIZON) if look > shares.deals]
    for _ in range(_FUTURES):
        future = _Future(shares, rng)
        for look in later:
            future.play_until(look)
            if ConfidenceSequence(future, resolution, any_margin=True).verdict(par) != "undecided":
                break
        needed.append(look - shares.deals)
    quantiles = np.quantile(needed, [0.5, ALPHA / 2, 1 - ALPHA / 2], method="weibull")
    return Estimate(*quantiles.tolist())
