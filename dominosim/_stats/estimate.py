"""The mean of any column in any groups of rows, with an interval over deals.

A mean is a ratio of two sums over deals, so its error comes from the deals' residuals. Those need
only a few running sums for each group, which is what keeps the memory from growing with the rows.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from dominosim._base.errors import InputError
from dominosim._base.inputs import match_name
from dominosim._stats.groups import wilson
from dominosim._stats.intervals import ALPHA, Estimate, normal_quantile

_DEAL = "deal_id"
_ADDED = ("low", "high", "rows", "deals")
# Up to this many pairs of a group and a deal are kept apart, and may arrive in any order.
_MOST_CELLS = 300_000
# The running sum `t2n1` is of a cell's total squared, times its number of rows; and so on.
_POWERS = [(i, j) for i in range(4) for j in range(4 - i)] + [(0, 4)]


def estimate(
    rows: "pd.DataFrame | Iterable[Any]", column: str, *, by: Any = None
) -> "pd.DataFrame":
    """The mean of a column, with a 95% interval that allows for rows that share a `deal_id`.

    `rows` is a DataFrame, or batches of them. `by` is a column's name or a list of names; with a
    DataFrame, a Series such as `pandas.cut` gives may stand for a name. The result has a row for
    each group: the `by` columns, then `column`, `low`, `high`, `rows` and `deals`. Rows whose value
    is missing are left out.
    """
    keys = [] if by is None else list(by) if isinstance(by, list | tuple) else [by]
    sums: _Sums | None = None
    for batch in _batches(rows, keys):
        groups, deals, values = _columns(batch, column, keys)
        sums = sums or _Sums(groups, values)
        sums.add(groups, deals, values)
    if sums is None:
        raise InputError("There are no rows to estimate from. A generator can be read only once.")
    return sums.table()


def _batches(rows: Any, keys: Sequence[Any]) -> Iterator[Any]:
    whole = isinstance(rows, pd.DataFrame | Mapping)
    if not whole and any(isinstance(key, pd.Series) for key in keys):
        raise InputError("With batches, `by` takes names. Add the column to each batch.")
    for batch in [rows] if whole or not isinstance(rows, Iterable) else rows:
        if not isinstance(batch, pd.DataFrame | Mapping):
            raise InputError(
                "estimate takes a DataFrame, or batches of them such as run.hands(); got"
                f" {type(rows).__name__}."
            )
        yield batch


def _columns(batch: Any, column: str, keys: Sequence[Any]) -> tuple[list[Any], Any, Any]:
    """A batch's keys, deals and values, each as a Series."""

    def named(name: Hashable) -> Any:
        if not (isinstance(name, Hashable) and name in batch):
            name = match_name(name, map(str, batch.keys()), "column")
        return pd.Series(batch[name], name=name)

    if _DEAL not in batch:
        raise InputError(
            "The rows need a deal_id column, as intervals are over deals. In a moves table it is"
            ' game_id // run.info["games_per_deal"].'
        )
    values, deals = named(column), named(_DEAL)
    if not pd.api.types.is_numeric_dtype(values):
        raise InputError(
            f"'{values.name}' is not a number, so it has no mean. For the share of one value, add"
            f' a column, as in rows.assign(found=rows["{values.name}"] == VALUE).'
        )
    values = values.astype(float)
    if np.isinf(values).any() or deals.isna().any():
        raise InputError(f"Every row needs a deal_id, and '{values.name}' must not be infinite.")
    groups = [key if isinstance(key, pd.Series) else named(key) for key in keys]
    groups = [g if g.index.equals(values.index) else g.reindex(values.index) for g in groups]
    return groups, deals, values


class _Sums:
    """A cell is one deal's rows in one group. Cells are added up once their deals are over."""

    def __init__(self, groups: Sequence[Any], values: Any) -> None:
        self._names = [f"by_{n}" if key.name is None else key.name for n, key in enumerate(groups)]
        self._column = values.name
        taken = [*self._names, self._column, *_ADDED]
        if twice := [name for name in taken if taken.count(name) > 1]:
            raise InputError(f"The result would have two columns named '{twice[0]}'. Rename one.")
        self._levels = list(range(max(len(groups), 1)))
        self._origin = np.nan_to_num(values.mean())  # sums of squares are taken near the mean
        self._is_share = True
        self._cells: list[Any] = []
        self._waiting = 0
        self._closed: list[Any] = []
        self._last_closed: Any = None

    def add(self, groups: Sequence[Any], deals: Any, values: Any) -> None:
        if self._last_closed is not None and (deals <= self._last_closed).any():
            raise InputError(
                "Batches with this many deals must come in order of deal_id, as a stored run"
                " gives them. Sort them, or join them into one DataFrame."
            )
        self._is_share &= not ((values < 0) | (values > 1)).any()
        if self._waiting > _MOST_CELLS:
            self._close(before=deals.min())
        keys = [key.array for key in (*groups, deals)]
        keys = keys if groups else [np.zeros(len(deals), np.int8), *keys]
        cells = (values - self._origin).groupby(keys, observed=True, dropna=False, sort=False)
        self._cells.append(cells.agg(["sum", "count"]).query("count > 0"))
        self._waiting += len(self._cells[-1])

    def _close(self, before: Any = None) -> None:
        """Add up the cells of the deals before one, or of all."""
        cells = _added(self._cells, [*self._levels, len(self._levels)])
        deals = cells.index.get_level_values(-1)
        over = np.ones(len(cells), bool) if before is None else deals < before
        self._cells, self._waiting = [cells[~over]], int((~over).sum())
        self._last_closed = deals[over].max() if over.any() else self._last_closed
        total, rows = cells["sum"][over], cells["count"][over].astype(float)
        terms = {f"t{i}n{j}": total**i * rows**j for i, j in _POWERS}
        terms |= {"means": total / rows, "squared_means": (total / rows) ** 2}
        closed = _added([pd.DataFrame(terms)], self._levels)
        self._closed = [_added([*self._closed, closed], self._levels)]

    def table(self) -> "pd.DataFrame":
        self._close()
        sums = self._closed[0].sort_index()
        # How much one deal's mean varies within a group, over all the groups.
        spread = (sums.squared_means - sums.means**2 / sums.t0n0).sum()
        pooled = max(spread, 0) / max((sums.t0n0 - 1).sum(), 1)
        estimates = [self._interval(group, pooled) for group in sums.itertuples()]
        table = pd.DataFrame(estimates, columns=[self._column, "low", "high"], dtype=float)
        for level, name in enumerate(self._names):
            table.insert(level, name, sums.index.get_level_values(level))
        table.attrs["share"] = self._is_share  # for the plot's axis
        return table.assign(rows=sums.t0n1.to_numpy(int), deals=sums.t0n0.to_numpy(int))

    def _interval(self, sums: Any, pooled: float) -> Estimate:
        deals, rows, mean = sums.t0n0, sums.t0n1, sums.t1n0 / sums.t0n1
        value = mean + self._origin
        if deals < 2:
            return Estimate(value, *((0, 1) if self._is_share else (-math.inf, math.inf)))
        scatter = max(sums.t2n0 - 2 * mean * sums.t1n1 + mean**2 * sums.t0n2, 0)
        # Residuals understate the error, and most for the deals with most rows. With equal deals,
        # these two are Bessel's correction and Student's degrees of freedom.
        squares, cubes = sums.t0n2 / rows**2, sums.t0n3 / rows**3
        variance = scatter / rows**2 * squares / (squares - 2 * cubes + squares**2)
        multiple = -float(stdtrit(max(sums.t0n2**2 / sums.t0n4 - 1, 1), ALPHA / 2))
        if self._is_share:
            return wilson(min(max(round(value, 14), 0), 1), variance, multiple, 1 / squares)
        # A few deals can agree by luck, so one more is imagined, as far off as deals usually are.
        error = math.sqrt(variance + pooled * squares / (deals - 1))
        # A sample that missed a long tail looks too precise, so that side gets Edgeworth's term.
        cubed = sums.t3n0 - 3 * mean * sums.t2n1 + 3 * mean**2 * sums.t1n2 - mean**3 * sums.t0n3
        skew = min(max(cubed / scatter**1.5, -1), 1) if scatter else 0
        lean = skew * (2 * normal_quantile() ** 2 + 1) / 6
        below, above = multiple + max(-lean, 0), multiple + max(lean, 0)
        return Estimate(value, value - below * error, value + above * error)


def _added(frames: Sequence[Any], levels: Sequence[int]) -> Any:
    return pd.concat(frames).groupby(level=levels, observed=True, dropna=False, sort=False).sum()
