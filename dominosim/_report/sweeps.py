"""The figure of an experiment."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dominosim._base.text import as_typed
from dominosim._report.canvas import (
    COLOURS,
    RATE_LABEL,
    RATING_LABEL,
    canvas,
    forest,
    forest_height,
    legend,
    literal,
    points,
    rate_axis,
    require,
)
from dominosim._report.series import in_series
from dominosim._stats.formatting import column_names
from dominosim._store.result import Result

_MOST_ROWS = 100
_MOST_TICKS = 12
_MOST_PANELS = 3
_WIDE_RANGE = 16  # the ratio of the ends beyond which an axis is logarithmic


def sweep(result: Result) -> Figure:
    """An `experiment`'s win rates, or ladders' ratings, along its first swept setting.

    Where it sweeps agents' parameters, each agent has a curve along its own.
    """
    require(result, "experiment")
    rated = result.of == "ladder"
    title = result.heading or f"{'Ratings' if rated else 'Win rates'} from {result.of}"
    name = "rating" if rated else "win_rate"
    ends = dict(zip(("low", "high"), column_names(name)[1:], strict=True))
    table = in_series(result).rename(columns=ends)
    series, keys = [*table["series"].unique()], table["axis"].unique()
    if not result.swept or len(series) > len(COLOURS) or len(keys) > _MOST_PANELS:
        if len(table) > _MOST_ROWS:
            title += f": the first {_MOST_ROWS} of {len(table):,} rows"
        table = table.head(_MOST_ROWS)
        figure, (axes,) = canvas(result, title, forest_height(table["name"]))
        forest(axes, table["name"], table, name)
        if rated:
            axes.set_xlabel(RATING_LABEL)
        else:
            rate_axis(axes, "x", RATE_LABEL)
        return figure
    figure, panels = canvas(result, title, 4.8, len(keys))
    for axes, key in zip(panels, keys, strict=True):
        axes.sharey(panels[0])
        _draw_series(axes, table[table["axis"] == key], series, name)
        axes.set_xlabel(literal(key))
        if rated:
            axes.set_ylabel(RATING_LABEL)
        else:
            label_rates(axes, result, table)
        axes.label_outer()
    legend(figure)
    return figure


def label_rates(axes: Axes, result: Result, drawn: pd.DataFrame) -> None:
    """Name the opponent that is not drawn, and mark par, if all the runs have the same."""
    table = result.table
    others = {*table["agent"]} - {*drawn["agent"]} if "agent" in table else set()
    against = f" against {literal(others.pop(), 30)}" if len(others) == 1 else ""
    par = table["par"].iloc[0] if table["par"].nunique() == 1 else None
    rate_axis(axes, "y", f"games won{against}, with 95% interval", par)


def _draw_series(axes: Axes, table: pd.DataFrame, series: list[str], estimate: str) -> None:
    x = table["x"].infer_objects()
    if numeric := x.dtype.kind in "if":
        if x.min() > 0 and x.max() >= _WIDE_RANGE * x.min():
            axes.set_xscale("log")
        if x.nunique() <= _MOST_TICKS:
            axes.set_xticks(x.unique(), [f"{each:,g}" for each in x.unique()])
            axes.minorticks_off()
    else:
        codes, names = pd.factorize(x.map(as_typed))
        x = codes + 0.08 * (table["series"].map(series.index) - (len(series) - 1) / 2)
        axes.set_xticks(range(len(names)), [literal(n, max(70 // len(names), 8)) for n in names])
        axes.set_xlim(-0.5, len(names) - 0.5)
    for name, unsorted in table.assign(x=x).groupby("series", sort=False):
        rows = unsorted.sort_values("x")
        style = {"label": literal(name), "linestyle": "-" if numeric else "none"}
        points(axes, rows["x"], rows, estimate, series.index(name), **style)
