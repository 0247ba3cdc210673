"""The figures of an `analyze`."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dominosim._base.pieces import Move
from dominosim._base.text import printable
from dominosim._game.game import View
from dominosim._game.legality import in_words
from dominosim._game.table import snapshot
from dominosim._render.mistake import Mistake
from dominosim._render.picture import draw_table
from dominosim._render.snapshot import BothMoves, Snapshot, short_name
from dominosim._report.beliefs import beliefs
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
from dominosim._review.mistakes import distinct_names
from dominosim._store.result import Result, tables_of

_MOST_PLAYERS = 30
_MOST_POSITIONS = 8
_LINE_INCHES = 0.15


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


class Lesson(NamedTuple):
    """A mistake as a report shows it."""

    view: View
    table: Snapshot  # with both moves marked
    caption: tuple[str, str]  # what was played, and what to learn
    hands: dict[int, list[str]]  # of the other seats, where they are known


def mistakes(result: Result) -> list[Lesson]:
    """The worst decisions: every player's worst comes before anybody's next."""
    rows = tables_of(result)["mistakes"].rows if result.command == "analyze" else []
    names = pd.Series([row["name"] for row in rows], dtype=object)
    chosen = names.groupby(names).cumcount().sort_values(kind="stable").index[:_MOST_POSITIONS]
    return [_lesson(rows[n], result.games > 1) for n in sorted(chosen)]


def _lesson(row: Mapping[str, Any], of_several: bool) -> Lesson:
    """A result of release 0.2.0 has no `seats` and no `hands`."""
    view = View.from_dict(json.loads(row["view"]))
    names = distinct_names(json.loads(row.get("seats", "[]")) or [""] * view.players)
    hands = {int(seat): hand for seat, hand in json.loads(row.get("hands", "{}")).items()}
    hands.pop(view.seat, None)
    moves = BothMoves(Move.parse(row["move"]), Move.parse(row["better"]))
    played, better = (in_words(view, move, names) for move in moves)
    game = f"In game {short_name(str(row['game_id']))}, " * of_several
    mistake = Mistake(moves, row["loss"], played, better, row["reason"])
    caption = f"{game}{short_name(row['name'])} played {played}.", mistake.lesson()
    table = replace(snapshot(view), names=names, by_name=True, correction=moves)
    return Lesson(view, table, caption, hands)


def captioned(lesson: Lesson) -> Figure:
    figure = draw_table(lesson.table)
    width, height = figure.get_size_inches()
    caption = "\n".join(literal(part, int(12 * width)) for part in lesson.caption)
    taller = height + _LINE_INCHES * len(caption.splitlines())
    figure.set_size_inches(width, taller)
    figure.axes[0].set_position((0, 0, 1, height / taller))
    figure.suptitle(caption, fontsize=10, x=0.02, y=0.99, ha="left")
    return figure


def hidden_tiles(lesson: Lesson) -> Figure:
    """What the mover could have told of the other hands, and the truth where it is known."""
    names = dict(enumerate(lesson.table.names))
    title = f"Where the unseen tiles were, as {names[lesson.view.seat]} could tell"
    return beliefs(lesson.view.beliefs(), hands=lesson.hands, names=names, title=title)
