"""From an experiment file to the arguments of each of its runs."""

import inspect
import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from dominosim._base.errors import AgentError, InputError
from dominosim._base.inputs import match_name, read_text
from dominosim._base.toml import parse_toml
from dominosim._commands import COMMANDS
from dominosim._commands.plan import Plan, planner_of
from dominosim._runs.execution import Execution

MAX_RUNS = 10_000
_SWEPT = [name for name, command in COMMANDS.items() if command.plays]
AGENT_KEYS = ("agent", "agents", "a", "b", "against", "partner", "weakest", "strongest")
OPTION = "options."
PLACEHOLDER = re.compile(r"\{\s*(\w+)\s*\}")

_LIST_KEYS = {"agents": '["greedy", "random"]', "param": '["pips", "block"]'}
# Where and how fast a study is played is no part of it.
_NOT_IN_FILES = [field.name for field in fields(Execution)]


@dataclass(frozen=True)
class Study:
    """Values are keyed by a command's argument, by `options.NAME`, or by a placeholder's name."""

    path: Path
    title: str
    command: str
    planner: Callable[..., Plan]
    placeholders: frozenset[str]
    fixed: dict[str, Any]
    points: list[dict[str, Any]]
    """The swept values of each run."""


@contextmanager
def blaming(path: Path, where: str) -> Iterator[None]:
    """Name the file and the place in it in any error."""
    try:
        yield
    except (InputError, AgentError) as error:
        raise type(error)(f"In '{path}'{where and f', {where}'}: {error}") from error.__cause__


def read_study(path: Path) -> Study:
    text = read_text(path, "experiment file")
    with blaming(path, ""):
        document = parse_toml(text)
        command = _take(document, "command")
        if command is None:
            raise InputError(f"The key 'command' is missing. Give one of: {', '.join(_SWEPT)}.")
        command = match_name(command, _SWEPT, "value of the key 'command':")
        title, sweeps = _take(document, "title") or "", _take(document, "sweep") or {}
        if not isinstance(title, str):
            raise InputError(f"The key 'title' takes text, not {title!r}.")
        blocks = sweeps if isinstance(sweeps, list) else [sweeps]
        if not all(isinstance(block, dict) for block in blocks):
            raise InputError("The key 'sweep' must be a table: write [sweep] on a line of its own.")

        planner = planner_of(command)
        parameters = inspect.signature(planner).parameters
        known = [*dict.fromkeys([*parameters, "players"])]
        known = [name for name in known if name not in _NOT_IN_FILES]
        placeholders = frozenset(PLACEHOLDER.findall(repr([document, blocks])))
        fixed = _flatten(document, [*known, "command", "title", "sweep"], "")
        for key, value in fixed.items():
            _check_shape(key, value, "")
        keys = [*known, *sorted(placeholders - {*known})]
        points = _points([_flatten(block, keys, "sweep.") for block in blocks])
        for name, parameter in parameters.items():
            given = name in fixed or all(name in point for point in points)
            if parameter.default is parameter.empty and not given:
                raise InputError(f"The key '{name}' is missing; {command} needs it.")
    return Study(path, title.strip(), command, planner, placeholders - {*known}, fixed, points)


def _take(document: dict[str, Any], name: str) -> Any:
    keys = [key for key in document if key.strip().casefold() == name]
    if len(keys) > 1:
        raise InputError(f"The key '{name}' is given twice.")
    return document.pop(keys[0]) if keys else None


def _flatten(table: Mapping[str, Any], known: list[str], prefix: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for typed, value in table.items():
        if typed in _NOT_IN_FILES:
            raise InputError(f"The key '{prefix}{typed}' belongs on the command line. Remove it.")
        # A quoted "options.target" is one key to TOML, and means the same here.
        head, dot, option = typed.partition(".")
        try:
            key = match_name(head, known, f"key in [{prefix[:-1]}]:" if prefix else "key")
        except InputError as error:
            how = f' Sweep a rule as options.{head}, and a parameter as "AGENT:{head}={{{head}}}".'
            raise InputError(f"{error}{how if prefix else ''}") from None
        if key != "options":
            entries = {key + dot + option: value}
        elif isinstance(options := {option: value} if dot else value, dict):
            entries = {OPTION + name.strip().casefold(): item for name, item in options.items()}
        else:
            raise InputError(
                f"The key '{prefix}options' takes a table, as in options.target = 100."
            )
        if dot and key != "options":
            raise InputError(f"Unknown key '{prefix}{typed}'.")
        if twice := entries.keys() & flat.keys():
            raise InputError(f"The key '{prefix}{twice.pop()}' is given twice.")
        flat |= entries
    return flat


def _check_shape(key: str, value: Any, prefix: str) -> None:
    if key in _LIST_KEYS:
        if not (isinstance(value, list) and all(isinstance(name, str) for name in value)):
            raise InputError(
                f"The key '{prefix}{key}' takes a list such as {_LIST_KEYS[key]}, not {value!r}."
            )
    elif isinstance(value, dict) and key in AGENT_KEYS:
        name = next(iter(value), "KEY")
        raise InputError(
            f"The key '{prefix}{key}.{name}' is unknown. To sweep a parameter, write "
            f'"AGENT:{name}={{{name}}}" as the agent, and {name} = [...] under [sweep].'
        )
    elif not isinstance(value, str | int | float):
        cure = " To try several, move it under [sweep]." if not prefix else ""
        raise InputError(f"The key '{prefix}{key}' takes one number or text, not {value}.{cure}")


def _points(blocks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return every combination of values within each block, one block after another."""
    grids = [{key: _values(key, value) for key, value in block.items()} for block in blocks]
    count = sum(math.prod(map(len, grid.values())) for grid in grids)
    if count > MAX_RUNS:
        raise InputError(f"The key 'sweep' asks for {count:,} runs; the limit is {MAX_RUNS:,}.")
    return [
        dict(zip(grid, values, strict=True))
        for grid in grids
        for values in itertools.product(*grid.values())
    ]


def _values(key: str, given: Any) -> list[Any]:
    if given == []:
        raise InputError(f"The key 'sweep.{key}' has no values. Give some, or remove it.")
    several = isinstance(given, list) and (key not in _LIST_KEYS or isinstance(given[0], list))
    values: list[Any] = given if several else [given]
    for value in values:
        _check_shape(key, value, "sweep.")
    return values
