"""Checking each run of a study, without playing any of it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_count, read_number
from dominosim._base.text import as_typed
from dominosim._commands.experiment.file import AGENT_KEYS, OPTION, PLACEHOLDER, Study, blaming
from dominosim._commands.plan import Plan
from dominosim._engine.rulebook import is_rules_file, open_rules, parse_options
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._players.player import resolve_agent
from dominosim._players.programs.program import is_program
from dominosim._runs.spec import RunSpec

_AGENT_FILE = re.compile(r".+?\.py\s*(:|$)", re.IGNORECASE)
_NETWORK_FILE = re.compile(r"(?<=\bnetwork=)(?=[^/~,\s])")  # just before a relative path


@dataclass(frozen=True)
class SweptRun:
    plan: Plan
    name: str  # of its folder
    point: dict[str, Any]
    """The value of each key that is swept anywhere in the study, in its clean form."""

    @property
    def spec(self) -> RunSpec:
        return self.plan.spec


def describe(point: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{key}={as_typed(value)}" for key, value in point.items() if value is not None
    )


def check_runs(study: Study, overrides: Mapping[str, Any]) -> list[SweptRun]:
    swept = [*dict.fromkeys(key for point in study.points for key in point)]
    runs = []
    for point in study.points:
        values = {**study.fixed, **point, **overrides}
        arguments = _arguments(study, values, point)
        with blaming(study.path, f"the run with {describe(point)}" if point else ""):
            plan = study.planner(**arguments)
        runs.append(
            SweptRun(
                plan,
                plan.spec.lineup_name(),
                {k: _clean(k, values, arguments, plan.spec) for k in swept},
            )
        )
    return runs


def _arguments(study: Study, values: dict[str, Any], point: Mapping[str, Any]) -> dict[str, Any]:
    """Return a run's keyword arguments, having checked each key that can be checked alone."""

    def at(key: str) -> Any:
        return blaming(study.path, f"key '{'sweep.' * (key in point)}{key}'")

    with at("rules"):
        rules = values["rules"]
        if is_rules_file(rules):
            rules = study.path.parent / os.path.expanduser(rules)
        preset = open_rules(rules).preset
    arguments: dict[str, Any] = {"options": {}}
    for key, value in values.items():
        with at(key):
            if key.startswith(OPTION):
                arguments["options"] |= parse_options(preset, {key.removeprefix(OPTION): value})
            elif key == "rules":
                arguments[key] = rules
            elif key == "agents":
                arguments[key] = [_agent(study, spec, values) for spec in value]
            elif key in AGENT_KEYS:
                arguments[key] = _agent(study, value, values)
            elif key == "start" and value != "neural":
                arguments[key] = study.path.parent / os.path.expanduser(str(value))
            elif key not in study.placeholders:
                arguments[key] = value
    if study.command == "run" and "players" in arguments:
        with at("players"):
            agents = arguments["agents"]
            players = parse_count(arguments.pop("players"), "players", len(agents), MAX_PLAYERS)
            agents += agents[-1:] * (players - len(agents))
    return arguments


def _agent(study: Study, spec: object, values: Mapping[str, Any]) -> Any:
    def fill(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in values:
            raise InputError(f"{placeholder[0]} has no value. Give {placeholder[1]} under [sweep].")
        return as_typed(values[placeholder[1]])

    text = PLACEHOLDER.sub(fill, str(spec)).strip()
    if _AGENT_FILE.match(text) and not text.startswith("~") and not is_program(text):
        text = os.path.join(os.path.dirname(study.path), text)
    beside = _NETWORK_FILE.sub(lambda _: os.path.join(os.path.dirname(study.path), ""), text)
    return resolve_agent(beside)


def _clean(key: str, values: Mapping[str, Any], arguments: Mapping[str, Any], spec: RunSpec) -> Any:
    """Return a value as the command understood it, so that its spelling leaves no trace."""
    if key.startswith(OPTION):
        return spec.rules.options.get(key.removeprefix(OPTION))
    if key in AGENT_KEYS and key in arguments:
        # An agent with a placeholder stays as written: that is what its runs have in common.
        texts, players = (e[key] if key == "agents" else [e[key]] for e in (values, arguments))
        written = zip(chain(texts, repeat(texts[-1])), players, strict=False)
        return " ".join(t.strip() if PLACEHOLDER.search(t) else p.label for t, p in written)
    understood = {**spec.settings, **spec.limits, "seed": spec.seed, "log": spec.log}
    in_file = is_rules_file(values["rules"]) and (spec.rules.name or Path(values["rules"]).stem)
    understood |= {"rules": in_file or spec.rules.preset, "players": spec.rules.players}
    value = understood.get(key, values.get(key))
    if isinstance(value, list | tuple):
        return " ".join(value)
    if not isinstance(value, str):
        return value
    if (number := read_number(value)) is None or abs(number.adjusted()) > 18:
        return value.strip()
    return int(number) if number == number.to_integral_value() else float(number)
