"""Which figures each command's result has."""

import os
from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from dominosim._inputs import parse_path
from dominosim._plots import skill, strength, sweeps, turns
from dominosim._plots.canvas import require
from dominosim._result import Result
from dominosim._storage.files import writing

_FIGURES: dict[str, tuple[Callable[[Result], Figure], ...]] = {
    "run": (strength.win_rates,),
    "tournament": (
        strength.ratings,
        strength.win_rates,
        strength.head_to_head,
        strength.strength_and_cost,
    ),
    "compare": (strength.evidence,),
    "advantage": (turns.turn_order,),
    "tune": (skill.tuning,),
    "optimize": (strength.win_rates,),
    "experiment": (sweeps.sweep,),
}


def figures(result: Result) -> dict[str, Figure]:
    """Return every figure of a result, by name."""
    require(result, *_FIGURES)
    drawings = _FIGURES[result.command]
    if result.command == "advantage" and result.tiles_choose_first:
        drawings += (turns.turn_and_tile,)
    return {draw.__name__: draw(result) for draw in drawings}


def save(result: Result, folder: str | os.PathLike[str]) -> list[Path]:
    """Write every figure of a result into `folder` as NAME.png, and return the paths."""
    target = parse_path(folder, "folder")
    drawn = {target / f"{name}.png": figure for name, figure in figures(result).items()}
    with writing(target):
        target.mkdir(parents=True, exist_ok=True)
        for path, figure in drawn.items():
            figure.savefig(path, dpi=150)
    return list(drawn)
