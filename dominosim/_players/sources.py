"""Where an agent comes from: an entry point, a file or an object. Each pickles for a cluster."""

import inspect
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, ClassVar

from dominosim._base.digests import digest
from dominosim._base.errors import AgentError
from dominosim._base.inputs import match_name
from dominosim._base.version import built_in_fingerprint
from dominosim._players.definition import AgentDefinition
from dominosim._players.functions import define
from dominosim._players.provenance import CodeFile, module_digest, object_digest


@cache
def entry_points_by_name() -> dict[str, EntryPoint]:
    # The built-in agents come last, so that no other package can replace the yardsticks.
    found = sorted(
        entry_points(group="dominosim.agents"),
        key=lambda entry: entry.module.startswith("dominosim_agents."),
    )
    return dict(sorted({entry.name: entry for entry in found}.items()))


@cache
def _load_installed(name: str) -> tuple[AgentDefinition, str]:
    entry = entry_points_by_name()[match_name(name, entry_points_by_name(), "agent")]
    try:
        agent = entry.load()
    except Exception as error:
        raise AgentError(f"The agent {name} ({entry.value}) failed to load: {error!r}") from error
    definition = define(agent, name)
    if definition.built_in:
        return definition, built_in_fingerprint(name, 1)
    code = module_digest(entry.module, Path(inspect.getfile(sys.modules[entry.module])))
    return definition, digest([entry.value, code])


@dataclass(frozen=True)
class Installed:
    origin: ClassVar[str] = "installed"
    inputs: ClassVar[str] = ""
    name: str

    @property
    def definition(self) -> AgentDefinition:
        return _load_installed(self.name)[0]

    @property
    def fingerprint(self) -> str:
        return _load_installed(self.name)[1]


@dataclass(frozen=True)
class InFile:
    origin: ClassVar[str] = "file"
    code: CodeFile
    function: str

    @property
    def name(self) -> str:
        return f"{self.code.path}:{self.function}"

    @property
    def fingerprint(self) -> str:
        return digest([self.code.digest, self.function])

    @property
    def inputs(self) -> str:
        return self.code.inputs

    @property
    def definition(self) -> AgentDefinition:
        return self.code.function(self.function, define)


class InMemory:
    origin: ClassVar[str] = "object"

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.name = str(getattr(agent, "__name__", type(agent).__name__))
        self.fingerprint = self.inputs = object_digest(agent)

    @cached_property
    def definition(self) -> AgentDefinition:
        return define(self.agent, self.name)


Source = Installed | InFile | InMemory
