"""Pieces of HTML. Everything in a result is text from a stranger, and is escaped."""

import base64
import io
from collections.abc import Mapping, Sequence
from html import escape

import matplotlib
from matplotlib.figure import Figure

from dominosim._render.svg import table_svg
from dominosim._report.analysis import Lesson, hidden_tiles, mistakes
from dominosim._report.catalogue import charts
from dominosim._store.result import Result, tables_of

MOST_ROWS = 2000
_LONGEST_UNWRAPPED = 40


def findings(result: Result) -> list[str]:
    """A result's answer, notes, tables and figures."""
    return [
        tag("p", result.answer, "answer") if result.answer else "",
        *(tag("p", note, "note") for note in result.notes),
        *(html_table(table.shown, table.title) for table in tables_of(result).values()),
        *(_image(figure) for figure in charts(result).values()),
        *map(_lesson, mistakes(result)),
    ]


def tag(name: str, text: object, style: str = "") -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escape(str(text))}</{name}>"


def html_table(rows: Sequence[Mapping[str, str]], caption: str = "", style: str = "numbers") -> str:
    if not rows:
        return ""
    headings = dict.fromkeys(key for row in rows for key in row)
    lines = ["".join(tag("th", heading) for heading in headings)]
    lines += ["".join(_cell(row.get(key, "")) for key in headings) for row in rows[:MOST_ROWS]]
    content = "\n".join([caption and tag("caption", caption), *(f"<tr>{x}</tr>" for x in lines)])
    return f'<div class="wide"><table class="{style}">{content}</table></div>'


def _cell(text: str) -> str:
    return tag("td", text, "long" if len(text) > _LONGEST_UNWRAPPED else "")


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _image(figure: Figure) -> str:
    drawing = io.BytesIO()
    # Without a fixed salt and no date, the same result would never give the same page twice.
    with matplotlib.rc_context({"svg.hashsalt": "dominosim"}):
        figure.savefig(drawing, format="svg", metadata={"Date": None})
    source = data_address("image/svg+xml", drawing.getvalue())
    return f'<img alt="{escape(figure.get_suptitle())}" src="{source}">'


def _lesson(lesson: Lesson) -> str:
    caption = tag("figcaption", " ".join(lesson.caption))
    pictures = f"{table_svg(lesson.table)}\n{_image(hidden_tiles(lesson))}"
    return f'<figure>{caption}\n<div class="abreast">{pictures}</div></figure>'
