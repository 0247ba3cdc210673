"""Digests of source code: they key the cache of compiled code, and identify users' agents."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


@cache
def folder_digest(*folders: Path) -> str:
    """The digest of all the source files in some folders and their sub-folders."""
    files = (path for folder in folders for path in sorted(folder.rglob("*.py")))
    return digest(path.read_text("utf-8") for path in files)


def module_digest(module: str, file: str, source: bytes | None = None) -> str:
    """The digest of a module and of all that it imports from its own top-level package.

    Comments, docstrings and layout do not count. For a lone file, whose `source` may be given, the
    files beside it stand in for the package.
    """
    path = Path(file)
    package, *inner = _home(module, path)
    root = path.parents[max(len(inner) - 1, 0)]  # the package's folder need not bear its name
    digests: dict[Path, str] = {}
    pending = [(path, module)]
    while pending:
        current, name = pending.pop()
        if current in digests:
            continue
        given = source if current == path else None
        digests[current], imports = _read(current.read_bytes() if given is None else given)
        for level, target in imports:
            parts = [*(_home(name, current)[:-level] if level else ()), *target.split(".")]
            if inner and (parts[0] != package or len(parts) == 1):
                continue
            stem = root.joinpath(*(parts[1:] if inner else parts))
            files = (stem.with_suffix(".py"), stem / "__init__.py")
            pending += [(found, ".".join(parts)) for found in files if found.is_file()]
    return digest(sorted(digests.values()))


def source_digest(source: bytes) -> str:
    return _read(source)[0]


def neighbour_sources(folder: Path, source: bytes) -> dict[str, bytes]:
    """By relative path, the files in `folder` that a source may come to import."""
    found: dict[str, bytes] = {}
    pending: list[tuple[tuple[str, ...], bytes]] = [((), source)]
    while pending:
        package, current = pending.pop()
        for level, target in _read(current)[1]:
            parts = [*(package[: len(package) + 1 - level] if level else ()), *target.split(".")]
            for stem in ("/".join(parts[: depth + 1]) for depth in range(len(parts))):
                for name in (f"{stem}.py", f"{stem}/__init__.py"):
                    if name not in found and parts[0] != "dominosim" and (folder / name).is_file():
                        found[name] = (folder / name).read_bytes()
                        pending.append((Path(name).parent.parts, found[name]))
    return found


def _home(module: str, path: Path) -> list[str]:
    return module.split(".") + ["__init__"] * (path.name == "__init__.py")


@lru_cache(maxsize=256)
def _read(source: bytes) -> tuple[str, list[tuple[int, str]]]:
    """A source's digest, and the (relative level, name) of each module that it may import."""
    tree = ast.parse(source)
    imports: list[tuple[int, str]] = []
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            node.body = node.body[1:] or [ast.Pass()]
        elif isinstance(node, ast.Import):
            imports += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = [node.module] if node.module else []
            names = prefix + [".".join([*prefix, alias.name]) for alias in node.names]
            imports += [(node.level, name) for name in names]
    return digest([ast.unparse(tree)]), imports


def json_digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]
