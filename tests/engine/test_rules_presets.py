"""The presets are what the tables of docs/rules.md say."""

import re
from pathlib import Path

import pytest
from logged_games import EVERY_TABLE, name_of

PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")


def column_of(preset):
    table = next(t for t in re.findall(r"(?m)^\| option .*(?:\n\|.*)+", PAGE) if f"`{preset}`" in t)
    head, _, *rows = (line.replace("†", "").strip("| ").split(" | ") for line in table.split("\n"))
    return {row[0].split("`")[1]: row[head.index(f"`{preset}`")] for row in rows}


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
