"""Which of many differences are real."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from dominosim._stats.intervals import ALPHA, Estimate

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
