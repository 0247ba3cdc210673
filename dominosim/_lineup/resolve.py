"""Reading an agent spec: `name` or `file.py:name`, then optionally `:key=value,key=value`."""

import re
import warnings

from dominosim._errors import AgentError, InputError
from dominosim._lineup.definition import AgentDefinition
from dominosim._lineup.player import Player
from dominosim._lineup.sources import InFile, InMemory, Installed, entry_points_by_name
from dominosim._names import match_name

_FILE_SPEC = re.compile(r"(.+?\.py)\s*(?::([^:=]*)(?::(.*))?)?", re.IGNORECASE | re.DOTALL)
_BETWEEN_SETTINGS = re.compile(r",(?!\d)")  # a comma before a digit is inside a number


def resolve_agent(agent: object) -> Player:
    if isinstance(agent, Player):
        return agent
    if callable(agent):
        return Player(InMemory(agent), {})
    if not isinstance(agent, str):
        raise InputError(f"An agent is a name, 'file.py:name' or a function; got {agent!r}.")
    spec = agent.strip()
    if in_file := _FILE_SPEC.fullmatch(spec):
        path, attribute, settings = in_file.groups("")
        if not attribute.strip():
            raise InputError(f"Name the function in the file too, as in {path}:my_agent.")
        return Player(InFile.read(path, attribute.strip()), _parse_settings(settings, spec))
    name, _, settings = spec.partition(":")
    source = Installed(match_name(name.strip(), entry_points_by_name(), "agent"))
    return Player(source, _parse_settings(settings, spec))


def _parse_settings(text: str, spec: str) -> dict[str, str]:
    settings: dict[str, str] = {}
    for item in filter(str.strip, _BETWEEN_SETTINGS.split(text)):
        key, equals, value = map(str.strip, item.partition("="))
        if not equals:
            raise InputError(f"In the agent '{spec}', write '{key}' as key=value.")
        if settings.setdefault(key, value) != value:
            raise InputError(f"In the agent '{spec}', {key} is given twice.")
    return settings


def installed_agents() -> dict[str, AgentDefinition]:
    """Every agent with an entry point. One that fails to load is left out, with a warning."""
    found = {}
    for name in entry_points_by_name():
        try:
            found[name] = Installed(name).definition
        except AgentError as error:
            warnings.warn(str(error), stacklevel=2)
    return found
