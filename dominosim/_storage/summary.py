"""summary.json: a command's Result, as stored beside its games."""

from dataclasses import asdict
from pathlib import Path

from dominosim._errors import StorageError
from dominosim._result import Result, Table
from dominosim._storage.files import read_json, write_json

SUMMARY = "summary.json"
_ABOUT = ("command", "command_line", "rules", "heading", "seed", "answer", "notes")


def write_summary(folder: Path, result: Result) -> None:
    tables = {name: asdict(table) for name, table in result._tables.items()}
    about = {key: getattr(result, key) for key in _ABOUT}
    write_json(folder / SUMMARY, about | {"values": result._values, "tables": tables})


def read_summary(folder: Path) -> Result | None:
    path = folder / SUMMARY
    if not path.exists():
        return None
    stored = read_json(path)
    try:
        tables = {
            name: Table(table["rows"], table["shown"], table["title"])
            for name, table in stored["tables"].items()
        }
        about = {key: stored[key] for key in _ABOUT}
        result = Result(**about, _tables=tables, _values=dict(stored["values"]), folder=folder)
        repr(result)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise StorageError(
            f"'{path}' is damaged. Run the command that made it again to rewrite it."
        ) from None
    return result
