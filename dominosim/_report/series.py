"""Sorting the rows of a sweep into series, and naming them."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from dominosim._base.text import as_typed
from dominosim._store.result import Result, tables_of

_NUMBER = re.compile(r"[:,](\w+=-?[\d.]+(?:e[-+]\d+)?)(?=,|$)")


def split_spec(label: str) -> tuple[str, str]:
    """Return an agent without its numeric parameters, and those."""
    rest = re.sub(r"^([^=,]*),(?=\w+=)", r"\1:", _NUMBER.sub("", label))
    return rest, ",".join(_NUMBER.findall(label))


def compares_agents(result: Result) -> bool:
    table = result.table
    return (
        "seconds_per_move" in table and table.groupby("run")["agent"].agg(frozenset).nunique() > 1
    )


def in_series(result: Result) -> pd.DataFrame:
    """Return the rows to draw, with four more columns.

    `axis` is the swept key that a row is drawn along, and `x` its value. `series` names the row by
    all else that tells it from others, and `name` by everything.
    """
    table, by_agent = result.table, compares_agents(result)
    if by_agent and result.of == "run":  # a fixed opponent would only mirror the others
        varies = table.groupby("player")["agent"].transform("nunique") > 1
        table = table[varies | ~varies.any()].drop_duplicates(["run", "agent"])
    who = _agent_names(table) if by_agent else pd.Series(_row_names(table))
    # The DataFrame has 1.0 and NaN where these have 1 and nothing.
    rows = [tables_of(result)["summary"].rows[index] for index in table.index]
    settings = [{key: row[key] for key in result.swept if row[key] is not None} for row in rows]
    specs = " ".join(table["agent"]) if by_agent else ""
    axes = [
        min(each, key=lambda key: _rank(key, each[key], specs), default="") for each in settings
    ]
    implied = {
        key
        for key in result.swept
        if by_agent and table[key].groupby(who).nunique().max() == 1 and who.nunique() > 1
    }
    described = [*zip(settings, who, axes, strict=True)]
    return table.assign(
        axis=axes,
        x=pd.Series([*map(dict.get, settings, axes)], table.index, object),
        series=[_describe(s, name, {axis, *implied}) for s, name, axis in described],
        name=[_describe(s, name, implied - {axis}) for s, name, axis in described],
    )


def _rank(key: str, value: object, specs: str) -> tuple[bool, ...]:
    """The first key is the axis, but a budget comes before it, and an agent's template never."""
    return "{" in str(value), bool(specs) and isinstance(value, str), f"{key}=" not in specs


def _describe(settings: Mapping[str, Any], who: str, left_out: set[str]) -> str:
    words = [f"{key}={as_typed(value)}" for key, value in settings.items() if key not in left_out]
    return ", ".join(filter(None, [who, *words])) or "win rate"


def _agent_names(table: pd.DataFrame) -> pd.Series:
    names = table["agent"].map(lambda label: split_spec(label)[0])
    alike = table.assign(name=names).duplicated(["run", "name"], keep=False)
    return names.mask(alike, _row_names(table))


def _row_names(table: pd.DataFrame) -> list[str]:
    """Return what tells apart the rows of one run: nothing, if each run has one."""
    if table["run"].is_unique:
        return [""] * len(table)
    if "player" in table:
        return [
            f"player {n} ({split_spec(a)[0]})" for n, a in table[["player", "agent"]].to_numpy()
        ]
    key = next(key for key in ("turn_order", "level", "version", "agent") if key in table)
    return [
        f"{key.replace('_', ' ')} {v}" if isinstance(v, int) else v for v in table[key].tolist()
    ]
