"""One self-contained web page that steps through positions."""

import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from dominosim._render.snapshot import Snapshot
from dominosim._render.svg import table_svg


class Slide(NamedTuple):
    table: Snapshot
    caption: str
    closing: str  # plain text for the end of a round


def slide_show(title: str, subtitle: str, slides: Iterable[Slide]) -> str:
    # A position shares most lines of its picture with the last, so each line is stored once.
    lines: dict[str, int] = {}
    steps = [
        {
            "round": table.round,
            "caption": caption,
            "closing": closing,
            "picture": [lines.setdefault(row, len(lines)) for row in table_svg(table).split("\n")],
        }
        for table, caption, closing in slides
    ]
    data = json.dumps({"lines": [*lines], "steps": steps}, separators=(",", ":"))
    folder = files(__package__)
    return Template(folder.joinpath("slides.html").read_text("utf-8")).substitute(
        title=escape(title),
        subtitle=escape(subtitle),
        data=data.replace("<", "\\u003c"),  # or a name could end the script element
        script=folder.joinpath("slides.js").read_text("utf-8"),
    )
