"""The look that all figures share, and the marks that they are made of."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dominosim._base.errors import InputError
from dominosim._base.text import as_typed
from dominosim._engine.rulebook import restore_rules
from dominosim._render.picture import Plot
from dominosim._stats.formatting import column_names
from dominosim._store.result import Result

# Okabe and Ito's colours for the colour-blind. Each has its own marker too, so that no figure
# depends on colour alone.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = "osD^vPX*"
GREY = "#555555"
RATE_LABEL = "games won, with 95% interval"
RATING_LABEL = "rating (Elo scale, mean 0), with 95% interval"
_WIDTH = 7.5
_LABEL_LENGTH = 48


def literal(text: object, width: int = _LABEL_LENGTH) -> str:
    """Wrap a name, and keep Matplotlib from reading its dollar signs as mathematics."""
    return textwrap.fill(str(text), width, max_lines=3, placeholder="...").replace("$", r"\$")


def require(result: Result, *commands: str) -> None:
    found = getattr(result, "command", None)
    if not isinstance(result, Result) or found not in commands:
        got = f"that of {found}" if found else f"a {type(result).__name__}"
        raise InputError(
            f"This plot takes the result of {' or '.join(commands)}, not {got}. "
            "For a stored run, pass dominosim.load(folder).result."
        )


def short_rules(stored: Mapping[str, Any]) -> str:
    rules = restore_rules(stored)
    changes = [f"{key}={as_typed(value)}" for key, value in rules.changes.items()]
    return ", ".join([rules.preset, f"{rules.players} players", *changes])


def canvas(result: Result, title: str, height: float, panels: int = 1) -> tuple[Figure, list[Axes]]:
    """Start a figure, titled with what it shows and under which rules."""
    rules = f"\n{short_rules(result.rules)}" if result.rules else ""
    return blank_canvas(title + rules, height, panels)


def blank_canvas(title: str, height: float, panels: int = 1) -> tuple[Figure, list[Axes]]:
    figure = Plot(figsize=(_WIDTH, height), dpi=110, layout="constrained")
    figure.suptitle("\n".join(literal(line, 80) for line in title.split("\n")), fontsize=11)
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="#E4E4E4")
        panel.set_axisbelow(True)
    return figure, axes


def ends(frame: pd.DataFrame, name: str) -> tuple[Any, Any, Any]:
    """Return an estimate's value, low and high columns. An unbounded end is NaN."""
    value, low, high = frame[column_names(name)].to_numpy(float).T
    return value, low, high


def _whiskers(frame: pd.DataFrame, name: str, series: int) -> tuple[Any, Any, dict[str, Any]]:
    value, low, high = ends(frame, name)
    lap, colour = divmod(series, len(COLOURS))
    marker = MARKERS[(colour + lap) % len(MARKERS)]
    style = {"color": COLOURS[colour], "marker": marker, "ms": 5, "capsize": 4}
    return value, np.abs([value - low, high - value]), style


def points(
    axes: Axes, x: Any, frame: pd.DataFrame, name: str, series: int = 0, **options: Any
) -> str:
    """Draw estimates upright, with their intervals, and return their colour."""
    value, whiskers, style = _whiskers(frame, name, series)
    axes.errorbar(x, value, yerr=whiskers, **{"linestyle": "none", **style, **options})
    return str(style["color"])


def forest(axes: Axes, labels: Iterable[object], frame: pd.DataFrame, name: str) -> None:
    """Draw one labelled estimate to a line, from the top down."""
    value, whiskers, style = _whiskers(frame, name, 0)
    axes.errorbar(value, range(len(value)), xerr=whiskers, linestyle="none", **style)
    axes.set_yticks(range(len(value)), [literal(label) for label in labels])
    axes.set_ylim(len(value) - 0.5, -0.5)


def forest_height(labels: Iterable[object]) -> float:
    lines = [literal(label).count("\n") + 1 for label in labels]
    return 1.6 + len(lines) * (0.18 + 0.17 * max(lines))


def rate_axis(axes: Axes, which: str, label: str, par: float | None = None) -> None:
    """Label the "x" or "y" axis as a percentage, and mark par on it."""
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_formatter(PercentFormatter(1))
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_label_text(label)
    if par is not None:
        line = axes.axvline if which == "x" else axes.axhline
        line(par, color=GREY, linestyle="--", linewidth=1, label="par")


def legend(figure: Figure) -> None:
    """Explain the marks, below the figure."""
    marks = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    columns = 4 if max(map(len, marks), default=0) < 22 else 2
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=columns, frameon=False)
