"""The figure of an experiment."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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
from dominosim._stats.formatting import column_names
from dominosim._store.result import Result

_MOST_ROWS = 100
_MOST_TICKS = 12


def sweep(result: Result) -> Figure:
    """An `experiment`'s win rates, or ladders' ratings, along its first swept setting."""
    require(result, "experiment")
    table, swept = result.table, list(result.swept)
    series = _describe(table, swept[1:])
    rated = result.of == "ladder"
    title = result.heading or f"{'Ratings' if rated else 'Win rates'} from {result.of}"
    name = "rating" if rated else "win_rate"
    table = table.rename(columns=dict(zip(("low", "high"), column_names(name)[1:], strict=True)))
    if not swept or series.nunique() > len(COLOURS):
        labels = list(_describe(table, swept))[:_MOST_ROWS]
        if len(table) > _MOST_ROWS:
            title += f": the first {_MOST_ROWS} of {len(table):,} rows"
        figure, (axes,) = canvas(result, title, forest_height(labels))
        forest(axes, labels, table.head(_MOST_ROWS), name)
        if rated:
            axes.set_xlabel(RATING_LABEL)
        else:
            rate_axis(axes, "x", RATE_LABEL)
        return figure
    figure, (axes,) = canvas(result, title, 4.8)
    _draw_series(axes, table, table[swept[0]], series, name)
    axes.set_xlabel(literal(swept[0]))
    one_par = "par" in table and table["par"].nunique() == 1
    if rated:
        axes.set_ylabel(RATING_LABEL)
    else:
        rate_axis(axes, "y", RATE_LABEL, table["par"].iloc[0] if one_par else None)
    legend(figure)
    return figure


def _draw_series(
    axes: Axes, table: pd.DataFrame, x: pd.Series, series: pd.Series, estimate: str
) -> None:
    numeric = x.dtype.kind in "if" and x.notna().all()
    if not numeric:
        codes, names = pd.factorize(x.map(str))
        order, others = pd.factorize(series)
        x = pd.Series(codes + 0.08 * (order - (len(others) - 1) / 2))
        axes.set_xticks(range(len(names)), [literal(n, max(70 // len(names), 8)) for n in names])
        axes.set_xlim(-0.5, len(names) - 0.5)
    elif x.nunique() <= _MOST_TICKS:
        axes.set_xticks(x.unique())
    ordered = table.loc[x.sort_values(kind="stable").index]
    for index, (name, rows) in enumerate(ordered.groupby(series, sort=False)):
        line = "-" if numeric else "none"
        points(axes, x[rows.index], rows, estimate, index, label=literal(name), linestyle=line)


def _row_names(table: pd.DataFrame) -> list[str]:
    """Return what tells apart the rows of one run: nothing, if each run has one."""
    if table["run"].is_unique:
        return [""] * len(table)
    if "turn_order" in table:
        return [f"turn order {turn}" for turn in table["turn_order"]]
    if "level" in table:
        return [f"level {level}" for level in table["level"]]
    if "player" not in table:
        column = next((name for name in ("version", "agent") if name in table), None)
        return list(
            table[column] if column else table.groupby("run").cumcount().map("row {}".format)
        )
    if "agent" not in table:
        return [f"player {player}" for player in table["player"]]
    # A player is one series even if the sweep changes its agent.
    agents = table["agent"].str.replace(r":[^:]*=.*", "", regex=True).groupby(table["player"])
    names = agents.agg(lambda names: f" ({names.iloc[0]})" if names.nunique() == 1 else "")
    return [f"player {player}{names[player]}" for player in table["player"]]


def _describe(table: pd.DataFrame, swept: list[str]) -> pd.Series:
    """Name each row by these swept settings and by its place in its run."""
    names = [
        ", ".join(filter(None, [*(f"{key}={row[key]}" for key in swept), name])) or "win rate"
        for row, name in zip(table.to_dict("records"), _row_names(table), strict=True)
    ]
    return pd.Series(names)
