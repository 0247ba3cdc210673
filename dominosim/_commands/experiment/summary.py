"""Stacking the results of a study's runs into tidy tables."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from dominosim._base.text import as_typed
from dominosim._commands.experiment.file import OPTION
from dominosim._commands.experiment.plans import SweptRun
from dominosim._report.spreadsheet import to_csv
from dominosim._stats.formatting import duration_text
from dominosim._store.files import write_file
from dominosim._store.result import Result, ResultTable, tables_of, values_of
from dominosim._store.row_groups import PAGE_VERSION

_MAIN = "summary"


def stack(
    runs: Sequence[SweptRun], results: Sequence[Result], costs: Sequence[Mapping[str, float]]
) -> tuple[dict[str, ResultTable], list[str]]:
    """Return each table of the results under its run's swept values, and those values' columns."""
    measured = [*map(_measured, results, costs)]
    taken = {key for tables in measured for rows in tables.values() for row in rows for key in row}
    columns = _columns(list(runs[0].point), taken)
    stacked: dict[str, list[dict[str, Any]]] = {}
    shown: list[dict[str, str]] = []
    for run, result, tables in zip(runs, results, measured, strict=True):
        point = {columns[key]: value for key, value in run.point.items()}
        before = point | {
            "rules": point.get("rules", run.spec.rules.preset),
            "players": run.spec.rules.players,
        }
        after = {"run": run.name}
        for name, rows in tables.items():
            stacked.setdefault(name, []).extend(before | row | after for row in rows)
        cells = {name: "" if value is None else as_typed(value) for name, value in point.items()}
        printed = [t.shown for t in tables_of(result).values() if t.shown]
        for row, numbers in zip(printed[0] if printed else [{}], tables[_MAIN], strict=False):
            shown.append(cells | dict(row) | _shown_beside(numbers))
    return {
        name: ResultTable(one_type_a_column(rows), shown if name == _MAIN else ())
        for name, rows in stacked.items()
    }, list(columns.values())


def _measured(result: Result, costs: Mapping[str, float]) -> dict[str, list[dict[str, Any]]]:
    """Return the rows of each table. Those of the main one also get the result's single values."""
    values = {key: v for key, v in values_of(result).items() if not isinstance(v, list | dict)}
    (_, main), *others = ((name, [*map(dict, t.rows)]) for name, t in tables_of(result).items())
    whole = [row | {key: v for key, v in values.items() if key not in row} for row in main]
    if costs:
        whole = [
            row | {"seconds_per_move": costs[row["agent"].partition(" #")[0]]} for row in whole
        ]
    return {_MAIN: whole, **dict(others)}


def _shown_beside(row: Mapping[str, Any]) -> dict[str, str]:
    cells = {"per move": duration_text(cost)} if (cost := row.get("seconds_per_move")) else {}
    return cells | ({"unfinished": f"{row['unfinished']:,}"} if row.get("unfinished") else {})


def _columns(keys: list[str], taken: set[str]) -> dict[str, str]:
    """Name each swept key's column, apart from the columns that the command itself reports."""
    columns = {}
    taken = (taken | {"run"}) - {"rules", "players"}
    for key in keys:
        name = key.removeprefix(OPTION)
        if name != key and name in keys:
            name = f"rule_{name}"
        columns[key] = f"sweep_{name}" if name in taken else name
    return columns


def one_type_a_column(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Give each row every column, and turn a mix such as 2 and "all" into text."""
    names = dict.fromkeys(name for row in rows for name in row)
    full = [names | row for row in rows]
    for name in names:
        kinds = {type(row[name]) for row in full} - {type(None)}
        if len(kinds) > 1 and not kinds <= {int, float}:
            for row in full:
                row[name] = None if row[name] is None else as_typed(row[name])
    return full


def write_tables(folder: Path, tables: Mapping[str, ResultTable]) -> None:
    for name, table in tables.items():
        parquet = io.BytesIO()
        pq.write_table(
            pa.Table.from_pylist(list(table.rows)), parquet, data_page_version=PAGE_VERSION
        )
        write_file(folder / f"{name}.parquet", parquet.getvalue())
        write_file(folder / f"{name}.csv", to_csv(table.rows))
