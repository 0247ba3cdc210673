"""A rating that rises with a setting, from noisy measurements at a few settings."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.optimize import isotonic_regression

from dominosim._stats.intervals import Floats

# Mixing in this much of a straight line keeps a stretch that is flat by luck from being crossed
# in one small correction.
_STRAIGHT = 0.15


class Scale:
    def __init__(self, settings: Sequence[float], ratings: Sequence[float] | Floats) -> None:
        rising = isotonic_regression(ratings).x
        self._settings = np.linspace(settings[0], settings[-1], 201)
        self._ratings = PchipInterpolator(settings, rising)(self._settings)
        line = np.linspace(rising[0], rising[-1] + 1, len(self._settings))
        self._steady = (1 - _STRAIGHT) * self._ratings + _STRAIGHT * line
        self.top = float(rising[-1])

    def setting_for(self, rating: float) -> float:
        """The nearest end, for a rating that is out of reach."""
        return float(np.interp(rating, self._ratings, self._settings))

    def moved(self, setting: float, change: float) -> float:
        """The setting whose rating is higher by `change`."""
        now = np.interp(setting, self._settings, self._steady)
        return float(np.interp(now + change, self._steady, self._settings))
