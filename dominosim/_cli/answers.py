"""Printing an answer and saving its plots."""

from typing import Annotated

from typer import Option

from dominosim._cli.printing import say, show
from dominosim._result import Result

Plots = Annotated[
    str | None, Option("--plots", metavar="DIR", help="Save the plots in this folder, as PNG.")
]


def show_answer(result: Result, as_json: bool, plots: str | None) -> None:
    show(result, as_json)
    if plots is not None:
        from dominosim.plots import save

        say(f"Saved {', '.join(map(str, save(result, plots)))}")
