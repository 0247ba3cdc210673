"""Who is likely to hold each unseen tile, as a triangle of tiles for each hand."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from dominosim._base.errors import InputError
from dominosim._base.pieces import Tile
from dominosim._base.text import counted
from dominosim._render.picture import Plot
from dominosim._report.canvas import COLOURS, literal

_ACROSS = 3
_MOST_TO_LABEL = 9  # in a larger set the cells are too small for figures


def beliefs(
    chances: pd.DataFrame,
    *,
    hands: Mapping[int, Iterable[Tile | str]] | None = None,
    names: Mapping[int, str] | None = None,
    title: str = "Where the unseen tiles are",
) -> Figure:
    """The table from `View.beliefs`. The tiles of any true `hands`, by seat, get a frame."""
    if not isinstance(chances, pd.DataFrame) or "boneyard" not in chances:
        raise InputError("This plot takes the table that view.beliefs() returns.")
    tiles = [*map(Tile.parse, chances.index)]
    owners = [owner for owner in chances if owner != "boneyard" or chances[owner].any()]
    size = max((max(tile) for tile in tiles), default=0) + 1
    columns = min(len(owners), _ACROSS if len(owners) != 4 else 2)
    rows = -(-len(owners) // columns)
    figure = Plot(
        figsize=(7.5, 0.7 + rows * min(7.5 / columns, 3.4) * 0.92), dpi=110, layout="constrained"
    )
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for axes in panels[len(owners) :]:
        axes.set_axis_off()
    for axes, owner in zip(panels, owners, strict=False):
        image = _draw_hand(axes, dict(zip(tiles, chances[owner], strict=True)), size)
        name = owner if owner == "boneyard" else (names or {}).get(owner, f"seat {owner}")
        axes.set_title(
            f"{literal(name, 20)}: {counted(round(chances[owner].sum()), 'tile')}", fontsize=10
        )
        for tile in map(Tile.parse, map(str, (hands or {}).get(owner, ()))):
            corner = min(tile) - 0.45, max(tile) - 0.45
            axes.add_patch(
                Rectangle(corner, 0.9, 0.9, fill=False, edgecolor=COLOURS[1], linewidth=2)
            )
    label = "chance of holding the tile" + ("\n(framed: really held)" if hands else "")
    figure.colorbar(image, ax=panels, format=PercentFormatter(1), shrink=0.8, label=label)
    figure.suptitle(literal(title, 80), fontsize=11)
    return figure


def _draw_hand(axes: Axes, chances: Mapping[Tile, float], size: int) -> AxesImage:
    grid = np.full((size, size), np.nan)
    for tile, chance in chances.items():
        grid[max(tile), min(tile)] = chance
        if size <= _MOST_TO_LABEL + 1:
            style: dict[str, Any] = {
                "ha": "center",
                "va": "center_baseline",
                "fontsize": 56 / max(size, 7),
            }
            axes.text(
                min(tile),
                max(tile),
                f"{100 * chance:.0f}",
                color="white" if chance > 0.55 else "black",
                **style,
            )
    axes.set(xticks=range(size), yticks=range(size))
    axes.tick_params(length=0, labelsize=9 if size <= 10 else 6)
    axes.spines[:].set_visible(False)
    return axes.imshow(grid, cmap="Blues", vmin=0, vmax=1)
