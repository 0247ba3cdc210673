"""The figure of what `estimate` returns."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dominosim._base.errors import InputError
from dominosim._report.canvas import COLOURS, GREY, blank_canvas, literal, points
from dominosim._stats.formatting import column_names

_MOST_LABELS = 150
_MOST_ACROSS = 8
_DODGE = 0.1


def estimates(table: pd.DataFrame, title: str = "", *, par: float | None = None) -> Figure:
    """What `dominosim.estimate` returned, or some of its rows, with a dashed line at `par`.

    The first `by` column is on the axis, and each value of the others is a series.
    """
    if not isinstance(table, pd.DataFrame) or [*table.columns[-4:-2]] != ["low", "high"]:
        raise InputError("This plot takes the DataFrame that dominosim.estimate returns.")
    *by, column = table.columns[:-4]
    if table.empty:
        raise InputError("There is nothing to draw: the table has no rows.")
    key = table[by[0]] if by else pd.Series("all", table.index)
    labels, scaled = key.drop_duplicates(), key.dtype.kind in "iuf"
    series = [*table.groupby(by[1:], observed=True, dropna=False)] if by[1:] else [((), table)]
    if len(series) > len(COLOURS) or (len(labels) > _MOST_LABELS and not scaled):
        raise InputError(
            f"A plot has room for {_MOST_LABELS} labels and {len(COLOURS)} series, and this has"
            f" {len(labels):,} and {len(series):,}. Draw some of the rows, or use fewer groups."
        )
    usual = f"{column} by {', '.join(map(str, by))}" if by else str(column)
    figure, (axes,) = blank_canvas(title or usual, 3.6)
    step = np.diff(np.unique(labels.dropna())).min() if scaled and labels.count() > 1 else 1
    for number, (_, rows) in enumerate(series):
        keys = rows[by[0]] if by else key
        x = keys.to_numpy(float) if scaled else pd.Index(labels).get_indexer(keys)
        x = x + _DODGE * step * (number - (len(series) - 1) / 2)
        ends = rows[[column, "low", "high"]].set_axis(column_names("mean"), axis=1)
        line = {"linestyle": "-" if scaled else "none", "linewidth": 1}
        points(axes, x, ends.replace([-np.inf, np.inf], np.nan), "mean", number, **line)
    if not scaled:
        names = [literal(label, 24) for label in labels]
        crowded = len(names) > _MOST_ACROSS and sum(map(len, names)) > 60
        axes.set_xticks(range(len(names)), names, rotation=90 if crowded else 0)
        axes.set_xlim(-0.5, len(names) - 0.5)
        figure.set_figwidth(max(figure.get_figwidth(), 0.16 * len(names)))
    elif key.dtype.kind != "f":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if table.attrs.get("share"):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    if par is not None:
        axes.axhline(par, color=GREY, linestyle="--", linewidth=1)
    axes.set(xlabel=literal(by[0]) if by else "", ylabel=f"{literal(column)}, with 95% interval")
    if by[1:]:
        about = literal(", ".join(map(str, by[1:])))
        names = [literal(", ".join(map(str, values)), 24) for values, _ in series]
        bars: Any = axes.containers
        figure.legend(bars, names, loc="outside right upper", title=about, frameon=False)
    return figure
