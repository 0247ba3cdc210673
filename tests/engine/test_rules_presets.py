"""The presets are what the tables of docs/reference/rules.md say."""

import re
from pathlib import Path

import pytest
from logged_games import EVERY_TABLE, name_of

PAGE = (Path(__file__).parents[2] / "docs/reference/rules.md").read_text(encoding="utf-8")


def column_of(preset):
    """A preset's cells. An option that only its family's other table has takes its first value."""
    tables = re.findall(r"(?m)^\| option .*(?:\n\|.*)+", PAGE)
    own = next(table for table in tables if f"`{preset}`" in table.split("\n")[0])
    others = cells(tables[1], "values") if own == tables[0] else {}
    return {key: cell.split(",")[0] for key, cell in others.items()} | cells(own, f"`{preset}`")


def cells(table, heading):
    head, _, *rows = ([*map(str.strip, line.split("|"))] for line in table.split("\n"))
    return {row[1].split("`")[1]: row[head.index(heading)].replace("†", "") for row in rows}


def value_for(cell, players):
    if cell == "`set` + 1":
        return "13"
    if " / " in cell:
        return cell.split(" / ")[players - 2]
    for value, fewest, most in re.findall(r"(\d+) for (\d) (?:to|or) (\d)", cell):
        if int(fewest) <= players <= int(most):
            return value
    return cell


@pytest.mark.parametrize("rules", EVERY_TABLE, ids=name_of)
def test_a_preset_has_the_documented_values(rules):
    page = {key: value_for(cell, rules.players) for key, cell in column_of(rules.preset).items()}
    assert {key: str(value).lower() for key, value in rules.options.items()} == page
