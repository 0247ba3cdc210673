"""Figures of what moving first is worth."""

import numpy as np
from matplotlib.figure import Figure

from dominosim._plots.canvas import (
    canvas,
    forest,
    forest_height,
    legend,
    points,
    rate_axis,
    require,
)
from dominosim._result import Result


def _single_rounds(result: Result) -> bool:
    return np.allclose(result.turn_orders["points"], result.rounds["points"])


def turn_order(result: Result) -> Figure:
    """The win rate and the points of each turn order in an `advantage`, per game and per round."""
    require(result, "advantage")
    figure, (rates, leads) = canvas(result, "The worth of each turn order", 4.3, panels=2)
    tables = {"per game": result.turn_orders, "per round": result.rounds}
    if _single_rounds(result):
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
    table = result.split.query("per == 'game'") if _single_rounds(result) else result.split
    names = {"move": "moving first", "tile": "holding the tile", "both": "both"}
    labels = [f"{names[part]}, per {unit}" for unit, part in table[["per", "part"]].to_numpy()]
    figure, (axes,) = canvas(result, "The turn and the tile", forest_height(labels))
    forest(axes, labels, table, "edge")
    rate_axis(axes, "x", "win rate above par, with 95% interval", 0)
    return figure
