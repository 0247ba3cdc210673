"""Where an agent comes from: an entry point, a file or an object. Each pickles for a cluster."""

import inspect
import sys
import types
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, ClassVar

from dominosim._base.digests import digest, module_digest
from dominosim._base.errors import AgentError, InputError
from dominosim._base.inputs import decode_text, match_name
from dominosim._base.version import built_in_fingerprint
from dominosim._players.definition import AgentDefinition
from dominosim._players.functions import define
from dominosim._players.identity import object_digest

MAX_FILE_BYTES = 16 * 2**20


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
    code = module_digest(entry.module, inspect.getfile(sys.modules[entry.module]))
    return definition, digest([entry.value, code])


@dataclass(frozen=True)
class Installed:
    origin: ClassVar[str] = "installed"
    name: str

    @property
    def definition(self) -> AgentDefinition:
        return _load_installed(self.name)[0]

    @property
    def fingerprint(self) -> str:
        return _load_installed(self.name)[1]


_modules: dict[str, types.ModuleType] = {}
_definitions: dict[str, AgentDefinition] = {}


@dataclass(frozen=True)
class InFile:
    """A function in a file. The source travels with it, since a worker has no such file."""

    origin: ClassVar[str] = "file"
    path: str
    attribute: str
    source: bytes
    file_digest: str

    @staticmethod
    def read(path: str, attribute: str) -> "InFile":
        file = Path(path).expanduser()
        try:
            if file.stat().st_size > MAX_FILE_BYTES:
                raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MiB.")
            # Bytes that are not UTF-8 are kept, since a coding line may tell Python what they are.
            source = decode_text(file.read_bytes(), "surrogateescape").encode(
                errors="surrogateescape"
            )
            return InFile(path, attribute, source, module_digest("agent", str(file), source))
        except OSError as error:
            raise InputError(f"Cannot read the agent file {path}: {error.strerror}.") from None
        except (SyntaxError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise AgentError(f"{path} is not valid Python: {error}") from None

    @property
    def name(self) -> str:
        return f"{self.path}:{self.attribute}"

    @property
    def fingerprint(self) -> str:
        return digest([self.file_digest, self.attribute])

    @property
    def definition(self) -> AgentDefinition:
        key = f"{Path(self.path).absolute()} {self.name} {self.file_digest}"
        if key not in _definitions:
            module = self._module()
            members, attribute = vars(module), self.attribute
            if attribute not in members:
                homes = {name: getattr(value, "__module__", "") for name, value in members.items()}
                own = [name for name, home in homes.items() if home == module.__name__]
                attribute = match_name(attribute, own, f"function in {self.path}:")
            _definitions[key] = define(members[attribute], self.name)
        return _definitions[key]

    def _module(self) -> types.ModuleType:
        file = Path(self.path).expanduser().absolute()
        name = f"_dominosim_agent_{digest([str(file), self.file_digest])}"
        if name not in _modules:
            module = sys.modules[name] = types.ModuleType(name)
            module.__file__ = str(file)
            sys.path.append(str(file.parent))  # like a script, it may import its neighbours
            try:
                exec(compile(self.source, file, "exec", dont_inherit=True), vars(module))
            except (Exception, SystemExit) as error:
                raise AgentError(f"{self.path} failed to load: {error!r}") from error
            finally:
                sys.path.remove(str(file.parent))
            _modules[name] = module
        return _modules[name]


class InMemory:
    origin: ClassVar[str] = "object"

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.name = str(getattr(agent, "__name__", type(agent).__name__))
        self.fingerprint = object_digest(agent)

    @cached_property
    def definition(self) -> AgentDefinition:
        return define(self.agent, self.name)


Source = Installed | InFile | InMemory
