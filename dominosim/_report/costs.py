"""The figure of strength against cost."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from dominosim._base.errors import InputError
from dominosim._base.text import as_typed
from dominosim._report.canvas import canvas, legend, literal, points, require
from dominosim._report.series import compares_agents, in_series, split_spec
from dominosim._report.sweeps import label_rates
from dominosim._store.result import Result

_COST = "seconds_per_move"


def strength_and_cost(result: Result) -> Figure:
    """Strength against a move's CPU time, in a `tournament` or an `experiment` over agents.

    A curve joins the specs of one agent that differ only in numbers, such as its budget.
    """
    require(result, "tournament", "experiment")
    rated = result.command == "tournament"
    table = (_entrants if rated else _swept_agents)(result).dropna(subset=_COST)
    height = 4.5 + 0.15 * table["series"].nunique()
    figure, (axes,) = canvas(result, "Strength against cost", height)
    _draw_curves(axes, table, "rating" if rated else "win_rate")
    if rated:
        axes.set_ylabel("rating (Elo scale), with 95% interval")
    else:
        label_rates(axes, result, table)
    if len(table):
        axes.set(xscale="log", xlim=(table[_COST].min() / 3, table[_COST].max() * 5))
    axes.set_xlabel("CPU time for a move")
    axes.xaxis.set_major_formatter(EngFormatter("s"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    legend(figure)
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
    for index, (name, specs) in enumerate(table.groupby("series", sort=False)):
        rows = specs.sort_values(_COST)
        line = "-" if len(rows) > 1 else "none"
        colour = points(
            axes, rows[_COST], rows, estimate, index, linestyle=line, label=literal(name, 32)
        )
        for budget, *spot in rows[["budget", _COST, estimate]].to_numpy():
            label, at = literal(budget), tuple(spot)
            axes.annotate(label, at, (6, -9), textcoords="offset points", fontsize=7, color=colour)
