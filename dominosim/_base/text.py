"""Plain text and plain JSON: tables, counts and lists."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

_NUMERIC = re.compile(r"[-+±]?[0-9]|-?$")


def format_table(rows: Sequence[Mapping[str, str]]) -> str:
    """Lay out rows of cells under their keys, with columns of numbers aligned to the right."""
    columns = []
    for heading in dict.fromkeys(key for row in rows for key in row):
        cells = [row.get(heading, "") for row in rows]
        width = max(map(len, [heading, *cells]))
        pad = str.rjust if all(map(_NUMERIC.match, cells)) else str.ljust
        columns.append([pad(cell, width) for cell in (heading, *cells)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_typed(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def printable(name: object) -> str:
    """A name from a stored run may hold anything, terminal escapes included."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(name))


def plain(value: Any) -> Any:
    """Return `value` as JSON would give it back: no NumPy types, no tuples, no NaN."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value
