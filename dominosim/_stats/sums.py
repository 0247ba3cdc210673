"""Running sums over deals, kept as whole numbers so that batching cannot change a result."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._stats.intervals import ALPHA, Estimate, Floats, mean_interval, share_interval

Ints = NDArray[np.int64]

# A win shared among up to eight sides is a whole number of these parts.
WIN_PARTS = 840


def win_parts(wins: NDArray[Any]) -> Ints:
    """Return wins, or sums of them, as whole parts."""
    parts: Ints = (wins * WIN_PARTS + 0.5).astype(np.int64)
    return parts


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
    def scatter(self) -> float:
        """The sum of squared deviations from the mean."""
        return (self.count * self.squares - self.total**2) / self.count

    @property
    def variance(self) -> float:
        return self.scatter / self.count

    def estimate(self, divisor: int, spare: float) -> Estimate:
        """Estimate the mean of the values over `divisor`.

        `spare`, a variance typical of such values, is added to the scatter: it vanishes among many
        deals, and keeps a few that happen to agree from claiming certainty.
        """
        scatter = self.scatter / divisor**2 + max(spare, 1.0)
        return mean_interval(self.total / (self.count * divisor), scatter, self.count)
