"""Where an agent comes from: an entry point, a file or an object. Each pickles for a cluster."""

import inspect
import sys
import tempfile
import types
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from dominosim._base.digests import digest, module_digest, neighbour_sources, source_digest
from dominosim._base.errors import AgentError, InputError
from dominosim._base.inputs import decode_text, match_name
from dominosim._base.version import built_in_fingerprint
from dominosim._players.definition import AgentDefinition
from dominosim._players.functions import define
from dominosim._players.identity import object_digest
from dominosim._players.namespace import Namespace
from dominosim._players.reads import Reads, blame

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
    inputs: ClassVar[str] = ""
    name: str

    @property
    def definition(self) -> AgentDefinition:
        return _load_installed(self.name)[0]

    @property
    def fingerprint(self) -> str:
        return _load_installed(self.name)[1]


class _Loaded(NamedTuple):
    module: types.ModuleType
    reads: Reads
    inputs: str
    definitions: dict[str, AgentDefinition]


_loaded: dict[str, _Loaded] = {}
_unpacked: list[tempfile.TemporaryDirectory[str]] = []


@dataclass(frozen=True)
class InFile:
    """A function in a file. The sources travel with it, since a worker may have no such files."""

    origin: ClassVar[str] = "file"
    path: str
    attribute: str
    file: Path
    source: bytes
    neighbours: dict[str, bytes]
    file_digest: str

    @staticmethod
    def read(path: str, attribute: str) -> "InFile":
        try:
            file = Path(path).expanduser().absolute()
            if file.stat().st_size > MAX_FILE_BYTES:
                raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MiB.")
            # Bytes that are not UTF-8 are kept, since a coding line may tell Python what they are.
            text = decode_text(file.read_bytes(), "surrogateescape")
            source = text.encode(errors="surrogateescape")
            code = module_digest("agent", str(file), source)
            return InFile(
                path, attribute, file, source, neighbour_sources(file.parent, source), code
            )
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
    def inputs(self) -> str:
        """A digest of what it read as it was loaded."""
        return self._load.inputs

    @property
    def home(self) -> Path | None:
        """Its folder, if that may set it apart from a copy elsewhere."""
        looks_around = any(b"__file__" in each for each in (self.source, *self.neighbours.values()))
        return self.file.parent.resolve() if looks_around else None

    @property
    def definition(self) -> AgentDefinition:
        module, _, _, definitions = self._load
        if self.name not in definitions:
            members, attribute = vars(module), self.attribute
            if attribute not in members:
                homes = {name: getattr(value, "__module__", "") for name, value in members.items()}
                own = [name for name, home in homes.items() if home == module.__name__]
                attribute = match_name(attribute, own, f"function in {self.path}:")
            definitions[self.name] = define(members[attribute], self.name)
        return definitions[self.name]

    @cached_property
    def _load(self) -> _Loaded:
        sources = map(source_digest, self.neighbours.values())
        name = f"_dominosim_agent_{digest([str(self.file), self.file_digest, *sources])}"
        if name not in _loaded or _loaded[name].reads.have_changed():
            module = sys.modules[name] = types.ModuleType(name)
            module.__file__, namespace = str(self.file), Namespace(self._neighbourhood())
            try:
                namespace.run(module, self.source)
            except (Exception, SystemExit) as error:
                raise AgentError(f"{self.path} failed to load: {blame(error)}") from error
            _loaded[name] = _Loaded(module, namespace.reads, namespace.reads.digest(), {})
        return _loaded[name]

    def _neighbourhood(self) -> Path:
        """Its own folder or, on a worker that lacks that, one with copies of the neighbours."""
        with suppress(OSError, SyntaxError):
            if neighbour_sources(self.file.parent, self.source) == self.neighbours:
                return self.file.parent
        _unpacked.append(tempfile.TemporaryDirectory(prefix="dominosim-"))
        folder = Path(_unpacked[-1].name)
        for name, source in self.neighbours.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(source)
        return folder

    def __reduce__(self) -> tuple[Any, ...]:
        return InFile, tuple(getattr(self, field.name) for field in fields(self))


class InMemory:
    origin: ClassVar[str] = "object"

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.name = str(getattr(agent, "__name__", type(agent).__name__))
        self.fingerprint, self.inputs = object_digest(agent), object_digest(agent, deep=True)

    @cached_property
    def definition(self) -> AgentDefinition:
        return define(self.agent, self.name)


Source = Installed | InFile | InMemory
