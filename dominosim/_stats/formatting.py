"""Estimates as columns of numbers and as text."""

import math

from dominosim._stats.intervals import Estimate


def percent(rate: float, digits: int = 1) -> str:
    return f"{rate:.{digits}%}"


def percent_range(low: float, high: float, digits: int = 1) -> str:
    return f"{100 * low:.{digits}f} to {percent(high, digits)}"


def digits_for(low: float, high: float) -> int:
    """Return how many decimals of a percentage it takes to show the width of this interval."""
    width = max(100 * (high - low), 1e-6)
    return max(1, math.ceil(-math.log10(width / 5)))


def column_names(name: str) -> list[str]:
    """Name an estimate's three columns. The ends of a win rate are plain `low` and `high`."""
    prefix = "" if name == "win_rate" else f"{name}_"
    return [name, f"{prefix}low", f"{prefix}high"]


def columns(name: str, estimate: Estimate) -> dict[str, float]:
    return dict(zip(column_names(name), estimate, strict=True))


def rate_cells(rate: Estimate, par: float | None = None) -> dict[str, str]:
    """Return a rate and its interval, with enough decimals that an end off par looks it."""
    digits = digits_for(rate.low, rate.high)
    if par is not None and not rate.holds(par):
        gap = min(abs(end - par) for end in rate[1:])
        digits = max(digits, min(-math.floor(math.log10(100 * gap)), 4))
    return {
        "win rate": percent(rate.value, digits),
        "95% interval": percent_range(rate.low, rate.high, digits),
    }


def rate_text(rate: Estimate, par: float | None = None) -> str:
    return "{} ({})".format(*rate_cells(rate, par).values())


def signed_text(estimate: Estimate, scale: float = 1.0, digits: int = 1) -> str:
    """Return "+3.1 (+2.9 to +3.3)", with more decimals if the interval needs them."""
    value, low, high = (scale * number for number in estimate)
    if math.isinf(high):
        return f"{value:+z.{digits}f} (unbounded)"
    digits = max(digits, -math.floor(math.log10(high - low)))
    return f"{value:+z.{digits}f} ({low:+z.{digits}f} to {high:+z.{digits}f})"


def par_text(sides: int) -> str:
    return f"{100 / sides:.3g}%"


def duration_text(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size or unit == "us":
            break
    return "-" if math.isnan(seconds) else f"{float(f'{seconds / size:.2g}'):g} {unit}"
