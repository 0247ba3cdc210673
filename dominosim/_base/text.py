"""Plain text and plain JSON: tables, counts and lists."""

import math
import re
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

WHY = "why"  # the key of a table's sentences, which are too long for a column
_NUMERIC = re.compile(r"[-+±]?[0-9]|-?$")
_JOINERS = "\u200c\u200d"  # part of the spelling of Persian, of Indic scripts and of emoji


def width_of(text: str) -> int:
    """The columns that it takes in a terminal: two for a Chinese character, none for an accent."""
    if text.isascii():
        return len(text)
    import wcwidth  # it is slow to load, and most tables have no need of it

    return wcwidth.width(text)


def padded(text: str, width: int, to_right: bool = False) -> str:
    gap = " " * (width - width_of(text))
    return gap + text if to_right else text + gap


def format_table(rows: Sequence[Mapping[str, str]]) -> str:
    """Lay out rows of cells under their keys, with columns of numbers aligned to the right."""
    columns = []
    for heading in dict.fromkeys(key for row in rows for key in row if key != WHY):
        cells = [row.get(heading, "") for row in rows]
        width, numeric = max(map(width_of, [heading, *cells])), all(map(_NUMERIC.match, cells))
        columns.append([padded(cell, width, numeric) for cell in (heading, *cells)])
    lines = []
    for row, line in zip([{}, *rows], zip(*columns, strict=True), strict=False):
        why = textwrap.wrap(row.get(WHY, ""), 76, break_on_hyphens=False)
        lines += ["  ".join(line).rstrip(), *(f"    {part}" for part in why)]
    return "\n".join(lines)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_typed(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def printable(name: object) -> str:
    """A name from a stored run may hold anything, terminal escapes included."""
    return "".join(letter if _is_harmless(letter) else "?" for letter in str(name))


def _is_harmless(letter: str) -> bool:
    return letter.isprintable() or letter in _JOINERS or unicodedata.category(letter) == "Zs"


def plain(value: Any) -> Any:
    """Return `value` as JSON would give it back: no NumPy types, no tuples, no NaN."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value
