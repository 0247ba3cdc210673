"""The families of games, and the way from a preset's name to rules that can be played.

A family is a folder here, with its `Rules` in `rules.py` and the kernels that `contract.py` lists
in `play.py`. It has a module of its name in `_render`, and a folder in the agents' `_judgement`.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, cast

from dominosim._base.errors import InputError
from dominosim._base.inputs import match_name, parse_whole
from dominosim._engine.line import LineLayout
from dominosim._engine.line.rules import LineOptions, LineRules
from dominosim._engine.rules import Number, Rules, Value, Values, tiles_in_set
from dominosim._engine.train import TrainLayout
from dominosim._engine.train.rules import TrainOptions, TrainRules

FAMILIES: dict[str, type[Rules]] = {each.family: each for each in (LineRules, TrainRules)}


class FamilyOptions(LineOptions, TrainOptions):
    """Those of another family than the one in play are zero, as are its fields of the layout."""


class FamilyLayout(LineLayout, TrainLayout):
    pass


PRESETS = {name: family for family in FAMILIES.values() for name in family.presets}


def family_modules(pattern: str) -> list[Any]:
    """Import one module for each family, whose name stands for the braces in `pattern`."""
    return [import_module(pattern.format(family)) for family in FAMILIES]


def resolve_rules(
    preset: str, players: int | None = None, options: Mapping[str, object] | None = None
) -> Rules:
    """Apply `options` to a preset, for the family's usual number of players or four with teams."""
    preset = match_name(preset, PRESETS, "preset")
    family, given = PRESETS[preset], _parse_options(preset, options or {})
    if players is None:
        players = 4 if given.get("teams") else family.usual_players
    count, allowed = parse_whole(players), family.table_sizes
    if count is None or count not in allowed:
        raise InputError(f"{preset} takes {allowed[0]} to {allowed[-1]} players; got {players}.")
    rules = family(preset, count, family.presets[preset].defaults(count, given) | given)
    _check_deal(rules)
    rules.check()
    return rules


def restore_rules(stored: Mapping[str, Any]) -> Rules:
    """Undo `Rules.to_dict`."""
    return resolve_rules(stored["preset"], stored["players"], stored["options"])


def changed_rules(rules: Rules, changes: Mapping[str, Value]) -> Rules:
    return resolve_rules(rules.preset, rules.players, {**rules.changes, **changes})


def _parse_options(preset: str, typed: Mapping[str, object]) -> Values:
    if not isinstance(typed, Mapping):
        raise InputError(f"Options are a mapping such as {{'target': 100}}; got {typed!r}.")
    known = PRESETS[preset].known_options()
    given: Values = {}
    for name, typed_value in typed.items():
        key = match_name(name, known, f"{preset} rule")
        value = known[key].parse(key, typed_value)
        if given.setdefault(key, value) != value:
            raise InputError(f"Rule '{key}' is given twice, as {given[key]} and as {value}.")
    return given


def _check_deal(rules: Rules) -> None:
    highest, hand = int(rules.options["set"]), int(rules.options["hand"])
    tiles = tiles_in_set(highest) - rules.set_aside
    if rules.players * hand <= tiles:
        return
    most = tiles // rules.players
    fits = most >= cast(Number, rules.known_options()["hand"]).low
    raise InputError(
        f"{rules.players} hands of {hand} need {rules.players * hand} tiles, but a double-{highest}"
        f" set has {tiles}{' besides the engine' if rules.set_aside else ''}."
        f" Use {f'hand={most} or less' if fits else 'fewer players'}, or a larger set."
    )
