"""Figures of how a win rate depends on turn order, skill or a swept setting."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dominosim._plots.canvas import (
    COLOURS,
    canvas,
    forest,
    forest_height,
    legend,
    literal,
    points,
    rate_axis,
    require,
)
from dominosim._result import Result

_MOST_LINES = 100
_RATE_LABEL = "games won, with 95% interval"


def turn_order(result: Result) -> Figure:
    """The win rate and the points of each turn order in an `advantage`, per game and per round."""
    require(result, "advantage")
    figure, (rates, leads) = canvas(result, "The worth of each turn order", 4.3, panels=2)
    tables = {"per game": result.turn_orders, "per round": result.rounds}
    if np.allclose(*(table["points"] for table in tables.values())):
        del tables["per round"]
    for series, (label, table) in enumerate(tables.items()):
        turns = table["turn_order"] + 1
        shifted = turns + 0.16 * (series - (len(tables) - 1) / 2)
        points(rates, shifted, table, "win_rate", series, label=label)
        points(leads, shifted, table, "points", series)
    rate_axis(rates, "y", "won, with 95% interval", result.par)
    leads.axhline(0, color=rates.lines[-1].get_color(), linestyle="--", linewidth=1)
    leads.set_ylabel("points ahead of the other sides")
    for axes in (rates, leads):
        axes.set(xlabel="turn order (1 moves first)", xticks=turns, xlim=(0.5, len(turns) + 0.5))
    legend(figure)
    return figure


def turn_and_tile(result: Result) -> Figure:
    """An `advantage`'s split between moving first and holding the tile that gives the move."""
    table = result.split
    names = {"move": "moving first", "tile": "holding the tile", "both": "both"}
    labels = [f"{names[part]}, per {unit}" for unit, part in table[["per", "part"]].to_numpy()]
    figure, (axes,) = canvas(result, "The turn and the tile", forest_height(labels))
    forest(axes, labels, table, "edge")
    rate_axis(axes, "x", "win rate above par, with 95% interval", 0)
    return figure


def tuning(result: Result) -> Figure:
    """The skills that a `tune` tried, and the one that it confirmed."""
    require(result, "tune")
    figure, (axes,) = canvas(result, f"The bot against {result.against}", 4.5)
    probes = result.probes.sort_values("skill")
    points(axes, probes["skill"], probes, "win_rate", label="search", linestyle=":")
    points(axes, [result.skill], result.outcome, "win_rate", 1, label="confirmation", ms=7)
    axes.axhline(result.target, color=COLOURS[2], linewidth=1, label="target")
    rate_axis(axes, "y", _RATE_LABEL, result.par)
    axes.set(xlabel="skill", xlim=(-0.03, 1.03))
    legend(figure)
    return figure


def sweep(result: Result) -> Figure:
    """An `experiment`'s win rates along its first swept setting, with a line for all else."""
    require(result, "experiment")
    table, swept = result.table, list(result.swept)
    keys = swept + _row_keys(table, swept)
    title = f"Win rates from {result.of}"
    lines = _name_rows(table, keys[1:])
    if not swept or lines.nunique() > len(COLOURS):
        labels = list(_name_rows(table, keys))[:_MOST_LINES]
        if len(table) > _MOST_LINES:
            title += f": the first {_MOST_LINES} of {len(table):,} rows"
        figure, (axes,) = canvas(result, title, forest_height(labels))
        forest(axes, labels, table.head(_MOST_LINES), "win_rate")
        rate_axis(axes, "x", _RATE_LABEL)
        return figure
    figure, (axes,) = canvas(result, title, 4.8)
    x = table[swept[0]]
    numeric = x.dtype.kind in "if"
    if not numeric:
        codes, names = pd.factorize(x.astype(str))
        x = pd.Series(codes)
        axes.set_xticks(range(len(names)), [literal(name, 90 // len(names) + 1) for name in names])
    elif x.nunique() <= 12:
        axes.set_xticks(x.unique())
    for series, (name, rows) in enumerate(
        table.loc[x.sort_values(kind="stable").index].groupby(lines, sort=False)
    ):
        style = "-" if numeric else ":"
        points(axes, x[rows.index], rows, "win_rate", series, label=literal(name), linestyle=style)
    axes.set_xlabel(literal(swept[0]))
    one_par = "par" in table and table["par"].nunique() == 1
    rate_axis(axes, "y", _RATE_LABEL, table["par"].iloc[0] if one_par else None)
    legend(figure)
    return figure


def _row_keys(table: pd.DataFrame, swept: list[str]) -> list[str]:
    """Return the column that tells apart the rows of one setting, if there are several."""
    if swept and not table[swept].astype(str).duplicated().any():
        return []
    return [key for key in ("turn_order", "player", "agent") if key in table][:1]


def _name_rows(table: pd.DataFrame, keys: list[str]) -> pd.Series:
    rows = table.to_dict("records")
    return pd.Series([", ".join(f"{key}={row[key]}" for key in keys) or "win rate" for row in rows])
