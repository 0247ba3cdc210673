"""What the notebooks share: the published tables, and one way to print and draw an estimate."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes

RESULTS = Path(__file__).resolve().parent.parent / "results"
MARKERS = "osD^vPX"
# Okabe and Ito's colours for the colour-blind.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00", "#56B4E9"]

plt.rcParams.update(
    {
        "axes.axisbelow": True,
        "axes.grid": True,
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": "medium",
        "figure.constrained_layout.use": True,
        "grid.color": "0.9",
        "legend.frameon": False,
    }
)


def table(study: str, name: str = "summary") -> pd.DataFrame:
    return pd.read_parquet(RESULTS / study / f"{name}.parquet")


def provenance(*studies: str) -> pd.DataFrame:
    records = [json.loads((RESULTS / study / "provenance.json").read_text()) for study in studies]
    columns = ["version", "seeds", "games", "cpu_seconds", "machine.cpu"]
    return pd.json_normalize(records).set_axis(studies)[columns]


def _ends(rows: pd.DataFrame, name: str, scale: float) -> Any:
    prefix = "" if name == "win_rate" else f"{name}_"
    return scale * rows[[name, f"{prefix}low", f"{prefix}high"]].to_numpy(float).T


def text(rows: pd.DataFrame, name: str, scale: float = 1, digits: int = 1) -> pd.Series:
    """Write each estimate as its value and the distance to the farther end of its interval."""
    cells = [
        f"{value:z.{digits}f} ± {max(value - low, high - value):.{digits}f}"
        for value, low, high in _ends(rows, name, scale).T
    ]
    return pd.Series(cells, index=rows.index, name=name)


def grid(cells: pd.Series, down: Any, across: pd.Series) -> pd.DataFrame:
    """Lay cells out by two keys, each in its order of first appearance."""
    down = down if isinstance(down, list) else [down]
    laid = cells.set_axis(pd.MultiIndex.from_arrays([*down, across]))
    order = laid.index.droplevel(-1).unique()
    return laid.unstack().reindex(index=order, columns=across.unique()).fillna("")


def draw(
    axes: Axes,
    x: Any,
    rows: pd.DataFrame,
    name: str,
    scale: float = 1,
    series: int = 0,
    **style: Any,
) -> None:
    """Draw estimates with their intervals. Each series has its own marker as well as its colour."""
    value, low, high = _ends(rows, name, scale)
    look: Any = {"color": f"C{series}", "marker": MARKERS[series], "ms": 4.5, "capsize": 3} | style
    axes.errorbar(x, value, yerr=np.abs([value - low, high - value]), **look)


def level(axes: Axes, height: float = 0) -> None:
    axes.axhline(height, color="0.35", linestyle="--", linewidth=1)


def panels(
    title: str,
    names: Sequence[str],
    x: str,
    y: str,
    columns: int = 3,
    sharey: bool = False,
    height: float = 2.6,
) -> dict[str, Axes]:
    """Start a figure with one panel for each name."""
    rows = -(-len(names) // columns)
    figure, axes = plt.subplots(
        rows, columns, figsize=(9, 1.1 + height * rows), sharey=sharey, squeeze=False
    )
    figure.suptitle(title)
    figure.supxlabel(x, fontsize="medium")
    figure.supylabel(y, fontsize="medium")
    for name, panel in zip(names, axes.flat, strict=True):
        panel.set_title(name)
    return dict(zip(names, axes.flat, strict=True))


def save(name: str) -> None:
    """Keep the current figure in results/figures/, and show it."""
    folder = RESULTS / "figures"
    folder.mkdir(exist_ok=True)
    plt.savefig(folder / f"{name}.png", dpi=110)
    plt.show()
