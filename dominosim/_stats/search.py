"""Finding the setting at which a rising, noisily measured win rate meets a target."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from scipy.special import logit

from dominosim._stats.intervals import Estimate

_DIGITS = 3
_MOST_NARROWINGS = 12


class Probe(NamedTuple):
    """A measured setting. `side` is 1 if surely above the target, -1 if surely below, else 0."""

    setting: float
    win_rate: Estimate
    games: int
    side: int


def find_setting(
    measure: Callable[[float], Probe], target: float, rungs: Sequence[float]
) -> tuple[float, bool]:
    """Return the best setting, and whether the target lies within the range of the rungs.

    The rungs are climbed only as far as needed, since the higher ones cost more.
    """
    below, probe = None, measure(rungs[0])
    for rung in rungs[1:]:
        if probe.side >= 0:
            break
        below, probe = probe, measure(rung)
    if below is None or probe.side < 0:
        return probe.setting, probe.side == 0
    above = probe
    for _ in range(_MOST_NARROWINGS):
        if probe.side == 0:
            break
        # Keeping off the ends makes the bracket shrink even when their estimates are poor.
        setting = _between(below, above, target, keep_off=0.15)
        if setting in (below.setting, above.setting):
            break
        probe = measure(setting)
        if probe.win_rate.value < target:
            below = probe
        else:
            above = probe
    return _between(below, above, target, keep_off=0.0), True


def _between(below: Probe, above: Probe, target: float, keep_off: float) -> float:
    low, high = (
        float(logit((probe.win_rate.value * probe.games + 0.5) / (probe.games + 1)))
        for probe in (below, above)
    )
    part = (float(logit(target)) - low) / (high - low) if high > low else 0.5
    part = min(max(part, keep_off), 1 - keep_off)
    return round(below.setting + part * (above.setting - below.setting), _DIGITS)
