"""The figures of an `analyze`."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dominosim._base.text import printable
from dominosim._game.view import View
from dominosim._render.snapshot import short_name
from dominosim._report.canvas import (
    COLOURS,
    GREY,
    MARKERS,
    canvas,
    forest,
    forest_height,
    legend,
    literal,
    rate_axis,
    require,
)
from dominosim._stats.formatting import percent
from dominosim._store.result import Result, tables_of

_MOST_PLAYERS = 30
_MOST_POSITIONS = 8
_CAPTION_INCHES = 0.3


def losses(result: Result) -> Figure:
    """Each player's mean loss in an `analyze`, and the skill of the bot that plays as well."""
    require(result, "analyze")
    table, title = result.players, f"The players, as {result.judge} grades them"
    if len(table) > _MOST_PLAYERS:
        title += f": the {_MOST_PLAYERS} with the most decisions"
        table = table.nlargest(_MOST_PLAYERS, "decisions").sort_index()
    names = [*map(printable, table.get("name", ()))]
    figure, (left, right) = canvas(result, title, forest_height(names or [""]) + 0.2, panels=2)
    if names:
        bounded = table["high"] < 1  # one game has no interval
        ends = {f"loss_{end}": table[end].where(bounded) for end in ("low", "high")}
        forest(left, names, table.assign(**ends), "loss")
        forest(right, [""] * len(names), table, "skill")
    rate_axis(left, "x", "win chance lost in a decision,\nwith 95% interval")
    left.set_xlim(left=0)
    left.locator_params("x", nbins=4)
    right.set(xlabel="skill of the bot that plays as well,\nwith 95% interval", xlim=(-0.03, 1.03))
    return figure


def win_chance(result: Result) -> Figure:
    """Each seat's chance, as it looked to that seat, through the game with the worst mistake."""
    require(result, "analyze")
    course = result.course
    game = short_name(str(course["game_id"][0])) if len(course) else "-"
    figure, (axes,) = canvas(result, f"The chance of winning through game {game}", 4.5)
    rate_axis(axes, "y", "chance of winning, in the mover's view")
    axes.set(xlabel="decision (grey lines start the rounds)", ylim=(-0.02, 1.02))
    if course.empty:
        return figure
    for seat, own in course.groupby("seat"):
        style: Any = {"color": COLOURS[seat], "marker": MARKERS[seat], "ms": 3, "lw": 1}
        label = literal(
            f"seat {seat}: {short_name(own['name'].iloc[0])}".removesuffix(f": seat {seat}")
        )
        axes.plot(own.index + 1, own["chance"], label=label, **style)
    after = course["chance"] - course["loss"]
    axes.vlines(course.index + 1, after, course["chance"], "black", lw=2, label="given up")
    for start in np.flatnonzero(np.diff(course["round_id"])):
        axes.axvline(start + 1.5, color=GREY, lw=0.6, alpha=0.6)
    axes.grid(False, axis="x")
    legend(figure)
    return figure


def mistakes(result: Result) -> list[tuple[View, str]]:
    """The worst decisions, with captions: every player's worst comes before anybody's next."""
    rows = tables_of(result)["mistakes"].rows if result.command == "analyze" else []
    names = pd.Series([row["name"] for row in rows], dtype=object)
    chosen = names.groupby(names).cumcount().sort_values(kind="stable").index[:_MOST_POSITIONS]
    return [
        (View.from_dict(json.loads(rows[n]["view"])), _caption(rows[n])) for n in sorted(chosen)
    ]


def _caption(mistake: Mapping[str, Any]) -> str:
    return (
        f"In game {short_name(str(mistake['game_id']))}, {short_name(mistake['name'])} played "
        f"{mistake['move']}, and gave up {percent(mistake['loss'])} of win chance. "
        f"Better is {mistake['better']}, which {mistake['reason']}."
    )


def captioned(view: View, caption: str) -> Figure:
    figure = view.picture()
    width, height = figure.get_size_inches()
    figure.set_size_inches(width, height + _CAPTION_INCHES)
    figure.axes[0].set_position((0, 0, 1, height / (height + _CAPTION_INCHES)))
    figure.suptitle(literal(caption, int(12 * width)), fontsize=10, x=0.02, y=0.99, ha="left")
    return figure
