"""The page's HTML."""

import shlex
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from typing import Any

from dominosim._base.text import as_typed, counted, listed
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import corrected_since, restore_rules
from dominosim._engine.rules import rule_flags
from dominosim._report.canvas import short_rules
from dominosim._report.markup import MOST_ROWS, data_address, findings, html_table, tag
from dominosim._report.spreadsheet import to_csv
from dominosim._store.result import Result, ResultTable, tables_of
from dominosim._store.stored import StoredRun

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_LONGEST_CELL = 400


def render(result: Result, run: StoredRun) -> str:
    """Return the page of a result, given the folder that holds it."""
    subject = short_rules(result.rules) if result.rules else result.heading
    title = f"dominosim {result.command}{subject and f': {subject}'}"
    body = [
        tag("h1", title),
        *findings(result),
        tag("h2", "Rules"),
        html_table(_rule_rows(result.rules), style="prose")
        if result.rules
        else html_table(_run_rows(result, run), style="prose"),
        tag("h2", "To reproduce"),
        tag("pre", _command_line(result.command_line, result.rules)),
        html_table(_agent_rows(result, run), style="prose"),
        tag("p", f"Made by dominosim {run.info['version']}.", "note"),
        tag("h2", "All the numbers"),
        *(_details(name, table) for name, table in tables_of(result).items()),
    ]
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        tag("title", title),
        f"<style>\n{files(__package__).joinpath('style.css').read_text('utf-8')}</style>",
    ]
    lines = ["<!DOCTYPE html>", '<html lang="en">', "<head>", *head, "</head>", "<body>", *body]
    return "\n".join(filter(None, [*lines, "</body>", "</html>\n"]))


def _command_line(line: str, rules: Mapping[str, Any] | None) -> str:
    """A line that was stored before its preset was corrected needs the old rule spelled out."""
    flags = rule_flags(corrected_since(rules)) if rules else ""
    return line if flags in line else f"{line} {flags}"


def _details(name: str, table: ResultTable) -> str:
    rows = [{key: _cell(value) for key, value in row.items()} for row in table.rows[:MOST_ROWS]]
    cut = f", of which the first {MOST_ROWS:,}" if len(table.rows) > MOST_ROWS else ""
    summary = tag("summary", f"{name} ({counted(len(table.rows), 'row')}{cut})")
    source = data_address("text/csv;charset=utf-8", to_csv(table.rows))
    bulky = sorted({key for row in rows for key, cell in row.items() if _is_bulky(cell)})
    more = escape(f", which also has {listed(bulky)}.") if bulky else ""
    link = f'<p><a download="{escape(name)}.csv" href="{source}">Save as CSV</a>{more}</p>'
    shown = [{key: cell for key, cell in row.items() if key not in bulky} for row in rows]
    return f"<details>{summary}\n{link}\n{html_table(shown)}</details>"


def _is_bulky(cell: str) -> bool:
    """Such as a whole position, as JSON or as a table of text."""
    return len(cell) > _LONGEST_CELL or "\n" in cell


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "-" if value is None else as_typed(value)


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
