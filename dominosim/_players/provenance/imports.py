"""The sources that some code may come to import. Comments, docstrings and layout do not count."""

import ast
from functools import lru_cache
from pathlib import Path

from dominosim._base.digests import digest

Sources = dict[str, bytes]  # by path, within a folder

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def source_digest(source: bytes) -> str:
    return _read(source)[0]


def sources_digest(sources: Sources) -> str:
    return digest(sorted(map(source_digest, sources.values())))


def module_digest(module: str, file: Path) -> str:
    """Of a module, and all that it imports from its own package or, if it has none, its folder."""
    package, *inner = module.split(".") + ["__init__"] * (file.name == "__init__.py")
    root = file.parents[max(len(inner) - 1, 0)]  # the package's folder need not bear its name
    start = {file.relative_to(root).as_posix(): file.read_bytes()}
    return sources_digest(with_imports(start, root, package if inner else None))


def with_imports(
    start: Sources, root: Path, package: str | None = None, *, parents: bool = False
) -> Sources:
    """Add the modules in `root` that are named, and perhaps the `parents` that lead to them."""
    found, pending, top = dict(start), [*start], [package] if package else []
    while pending:
        home = [*top, *Path(current := pending.pop()).parts]
        for level, target in _read(found[current])[1]:
            parts = [*(home[:-level] if level else ()), *target.split(".")]
            if parts[: len(top)] != top or parts[0] == "dominosim":
                continue
            parts = parts[len(top) :]
            stems = ["/".join(parts[: depth + 1]) for depth in range(len(parts))]
            for stem in stems if parents else stems[-1:]:
                for name in (f"{stem}.py", f"{stem}/__init__.py"):
                    if name not in found and (root / name).is_file():
                        found[name] = (root / name).read_bytes()
                        pending.append(name)
    return found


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
