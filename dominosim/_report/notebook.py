"""How a result and a stored run show in a notebook, in its own styles and with no script."""

from collections.abc import Iterable

from dominosim._base.errors import DominosimError
from dominosim._engine.rulebook import restore_rules
from dominosim._report.markup import findings, html_table, tag
from dominosim._store.result import Result
from dominosim._store.stored import StoredRun

_TABLES = {
    ".games": ("game and seat", "games"),
    ".rounds": ("round and seat", "rounds"),
    ".moves": ("event", "moves"),
    ".hands()": ("hand as it was dealt", "games"),
    ".positions()": ("play", "moves"),
    ".choices()": ("legal move of each decision", "moves"),
    ".examples()": ("play, encoded for learning", "moves"),
}


def result_html(result: Result) -> str:
    where = f"Saved in {result.folder}" if result.folder else ""
    return _cell([tag("small", result.heading), *findings(result), tag("small", where)])


def run_html(run: StoredRun) -> str:
    info, parts = run.info, [tag("b", _summary(run))]
    try:
        parts.append(tag("p", restore_rules(info["rules"]).describe()) if info["rules"] else "")
    except DominosimError as error:  # such as a later release's option; the tables still open
        parts.append(tag("p", error))
    if info["games_per_deal"]:
        seated = ", ".join(agent["label"] for agent in info["agents"])
        parts += [tag("p", f"Agents: {seated}. Seed {info['seed']}."), _contents(run)]
    lineups = [{".lineups": name, "holds": _summary(each)} for name, each in run.lineups.items()]
    return _cell([*parts, html_table(lineups), tag("p", run.result.answer) if run.result else ""])


def _summary(run: StoredRun) -> str:
    return repr(run)[1:-1]


def _contents(run: StoredRun) -> str:
    rows = [
        {
            "table": name,
            "has a row for each": row,
            "here": "yes" if (run.folder / log).is_dir() else f"needs --log {log}",
        }
        for name, (row, log) in _TABLES.items()
    ]
    if run.info["log"] == "games":
        rows[[*_TABLES].index(".hands()")]["here"] = "first rounds"
    return html_table(rows)


def _cell(parts: Iterable[str]) -> str:
    """Without these classes, Jupyter would typeset a name's dollar signs as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
