"""The figure of strength against cost."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from dominosim._base.errors import InputError
from dominosim._base.text import as_typed
from dominosim._report.canvas import RATE_LABEL, canvas, literal, points, rate_axis, require
from dominosim._report.series import compares_agents, in_series, split_spec
from dominosim._report.sweeps import common_par
from dominosim._store.result import Result

_COST = "seconds_per_move"


def strength_and_cost(result: Result) -> Figure:
    """Strength against a move's CPU time, in a `tournament` or an `experiment` over agents.

    A curve joins the specs of one agent that differ only in numbers, such as its budget.
    """
    require(result, "tournament", "experiment")
    rated = result.command == "tournament"
    table = (_entrants if rated else _swept_agents)(result).dropna(subset=_COST)
    height = max(4.5, 1.5 + 0.22 * table["series"].nunique())
    figure, (axes,) = canvas(result, "Strength against cost", height)
    _draw_curves(axes, table.sort_values(_COST), "rating" if rated else "win_rate")
    if rated:
        axes.set_ylabel("rating (Elo scale), with 95% interval")
    else:
        rate_axis(axes, "y", RATE_LABEL, common_par(table))
    if len(table):
        axes.set(xscale="log", xlim=(table[_COST].min() / 3, table[_COST].max() * 5))
    axes.set_xlabel("CPU time for a move")
    axes.xaxis.set_major_formatter(EngFormatter("s"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    return figure


def _entrants(result: Result) -> pd.DataFrame:
    table = result.standings
    series, budget = zip(*map(split_spec, table["agent"]), strict=True)
    table = table.assign(series=series, budget=budget)
    alone = ~table.duplicated("series", keep=False)
    return table.assign(
        series=table["series"].mask(alone, table["agent"]),
        budget=table["budget"].replace("", "default").mask(alone, ""),
    )


def _swept_agents(result: Result) -> pd.DataFrame:
    if not compares_agents(result):
        raise InputError(
            "This experiment has no costs to draw: it takes a sweep of agents, or of their "
            "parameters, in run, compare or tournament."
        )
    table = in_series(result)
    budgets = [
        split_spec(agent)[1] if isinstance(x, str) else f"{axis}={as_typed(x)}"
        for agent, axis, x in table[["agent", "axis", "x"]].to_numpy()
    ]
    return table.assign(budget=budgets)


def _draw_curves(axes: Axes, table: pd.DataFrame, estimate: str) -> None:
    """Names go in a column beside the plot, in the order of the curves' ends, so none collide."""
    last = table.drop_duplicates("series", keep="last").sort_values(estimate, ascending=False)
    heights = np.linspace(1, 0, len(last) + 2)[1:-1]
    for index, (name, y) in enumerate(zip(last["series"], heights, strict=True)):
        rows = table[table["series"] == name]
        colour = points(axes, rows[_COST], rows, estimate, index, linestyle="-")
        spots = [*zip(rows[_COST], rows[estimate], strict=True)]
        for budget, spot in zip(rows["budget"], spots, strict=True):
            style = {"textcoords": "offset points", "fontsize": 7, "color": colour}
            axes.annotate(literal(budget), spot, (6, -9), **style)
        axes.annotate(
            literal(name, 28),
            spots[-1],
            (1.03, y),
            textcoords="axes fraction",
            va="center",
            fontsize=9,
            color=colour,
            arrowprops={"arrowstyle": "-", "color": "#AAAAAA", "lw": 0.6, "relpos": (0, 0.5)},
        )
