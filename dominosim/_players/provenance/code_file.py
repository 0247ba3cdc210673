"""A user's Python file. Its sources travel with it, since a worker may have no such files."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar, cast

from dominosim._base.digests import digest
from dominosim._base.errors import AgentError, InputError
from dominosim._base.inputs import decode_text, match_name
from dominosim._players.global_generators import seeded
from dominosim._players.provenance.imports import Sources, sources_digest, with_imports
from dominosim._players.provenance.namespace import Namespace
from dominosim._players.provenance.reads import Reads, blame

MAX_FILE_BYTES = 16 * 2**20

T = TypeVar("T")


class _Loaded(NamedTuple):
    module: ModuleType
    reads: Reads
    inputs: str
    made: dict[object, object]


_loaded: dict[str, _Loaded] = {}
_unpacked: list[tempfile.TemporaryDirectory[str]] = []


@dataclass(frozen=True)
class CodeFile:
    path: str  # as it was typed
    file: Path
    sources: Sources  # its own, and those beside it that it needs
    digest: str

    @staticmethod
    def read(path: str) -> "CodeFile":
        try:
            file = Path(path).expanduser().absolute()
            if file.stat().st_size > MAX_FILE_BYTES:
                raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MiB.")
            # Bytes that are not UTF-8 are kept, since a coding line may tell Python what they are.
            text = decode_text(file.read_bytes(), "surrogateescape")
            own = {file.name: text.encode(errors="surrogateescape")}
            code = sources_digest(with_imports(own, file.parent))
            return CodeFile(path, file, with_imports(own, file.parent, parents=True), code)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"Cannot read the agent file {path}: {error.strerror}.") from None
        except (SyntaxError, ValueError) as error:
            raise AgentError(f"{path} is not valid Python: {error}") from None

    @property
    def inputs(self) -> str:
        """A digest of what it read as it was loaded."""
        return self._load.inputs

    @property
    def home(self) -> Path | None:
        """Its folder, if that may set it apart from a copy elsewhere."""
        looks_around = any(b"__file__" in each for each in self.sources.values())
        return self.file.parent.resolve() if looks_around else None

    def function(self, name: str, make: Callable[[Any, str], T]) -> T:
        """What `make` makes of one of its functions and that one's title, once for each load."""
        module, _, _, made = self._load
        if (key := (make, title := f"{self.path}:{name}")) not in made:
            members = vars(module)
            own = [k for k, v in members.items() if getattr(v, "__module__", "") == module.__name__]
            name = name if name in members else match_name(name, own, f"function in {self.path}:")
            made[key] = make(members[name], title)
        return cast(T, made[key])

    @cached_property
    def _load(self) -> _Loaded:
        code = digest([str(self.file), self.digest, sources_digest(self.sources)])
        name = f"_dominosim_agent_{code}"
        if name not in _loaded or _loaded[name].reads.have_changed():
            module = sys.modules[name] = ModuleType(name)
            module.__file__, namespace = str(self.file), Namespace(self._neighbourhood())
            try:
                with seeded(0):  # so that weights drawn at random are the same in every process
                    namespace.run(module, self.sources[self.file.name])
            except (Exception, SystemExit) as error:
                raise AgentError(f"{self.path} failed to load: {blame(error)}") from error
            _loaded[name] = _Loaded(module, namespace.reads, namespace.reads.digest(), {})
        return _loaded[name]

    def _neighbourhood(self) -> Path:
        """Its own folder or, on a worker that lacks that, one with copies of the sources."""
        own = {self.file.name: self.sources[self.file.name]}
        with suppress(OSError, SyntaxError):
            if with_imports(own, self.file.parent, parents=True) == self.sources:
                return self.file.parent
        _unpacked.append(tempfile.TemporaryDirectory(prefix="dominosim-"))
        folder = Path(_unpacked[-1].name)
        for name, source in self.sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(source)
        return folder

    def __reduce__(self) -> tuple[Any, ...]:
        return CodeFile, astuple(self)
