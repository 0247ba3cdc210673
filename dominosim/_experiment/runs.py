"""Checking each run of a study, without playing any of it."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dominosim._errors import InputError
from dominosim._experiment.file import AGENT_KEYS, OPTION, PLACEHOLDER, Study, blaming
from dominosim._inputs import parse_count, read_number
from dominosim._lineup import resolve_agent
from dominosim._names import match_name
from dominosim._rules import OPTIONS, PRESETS
from dominosim._rules.options import PLAYERS
from dominosim._runner import Job
from dominosim._runner.session import DRY_RUN, Checked
from dominosim._text import as_typed

_AGENT_FILE = re.compile(r".+?\.py\s*(:|$)", re.IGNORECASE)
_MOST_PLAYERS = max(map(max, PLAYERS.values()))


@dataclass(frozen=True)
class Run:
    arguments: dict[str, Any]
    job: Job
    point: dict[str, Any]
    """The value of each key that is swept anywhere in the study, in its clean form."""


def describe(point: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{key}={as_typed(value)}" for key, value in point.items() if value is not None
    )


def check_runs(study: Study, overrides: Mapping[str, Any]) -> list[Run]:
    swept = [*dict.fromkeys(key for point in study.points for key in point)]
    runs = []
    for point in study.points:
        values = {**study.fixed, **point, **overrides}
        arguments = _arguments(study, values, point)
        with blaming(study.path, f"the run with {describe(point)}" if point else ""):
            job = _dry_run(study, arguments)
        runs.append(Run(arguments, job, {k: _clean(k, values, arguments, job) for k in swept}))
    return runs


def _arguments(study: Study, values: dict[str, Any], point: Mapping[str, Any]) -> dict[str, Any]:
    """Return a run's keyword arguments, having checked each key that can be checked alone."""

    def at(key: str) -> Any:
        return blaming(study.path, f"key '{'sweep.' * (key in point)}{key}'")

    with at("rules"):
        preset = match_name(values["rules"], PRESETS, "preset")
    known = OPTIONS[PRESETS[preset].family]
    arguments: dict[str, Any] = {"options": {}}
    for key, value in values.items():
        with at(key):
            if key.startswith(OPTION):
                name = match_name(key.removeprefix(OPTION), known, f"{preset} rule")
                arguments["options"][name] = known[name].parse(name, value)
            elif key == "agents":
                arguments[key] = [_agent(study, spec, values) for spec in value]
            elif key in AGENT_KEYS:
                arguments[key] = _agent(study, value, values)
            elif key not in study.placeholders:
                arguments[key] = value
    if study.command == "run" and "players" in arguments:
        with at("players"):
            agents = arguments["agents"]
            players = parse_count(arguments.pop("players"), "players", len(agents), _MOST_PLAYERS)
            agents += agents[-1:] * (players - len(agents))
    return arguments


def _agent(study: Study, spec: object, values: Mapping[str, Any]) -> Any:
    def fill(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in values:
            raise InputError(f"{placeholder[0]} has no value. Give {placeholder[1]} under [sweep].")
        return as_typed(values[placeholder[1]])

    text = PLACEHOLDER.sub(fill, str(spec)).strip()
    if _AGENT_FILE.match(text) and not text.startswith("~"):
        text = os.path.join(os.path.dirname(study.path), text)
    return resolve_agent(text)


def _dry_run(study: Study, arguments: Mapping[str, Any]) -> Job:
    token = DRY_RUN.set(True)
    try:
        study.function(**arguments)
    except Checked as checked:
        return checked.job
    finally:
        DRY_RUN.reset(token)
    raise AssertionError(f"{study.command} opened no session")


def _clean(key: str, values: Mapping[str, Any], arguments: Mapping[str, Any], job: Job) -> Any:
    """Return a value as the command understood it, so that its spelling leaves no trace."""
    if key.startswith(OPTION):
        return job.rules.options.get(key.removeprefix(OPTION))
    if key == "agents":
        return " ".join(player.label for player in arguments[key])
    if key in AGENT_KEYS:
        return arguments[key].label if key in arguments else None
    understood = {**job.settings, **job.limits, "seed": job.seed, "log": job.log}
    understood |= {"rules": job.rules.preset, "players": job.rules.players}
    value = understood.get(key, values.get(key))
    if isinstance(value, list | tuple):
        return " ".join(value)
    if not isinstance(value, str):
        return value
    if (number := read_number(value)) is None or abs(number.adjusted()) > 18:
        return value.strip()
    return int(number) if number == number.to_integral_value() else float(number)
