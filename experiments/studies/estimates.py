"""95% intervals for the studies that read the logs. Each takes one value for each deal."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import t as student

from dominosim import StoredRun

Columns = dict[str, float]


def _interval(name: str, value: float, influence: Any) -> Columns:
    """Name an estimate and its ends, given each deal's influence on it."""
    deals = len(influence)
    reach = student.ppf(0.975, deals - 1) * pd.Series(influence).sem()
    return {name: value, f"{name}_low": value - reach, f"{name}_high": value + reach}


def mean(name: str, values: pd.Series) -> Columns:
    return _interval(name, values.mean(), values)


def ratio(name: str, above: pd.Series, below: pd.Series) -> Columns:
    """The ratio of two means over the same deals, by the delta method."""
    scale = below.mean() or np.nan
    value = above.mean() / scale
    return _interval(name, value, (above - value * below) / scale)


def ratio_by_deal(name: str, rows: pd.DataFrame, above: str, below: str) -> Columns:
    """The ratio of two columns' sums, where a deal has many rows that are not independent."""
    deals = rows.groupby("deal")[[above, below]].sum()
    return ratio(name, deals[above], deals[below])


def slope(name: str, x: pd.Series, y: pd.Series) -> Columns:
    """The least-squares slope, with an interval that lets the scatter vary along the line."""
    x, y = x - x.mean(), y - y.mean()
    return ratio(name, x * y, x * x)


def outcomes(run: StoredRun) -> pd.DataFrame:
    """Return the games table by game and seat, with the points `ahead` of the other seats' mean."""
    games = run.games.set_index(["game_id", "seat"]).astype({"win": float})
    players = run.info["rules"]["players"]
    others = (games.groupby("game_id").score.transform("sum") - games.score) / (players - 1)
    lowest_wins = "engine" in run.info["rules"]["options"]
    return games.assign(ahead=others - games.score if lowest_wins else games.score - others)


def one_seat_a_deal(seats: pd.DataFrame) -> pd.DataFrame:
    """Keep each seat in turn, since the seats of one deal are not independent."""
    seat = seats.index.get_level_values("seat")
    return seats[seat == seats.deal_id % (int(seat.max()) + 1)]
