"""One self-contained web page that steps through positions. It counts rounds from 1."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from dominosim._engine.rules import Rules
from dominosim._render import look
from dominosim._render.arrange import SLIDE
from dominosim._render.explain import wording_for
from dominosim._render.scene import drawing_for
from dominosim._render.snapshot import Snapshot
from dominosim._render.svg import cloth_svg, hands_svg
from dominosim._render.text import facts


class Slide(NamedTuple):
    table: Snapshot
    step: int  # of the moves table
    caption: str
    closing: Sequence[str]  # sentences for the end of a round, or a mistake


def slide_show(title: str, rules: Rules, slides: Iterable[Slide]) -> str:
    # A position shares most lines of its picture with the last, so each line is stored once.
    lines: dict[str, int] = {}

    def stored(svg: str) -> list[int]:
        return [lines.setdefault(line, len(lines)) for line in svg.split("\n")]

    steps = [
        {
            "round": table.round,
            "step": step,
            "caption": caption,
            "facts": facts(table),
            "closing": closing,
            "mistake": table.correction is not None,
            "cloth": stored(cloth_svg(table, SLIDE, look.latest_tiles(table))),
            "hands": stored(hands_svg(table)),
        }
        for table, step, caption, closing in slides
    ]
    data = json.dumps({"lines": [*lines], "steps": steps}, separators=(",", ":"))
    paragraphs = [*wording_for(rules).rule_words(rules), rules.describe()]
    folder = files(__package__)
    return Template(folder.joinpath("slides.html").read_text("utf-8")).substitute(
        title=escape(title),
        rules="".join(f"<p>{escape(words)}</p>" for words in paragraphs),
        key=escape(drawing_for(rules).KEY),
        cloth=look.CLOTH,
        data=data.replace("<", "\\u003c"),  # or a name could end the script element
        script=folder.joinpath("slides.js").read_text("utf-8"),
    )
