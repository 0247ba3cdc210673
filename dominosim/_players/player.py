"""An agent with a value for every parameter, and the spec that names one.

A spec is `name` or `file.py:name`, then optionally `:key=value,key=value`; or it is
`exec:COMMAND`.
"""

import copy
import os
import re
import warnings
from collections.abc import Mapping
from typing import Any

from dominosim._base.digests import digest
from dominosim._base.errors import AgentError, InputError
from dominosim._base.inputs import match_name
from dominosim._base.text import as_typed
from dominosim._base.version import built_in_fingerprint
from dominosim._engine.records import Entrant
from dominosim._engine.rules import Rules
from dominosim._players.definition import AgentDefinition, Seating, Setting
from dominosim._players.networks.files import NetworkFile, holding, shipped_for
from dominosim._players.programs.program import Program, files_named, is_program
from dominosim._players.provenance import CodeFile
from dominosim._players.sources import InFile, InMemory, Installed, Source, entry_points_by_name
from dominosim._players.user_function import UserFunction


class Player:
    """Two players are equal if their code, data and parameters are, whatever their names."""

    def __init__(self, source: Source | Program, changes: Mapping[str, object]) -> None:
        self._source = source
        self.name, self.origin = source.name, source.origin
        declared, given = source.definition.parameters, {}
        if changes and not declared:
            raise InputError(f"{self.name} takes no parameters; got {', '.join(changes)}.")
        for typed, value in changes.items():
            key = match_name(typed, declared, f"{self.name} parameter")
            given[key] = declared[key].parse(f"{self.name}'s {key}", value)
        self.params = source.definition.defaults(given) | given

    @property
    def inputs(self) -> str:
        """A digest of the data that it plays by, here: on a worker, what the agent reads there."""
        files = (v for v in self.params.values() if isinstance(v, NetworkFile | UserFunction))
        inner = base.inputs if (base := self.definition.base) else ""
        return self._source.inputs + "".join(each.digest for each in files) + inner

    @property
    def runs_users_code(self) -> bool:
        functions = (isinstance(each, UserFunction) for each in self.params.values())
        return not self.definition.built_in or any(functions)

    @property
    def definition(self) -> AgentDefinition:
        return self._source.definition

    def fingerprint(self, rules: Rules) -> str:
        """What fixes its play, apart from its parameters: a declared version, or else its code."""
        if self.definition.built_in:
            return built_in_fingerprint(self.name, self.definition.version(self.params, rules))
        if base := self.definition.base:
            return digest([self._source.fingerprint, base.label, base.fingerprint(rules)])
        return self._source.fingerprint

    def network(self, rules: Rules) -> str:
        """What results call the network that it judges by, if any: by content, not by path."""
        if base := self.definition.base:
            return str(base.network(rules))
        given = self.definition.network(self.params)
        if isinstance(given, NetworkFile):
            return f"learned-{given.digest[:8]}"
        return "" if given is None else f"{shipped_for(rules)}-{shipped_for(rules).digest[:8]}"

    @property
    def changes(self) -> dict[str, Setting]:
        usual = self.definition.defaults(self.params)
        return {key: value for key, value in self.params.items() if value != usual[key]}

    @property
    def label(self) -> str:
        settings = [f"{key}={as_typed(value)}" for key, value in self.changes.items()]
        return f"{self.name}:{','.join(settings)}" if settings else self.name

    def with_params(self, /, **changes: object) -> "Player":
        return Player(self._source, self.changes | changes).named(self.name)

    def named(self, name: str) -> "Player":
        renamed = copy.copy(self)
        renamed.name = name
        return renamed

    def as_known_to(self, entry: Mapping[str, Any]) -> "Player":
        """If a stored run's agent had the same networks, call them by the paths that it did.

        Release 0.2.0 gave an object a second, weaker fingerprint, which its folders go by.
        """
        known, stored = copy.copy(self), entry.get("params")
        if entry.get("inputs") == self.inputs and isinstance(stored, dict):
            known.params = {
                key: holding(str(stored.get(key)), value.data)
                if isinstance(value, NetworkFile)
                else value
                for key, value in self.params.items()
            }
            if isinstance(self._source, InMemory) and not self.definition.base:
                source = known._source = copy.copy(self._source)  # noqa: SLF001
                source.fingerprint = str(entry.get("fingerprint"))
        return known

    def is_at(self, name: str) -> bool:
        """Whether `name`, with whatever path, leads to this agent's file."""
        path = os.path.expanduser(name.rpartition(":")[0])
        return isinstance(self._source, InFile) and (
            os.path.realpath(path) == os.path.realpath(self._source.code.file)
        )

    def to_dict(self, rules: Rules) -> dict[str, Any]:
        """Its entry in run.json."""
        entry: dict[str, Any] = {
            "name": self.name,
            "origin": self.origin,
            "params": dict(self.params),
        }
        entry |= {"fingerprint": self.fingerprint(rules), "label": self.label}
        if self.definition.built_in:
            entry["version"] = self.definition.version(self.params, rules)
        data = {"inputs": self.inputs, "network": self.network(rules)}
        return entry | {key: value for key, value in data.items() if value}

    def seat(self, entrant: Entrant, seating: Seating) -> "Seated":
        """Compile the agent if need be, and fill `entrant`. Keep the result while it plays."""
        return Seated(self, self.definition.seat(entrant, self.params, seating))

    def _identity(self) -> tuple[object, ...]:
        # A fingerprint cannot see all of an object's state, so only the same object is alike.
        source = self._source
        code = id(source.agent) if isinstance(source, InMemory) else source.fingerprint
        home = source.code.home if isinstance(source, InFile) else None
        return code, home, self.inputs, *self.params.items()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Player) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"Player({self.label!r})"


class Seated:
    """Keeps alive what an entrant points to."""

    def __init__(self, player: Player, resources: object) -> None:
        self.player, self._resources = player, resources

    @property
    def error(self) -> BaseException | None:
        """What Python code in the agent raised, which cannot cross a kernel."""
        return getattr(self._resources, "error", None)

    def cause(self, error: Exception) -> BaseException:
        """What the agent itself raised, given what the kernel that called it raised."""
        return self.error or error


_FILE_SPEC = re.compile(r"(.+?\.py)\s*(?::([^:=]*)(?::(.*))?)?", re.IGNORECASE | re.DOTALL)
_NAME_AND_SETTING = re.compile(r"[\w\s-]+:[\w\s-]+=")  # any file is then a parameter's
_BETWEEN_SETTINGS = re.compile(r",(?!\d|[^,=]*\.npz)")  # any other is inside a number or a path


def resolve_agent(agent: object) -> Player:
    if isinstance(agent, Player):
        return agent
    if callable(agent):
        return Player(InMemory(agent), {})
    if not isinstance(agent, str):
        raise InputError(f"An agent is a name, 'file.py:name' or a function; got {agent!r}.")
    spec = agent.strip()
    if is_program(spec):
        return Player(Program.read(spec), {})
    if (in_file := _FILE_SPEC.fullmatch(spec)) and not _NAME_AND_SETTING.match(spec):
        path, attribute, settings = in_file.groups("")
        if not attribute.strip():
            raise InputError(f"Name the function in the file too, as in {path}:my_agent.")
        return Player(
            InFile(CodeFile.read(path), attribute.strip()), parse_settings(settings, spec)
        )
    name, _, settings = spec.partition(":")
    source = Installed(match_name(name.strip(), entry_points_by_name(), "agent"))
    return Player(source, parse_settings(settings, spec))


def parse_settings(text: str, spec: str) -> dict[str, str]:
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


def files_in(spec: str) -> list[str]:
    """The files that a spec's command or parameters name, apart from a Python agent's own."""
    if is_program(spec):
        return files_named(Program.read(spec).words)
    values = (item.partition("=")[2].strip() for item in _BETWEEN_SETTINGS.split(spec))
    return [*filter(os.path.isfile, map(os.path.expanduser, filter(None, values)))]
