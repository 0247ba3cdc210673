"""Which figures each command's result has."""

import io
import os
from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from dominosim._base.disk import save_file
from dominosim._base.inputs import parse_path
from dominosim._report.analysis import captioned, hidden_tiles, losses, mistakes, win_chance
from dominosim._report.canvas import require
from dominosim._report.costs import strength_and_cost
from dominosim._report.figures import (
    evidence,
    head_to_head,
    learning_curve,
    levels,
    ratings,
    tuning,
    turn_and_tile,
    turn_order,
    win_rates,
)
from dominosim._report.series import compares_agents
from dominosim._report.sweeps import sweep
from dominosim._store.result import Result

_FIGURES: dict[str, tuple[Callable[[Result], Figure], ...]] = {
    "run": (win_rates,),
    "tournament": (ratings, win_rates, head_to_head, strength_and_cost),
    "compare": (evidence,),
    "advantage": (turn_order,),
    "exploit": (win_rates,),
    "tune": (tuning,),
    "ladder": (levels,),
    "analyze": (losses, win_chance),
    "optimize": (win_rates,),
    "learn": (learning_curve,),
    "experiment": (sweep,),
}


def charts(result: Result) -> dict[str, Figure]:
    """Return the figures that are not boards, which a page draws as SVG."""
    drawings = _FIGURES.get(result.command, ())
    if result.command == "advantage" and "split" in result.tables:
        drawings += (turn_and_tile,)
    if result.command == "experiment" and compares_agents(result):
        drawings += (strength_and_cost,)
    return {draw.__name__: draw(result) for draw in drawings}


def figures(result: Result) -> dict[str, Figure]:
    """Return every figure of a result, by name."""
    if not isinstance(result, Result):
        require(result, *_FIGURES)
    drawn = charts(result)
    for number, lesson in enumerate(mistakes(result), 1):
        drawn[f"mistake_{number}"] = captioned(lesson)
        drawn[f"mistake_{number}_beliefs"] = hidden_tiles(lesson)
    return drawn


def save(result: Result, folder: str | os.PathLike[str]) -> list[Path]:
    """Write every figure of a result into `folder` as NAME.png, and return the paths."""
    target = parse_path(folder, "folder")
    drawn = {target / f"{name}.png": figure for name, figure in figures(result).items()}
    for path, figure in drawn.items():
        picture = io.BytesIO()
        figure.savefig(picture, dpi=150, format="png")
        save_file(path, picture.getvalue(), "plot")
    return list(drawn)
