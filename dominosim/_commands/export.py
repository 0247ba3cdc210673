"""Bots as an npm package that needs no Python."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from dominosim._base.disk import refuse_if_protected, save_file
from dominosim._base.errors import InputError, StorageError
from dominosim._base.inputs import Count, Options, parse_agents, parse_path, parse_players
from dominosim._base.text import counted, printable
from dominosim._engine.rulebook import RulesName, resolve_rules, restore_rules
from dominosim._engine.rules import Rules
from dominosim._export.package import MANIFEST, package_files
from dominosim._export.weights import MOST_AGENTS
from dominosim._players.player import Player, resolve_agent
from dominosim._players.programs.program import is_program
from dominosim._runs.progress import Progress
from dominosim._store.result import Result, ResultTable, build_result
from dominosim._store.stored import load

FLAGS = {
    "rules": ("RULES", "A preset or a rules file; or the folder of a ladder or a tune."),
    "agents": ("[NAME=]AGENT...", "Built-in agents, each with an optional name; or such folders."),
    "out": ("--out DIR", "The folder of the package. An earlier export there is replaced."),
}
_NAMED = re.compile(r"([^:=]*)=(.*)", re.DOTALL)


def export(
    rules: RulesName,
    agents: Iterable[str] = (),
    *,
    out: str | os.PathLike[str],
    players: Count | None = None,
    options: Options = None,
    progress: bool = True,
) -> Result:
    """Write some built-in agents, under some rules, as an npm package with a WebAssembly module.

    An agent is a spec, or `NAME=spec`. The folder of a `ladder` or a `tune` stands for its bots,
    and as the first argument for its rules too. The result has `folder`, the names of the `agents`,
    and the size in `bytes`.
    """
    given, folder = [*map(_as_text, parse_agents(agents))], parse_path(out, "out")
    if _is_run(rules):
        if options or players is not None:
            raise InputError("A folder has its own rules, so leave out --rule and --players.")
        resolved, given = restore_rules(load(str(rules)).info["rules"]), [str(rules), *given]
    else:
        resolved = resolve_rules(rules, parse_players(players), options)
    named: dict[str, Player] = {}
    for name, spec in (pair for each in given for pair in _named(each, resolved)):
        player = _built_in(spec, resolved)
        if named.setdefault(name, player) != player:
            raise InputError(f"Two different agents are called {name}. Give each its own NAME=.")
    if not 1 <= len(named) <= MOST_AGENTS:
        raise InputError(f"Name from 1 to {MOST_AGENTS} agents to export, such as easy hard.")
    _check_folder(folder)
    notices = Progress(progress)
    files = package_files(
        re.sub(r"[^a-z0-9-]+", "-", folder.resolve().name.lower()).strip("-") or "bots",
        resolved,
        named,
        lambda: notices.say("Compiling these agents to WebAssembly. Later exports reuse that."),
    )
    for name in files:
        refuse_if_protected(folder / name)
    for name, data in files.items():
        save_file(folder / name, data, "package's file")
    rows = [{"name": name, "agent": player.label} for name, player in named.items()]
    size = sum(map(len, files.values()))
    return build_result(
        "export",
        "",
        resolved,
        None,
        folder,
        tables={"bots": ResultTable(rows, rows)},
        values={"agents": [*named], "bytes": size},
        answer=f"Exported {counted(len(named), 'agent')} in {size:,} bytes. Add the package to a"
        " project with `npm install` and this folder.",
    )


def _as_text(agent: object) -> str:
    if not isinstance(agent, str | os.PathLike):
        raise _has_code(getattr(agent, "__name__", repr(agent)))
    return str(agent).strip()


def _has_code(name: str) -> InputError:
    return InputError(
        f"{printable(name)} cannot be exported: it has code of your own, and only the built-in"
        " agents are compiled to WebAssembly. `dominosim engine` and `serve` can run it."
    )


def _is_run(given: object) -> bool:
    return isinstance(given, str | os.PathLike) and os.path.isfile(Path(given, "run.json"))


def _named(given: str, rules: Rules) -> list[tuple[str, str]]:
    if _is_run(given):
        return _bots_in(given, rules)
    if not (named := _NAMED.fullmatch(given)):
        return [(given, given)]
    name, spec = map(str.strip, named.groups())
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        raise InputError(f"A NAME holds only letters, digits, - and _; got '{printable(name)}'.")
    return [(name, spec)]


def _bots_in(folder: str, rules: Rules) -> list[tuple[str, str]]:
    run = load(folder)
    result, fitted = run.result, restore_rules(run.info["rules"])
    if result is None or result.command not in ("ladder", "tune"):
        raise InputError(f"'{folder}' holds no finished ladder or tune, so it names no bots.")
    if (fitted.players, fitted.options) != (rules.players, rules.options):
        raise InputError(f"The bots in '{folder}' were fitted to other rules: {fitted.describe()}.")
    for entry in run.info["entrants"]:
        if entry["name"] == "bot" and not _is_todays(entry, rules):
            raise InputError(f"'{folder}' was fitted to an earlier bot. Run its command again.")
    specs = [result.agent] if result.command == "tune" else [*result.levels.agent]
    if files := [spec for spec in specs if "network=" in spec]:
        raise InputError(f"No file is read because a folder names it. Export {files[0]} by name.")
    return [(spec, spec) for spec in specs]


def _is_todays(entry: dict[str, object], rules: Rules) -> bool:
    return entry.get("fingerprint") == resolve_agent("bot").fingerprint(rules)


def _built_in(spec: str, rules: Rules) -> Player:
    if is_program(spec) or re.search(r"\.py\s*(:|$)", spec, re.IGNORECASE):
        raise _has_code(spec)  # before any of it is run
    player = resolve_agent(spec)
    if player.definition.compiled_as(player.params, rules) is None or player.runs_users_code:
        raise _has_code(spec)
    return player


def _check_folder(folder: Path) -> None:
    taken = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    if taken and not (folder / MANIFEST).is_file():
        raise StorageError(
            f"'{folder}' holds something other than an export. Choose another --out."
        )
