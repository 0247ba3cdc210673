"""What every command returns: tables, single values and an answer, all of them plain JSON."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dominosim._rules import Rules
from dominosim._text import format_table

if TYPE_CHECKING:
    import pandas as pd


def plain(value: Any) -> Any:
    """Return `value` as JSON would give it back: no NumPy types, no tuples, no NaN."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def percent(rate: float, digits: int = 1) -> str:
    return f"{rate:.{digits}%}"


def percent_range(low: float, high: float, digits: int = 1) -> str:
    return f"{100 * low:.{digits}f} to {percent(high, digits)}"


def digits_for(low: float, high: float) -> int:
    """Return how many decimals of a percentage it takes to show the width of this interval."""
    width = max(100 * (high - low), 1e-6)
    return max(1, math.ceil(-math.log10(width / 5)))


@dataclass(frozen=True)
class Table:
    """Tidy rows of numbers, and the text cells that are printed for them, if any."""

    rows: Sequence[Mapping[str, Any]]
    shown: Sequence[Mapping[str, str]] = ()
    title: str = ""

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(list(self.rows))

    def text(self) -> str:
        return "\n".join(filter(None, [self.title, format_table(self.shown)]))


@dataclass(frozen=True, repr=False)
class Result:
    """The outcome of a command. Its tables (as DataFrames) and values are also attributes."""

    command: str
    command_line: str
    rules: dict[str, Any] | None
    heading: str
    seed: int | None
    answer: str
    notes: list[str]
    _tables: dict[str, Table]
    _values: dict[str, Any]
    folder: Path | None = field(default=None, compare=False)

    @property
    def table(self) -> "pd.DataFrame":
        """The main table."""
        return next(iter(self._tables.values())).frame()

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Every table, by name."""
        return {name: table.frame() for name, table in self._tables.items()}

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `--json` prints."""
        tables = {name: table.rows for name, table in self._tables.items()}
        about = {
            "command": self.command,
            "command_line": self.command_line,
            "rules": self.rules,
            "seed": self.seed,
            "folder": self.folder and str(self.folder),
            "answer": self.answer,
            "notes": self.notes,
        }
        return dict(plain(about | self._values | tables))

    def __getattr__(self, name: str) -> Any:
        # Private names come first: while unpickling, `_tables` itself is looked up here.
        if not name.startswith("_"):
            if name in self._tables:
                return self._tables[name].frame()
            if name in self._values:
                return self._values[name]
        raise AttributeError(f"This result has no '{name}'. dir(result) lists what it has.")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._tables, *self._values]

    def __repr__(self) -> str:
        tables = [table.text() for table in self._tables.values() if table.shown]
        where = f"Saved in {self.folder}" if self.folder else ""
        closing = "\n".join(filter(None, [self.answer, *self.notes, where]))
        return "\n\n".join(filter(None, [self.heading, *tables, closing]))

    def _repr_html_(self) -> str:
        return f"<pre style='white-space: pre-wrap'>{html.escape(repr(self))}</pre>"


def build_result(
    command: str,
    command_line: str,
    rules: Rules | None,
    seed: int | None,
    folder: Path | None,
    *,
    tables: Mapping[str, Table],
    values: Mapping[str, Any],
    answer: str = "",
    notes: Sequence[str] = (),
) -> Result:
    """Return a result that is equal to itself once stored and read back."""
    return Result(
        command=command,
        command_line=command_line,
        rules=plain(rules.to_dict()) if rules else None,
        heading=rules.describe() if rules else "",
        seed=seed,
        answer=answer,
        notes=list(notes),
        _tables={name: Table(**plain(vars(table))) for name, table in tables.items()},
        _values=plain(values),
        folder=folder,
    )
