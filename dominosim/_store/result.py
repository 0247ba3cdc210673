"""What every command returns: tables, single values and an answer, all of them plain JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dominosim._base import public
from dominosim._base.errors import StorageError
from dominosim._base.text import format_table, plain
from dominosim._engine.rules import Rules
from dominosim._store.files import read_json, write_json

if TYPE_CHECKING:
    import pandas as pd


SUMMARY = "summary.json"
_ABOUT = ("command", "command_line", "rules", "heading", "seed", "answer", "notes")


@dataclass(frozen=True)
class ResultTable:
    """Tidy rows of numbers, and the text cells that are printed for them, if any."""

    rows: Sequence[Mapping[str, Any]]
    shown: Sequence[Mapping[str, str]] = ()
    title: str = ""

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(list(self.rows))

    def text(self) -> str:
        return "\n".join(filter(None, [self.title, format_table(self.shown)]))


@public
@dataclass(frozen=True, repr=False)
class Result:
    """The outcome of a command. Its tables (as DataFrames) and values are also attributes.

    `answer` and `notes` are the sentences under the tables. `command` is the command's name, and
    `command_line` reproduces the result. `rules` has every rule, `heading` the rules in one line,
    and `seed` the seed. `folder` is where it is stored, or None. `backend` is `lanes` or `scalar`
    for a `run` that was just made, and otherwise None.
    """

    command: str
    command_line: str
    rules: dict[str, Any] | None
    heading: str
    seed: int | None
    answer: str
    notes: list[str]
    _tables: dict[str, ResultTable]
    _values: dict[str, Any]
    folder: Path | None = field(default=None, compare=False)
    backend: str | None = field(default=None, compare=False)  # of a `run` that was just made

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
        about |= {"backend": self.backend} if self.backend else {}
        return dict(plain(about | self._values | tables))

    def __getattr__(self, name: str) -> Any:
        # Private names come first: while unpickling, `_tables` itself is looked up here.
        if not name.startswith("_"):
            if name in self._tables:
                return self._tables[name].frame()
            if name in self._values:
                return self._values[name]
        raise AttributeError(f"This result has no '{name}'. dir(result) lists what it has.")

    def __getstate__(self) -> dict[str, Any]:
        return _as_stored(self) | {"folder": self.folder, "backend": self.backend}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(vars(_from_stored(saved, saved["folder"])), backend=saved.get("backend"))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._tables, *self._values]

    def __repr__(self) -> str:
        tables = [table.text() for table in self._tables.values() if table.shown]
        where = f"Saved in {self.folder}" if self.folder else ""
        closing = "\n".join(filter(None, [self.answer, *self.notes, where]))
        return "\n\n".join(filter(None, [self.heading, *tables, closing]))

    def _repr_html_(self) -> str:
        return str(import_module("dominosim._report.notebook").result_html(self))  # a layer above


def build_result(
    command: str,
    command_line: str,
    rules: Rules | None,
    seed: int | None,
    folder: Path | None,
    *,
    tables: Mapping[str, ResultTable],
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
        _tables={name: ResultTable(**plain(vars(table))) for name, table in tables.items()},
        _values=plain(values),
        folder=folder,
    )


def tables_of(result: Result) -> dict[str, ResultTable]:
    return result._tables


def values_of(result: Result) -> dict[str, Any]:
    return result._values


def _as_stored(result: Result) -> dict[str, Any]:
    tables = {name: asdict(table) for name, table in result._tables.items()}
    about = {key: getattr(result, key) for key in _ABOUT}
    return about | {"values": result._values, "tables": tables}


def _from_stored(stored: Mapping[str, Any], folder: Path | None) -> Result:
    tables = {
        name: ResultTable(table["rows"], table["shown"], table["title"])
        for name, table in stored["tables"].items()
    }
    about = {key: stored[key] for key in _ABOUT}
    return Result(**about, _tables=tables, _values=dict(stored["values"]), folder=folder)


def write_summary(folder: Path, result: Result) -> None:
    write_json(folder / SUMMARY, _as_stored(result))


def read_summary(folder: Path) -> Result | None:
    path = folder / SUMMARY
    if not path.exists():
        return None
    stored = read_json(path)
    try:
        result = _from_stored(stored, folder)
        repr(result)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise StorageError(
            f"'{path}' is damaged. Run the command that made it again to rewrite it."
        ) from None
    return result
