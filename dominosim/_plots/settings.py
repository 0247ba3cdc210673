"""Figures of how a win rate depends on turn order or skill."""

import numpy as np
from matplotlib.figure import Figure

from dominosim._plots.canvas import (
    COLOURS,
    RATE_LABEL,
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


def tuning(result: Result) -> Figure:
    """The skills that a `tune` tried, and the one that it confirmed."""
    require(result, "tune")
    figure, (axes,) = canvas(result, f"The bot against {result.against}", 4.5)
    probes = result.probes.sort_values("skill")
    points(axes, probes["skill"], probes, "win_rate", label="search", linestyle=":")
    points(axes, [result.skill], result.outcome, "win_rate", 1, label="confirmation", ms=7)
    axes.axhline(result.target, color=COLOURS[2], linewidth=1, label="target")
    rate_axis(axes, "y", RATE_LABEL, result.par)
    axes.set(xlabel="skill", xlim=(-0.03, 1.03))
    legend(figure)
    return figure
