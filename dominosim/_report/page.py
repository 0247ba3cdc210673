"""The page's HTML. Everything in a result is text from a stranger, and is escaped."""

import base64
import io
import shlex
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from dominosim._base.text import as_typed, counted
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import corrected_since, restore_rules
from dominosim._engine.rules import rule_flags
from dominosim._game.table import snapshot
from dominosim._game.view import View
from dominosim._render.svg import table_svg
from dominosim._report.analysis import mistakes
from dominosim._report.canvas import short_rules
from dominosim._report.catalogue import charts
from dominosim._report.spreadsheet import to_csv
from dominosim._store.result import Result, ResultTable, tables_of
from dominosim._store.stored import StoredRun

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_MOST_ROWS = 2000


def render(result: Result, run: StoredRun) -> str:
    """Return the page of a result, given the folder that holds it."""
    subject = short_rules(result.rules) if result.rules else result.heading
    title = f"dominosim {result.command}{subject and f': {subject}'}"
    body = [
        _tag("h1", title),
        _tag("p", result.answer, "answer") if result.answer else "",
        *(_tag("p", note, "note") for note in result.notes),
        *(_table(table.shown, table.title) for table in tables_of(result).values()),
        *(_image(figure) for figure in charts(result).values()),
        *(_board(view, caption) for view, caption in mistakes(result)),
        _tag("h2", "Rules"),
        _table(_rule_rows(result.rules), style="prose")
        if result.rules
        else _table(_run_rows(result, run), style="prose"),
        _tag("h2", "To reproduce"),
        _tag("pre", _command_line(result.command_line, result.rules)),
        _table(_agent_rows(result, run), style="prose"),
        _tag("p", f"Made by dominosim {run.info['version']}.", "note"),
        _tag("h2", "All the numbers"),
        *(_details(name, table) for name, table in tables_of(result).items()),
    ]
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        _tag("title", title),
        f"<style>\n{files(__package__).joinpath('style.css').read_text('utf-8')}</style>",
    ]
    lines = ["<!DOCTYPE html>", '<html lang="en">', "<head>", *head, "</head>", "<body>", *body]
    return "\n".join(filter(None, [*lines, "</body>", "</html>\n"]))


def _command_line(line: str, rules: Mapping[str, Any] | None) -> str:
    """A line that was stored before its preset was corrected needs the old rule spelled out."""
    flags = rule_flags(corrected_since(rules)) if rules else ""
    return line if flags in line else f"{line} {flags}"


def _tag(name: str, text: object, style: str = "") -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escape(str(text))}</{name}>"


def _table(rows: Sequence[Mapping[str, str]], caption: str = "", style: str = "numbers") -> str:
    if not rows:
        return ""
    headings = dict.fromkeys(key for row in rows for key in row)
    lines = ["".join(_tag("th", heading) for heading in headings)]
    lines += [
        "".join(_tag("td", row.get(key, "")) for key in headings) for row in rows[:_MOST_ROWS]
    ]
    content = "\n".join([caption and _tag("caption", caption), *(f"<tr>{x}</tr>" for x in lines)])
    return f'<div class="wide"><table class="{style}">{content}</table></div>'


def _details(name: str, table: ResultTable) -> str:
    rows = [{key: _cell(value) for key, value in row.items()} for row in table.rows[:_MOST_ROWS]]
    cut = f", of which the first {_MOST_ROWS:,}" if len(table.rows) > _MOST_ROWS else ""
    summary = _tag("summary", f"{name} ({counted(len(table.rows), 'row')}{cut})")
    source = _data_address("text/csv;charset=utf-8", to_csv(table.rows))
    link = f'<p><a download="{escape(name)}.csv" href="{source}">Save as CSV</a></p>'
    return f"<details>{summary}\n{link}\n{_table(rows)}</details>"


def _data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "-" if value is None else as_typed(value)


def _image(figure: Figure) -> str:
    drawing = io.BytesIO()
    # Without a fixed salt and no date, the same result would never give the same page twice.
    with matplotlib.rc_context({"svg.hashsalt": "dominosim"}):
        figure.savefig(drawing, format="svg", metadata={"Date": None})
    source = _data_address("image/svg+xml", drawing.getvalue())
    return f'<img alt="{escape(figure.get_suptitle())}" src="{source}">'


def _board(view: View, caption: str) -> str:
    return f"<figure>{_tag('figcaption', caption)}\n{table_svg(snapshot(view))}</figure>"


def _rule_rows(rules: Mapping[str, Any]) -> list[dict[str, str]]:
    known = PRESETS[rules["preset"]].known_options()
    return [
        {"option": key, "value": _cell(value), "meaning": known[key].summary}
        for key, value in rules["options"].items()
    ]


def _run_rows(result: Result, run: StoredRun) -> list[dict[str, str]]:
    """Return the rules and the command of each run of an experiment."""
    infos = (run.lineups[name].info for name in result.table["run"].unique())
    return [
        {
            "rules": restore_rules(info["rules"]).describe(),
            "command": _command_line(info["command_line"], info["rules"]),
        }
        for info in infos
    ]


def _agent_rows(result: Result, run: StoredRun) -> list[dict[str, str]]:
    """The agents that played, if the result names them. A search tries others on its way."""
    cells = result.table.filter(["agent", "opponent"]).to_numpy().ravel()
    named = {*cells, *shlex.split(result.command_line)}
    seated = (each.info for each in (run, *run.lineups.values()) if each.info["games_per_deal"])
    agents = {a["label"]: a["params"] for info in seated for a in info["agents"]}
    return [
        {
            "agent": label,
            "parameters": ", ".join(f"{key}={_cell(value)}" for key, value in params.items())
            or "none",
        }
        for label, params in agents.items()
        if label in named
    ]
