"""From a preset's name or a rules file, and changes to it, to rules that can be played."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

from dominosim._base.errors import InputError
from dominosim._base.inputs import Options, match_name, parse_path, parse_whole, read_text
from dominosim._base.text import printable
from dominosim._base.toml import line_of, parse_toml
from dominosim._engine.families import PRESETS
from dominosim._engine.rules import (
    ByPlayers,
    Number,
    Option,
    Rules,
    Value,
    Values,
    for_players,
    tiles_in_set,
)

RulesName = str | os.PathLike[str]


class RuleBook(NamedTuple):
    """A preset and changes to it, for any number of players."""

    preset: str
    changes: Mapping[str, ByPlayers]
    name: str = ""
    file: str = ""
    stored: bool = False

    def changed(self, options: Options) -> "RuleBook":
        return self._replace(changes={**self.changes, **parse_options(self.preset, options or {})})

    def resolve(self, players: int | None = None) -> Rules:
        """For the family's usual number of players by default, or four with teams."""
        family, preset = PRESETS[self.preset], self.preset
        if players is None:
            teams = self.changes.get("teams") or family.presets[preset].options.get("teams")
            players = 4 if teams else family.usual_players
        count, allowed = parse_whole(players), family.table_sizes
        if count is None or count not in allowed:
            raise InputError(
                f"{preset} takes {allowed[0]} to {allowed[-1]} players; got {players}."
            )
        given = for_players(self.changes, count)
        rules = family(preset, count, family.defaults(preset, count, given) | given, self.name)
        try:
            _check_deal(rules)
            rules.check()
            if not self.stored:
                rules.check_new()
        except InputError as error:
            raise InputError(
                f"With the rules in '{self.file}': {error}" if self.file else str(error)
            ) from None
        return rules


def open_rules(rules: RulesName) -> RuleBook:
    """Read a preset's name, or the path of a rules file."""
    if isinstance(rules, os.PathLike) or is_rules_file(rules):
        return _read_file(parse_path(rules, "rules"))
    try:
        return RuleBook(match_name(rules, PRESETS, "preset"), {})
    except InputError as error:
        raise InputError(f"{error} A rules file's name ends in .toml.") from None


def is_rules_file(rules: object) -> bool:
    return isinstance(rules, str) and rules.lower().endswith(".toml")


def resolve_rules(rules: RulesName, players: int | None = None, options: Options = None) -> Rules:
    return open_rules(rules).changed(options).resolve(players)


def restore_rules(stored: Mapping[str, Any]) -> Rules:
    """Undo `Rules.to_dict`, of any release. The preset is never taken for a file's name."""
    book = RuleBook(match_name(stored["preset"], PRESETS, "preset"), {}, stored=True)
    return book.changed(with_absent_options(stored)["options"]).resolve(stored["players"])


def with_absent_options(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Stored rules, with the old behaviour for each option that did not exist then."""
    absent = PRESETS[stored["preset"]].absent_options() if stored["preset"] in PRESETS else {}
    later = {key: value for key, value in absent.items() if key not in stored["options"]}
    return {**stored, "options": stored["options"] | later}


def corrected_since(stored: Mapping[str, Any]) -> Values:
    """The options to give today, to undo what has been corrected in stored rules' preset."""
    rules = restore_rules(stored)
    correction = rules.presets[rules.preset].correction
    if correction is None or correction.since in stored["options"]:
        return {}
    return {key: value for key, value in correction.before.items() if rules.options[key] == value}


def changed_rules(rules: Rules, changes: Mapping[str, Value]) -> Rules:
    return resolve_rules(rules.preset, rules.players, {**rules.changes, **changes})


def parse_options(preset: str, typed: Mapping[str, object]) -> dict[str, ByPlayers]:
    if not isinstance(typed, Mapping):
        raise InputError(f"Options are a mapping such as {{'target': 100}}; got {typed!r}.")
    family, given = PRESETS[preset], dict[str, ByPlayers]()
    known = family.known_options()
    for name, typed_value in typed.items():
        key = match_name(name, known, f"{preset} rule")
        value = _parse_value(known[key], typed_value, family.table_sizes)
        if given.setdefault(key, value) != value:
            raise InputError(f"Rule '{key}' is given twice, as {given[key]} and as {value}.")
    return given


def _parse_value(option: Option, given: object, table_sizes: range) -> ByPlayers:
    """A number may be given for each player count, as a list or as 7/5/5."""
    several = given if isinstance(given, list | tuple) else str(given).split("/")
    if len(several) == 1 or not isinstance(option, Number):
        return option.parse(option.key, given)
    if len(several) != len(table_sizes):
        raise InputError(
            f"Rule '{option.key}' takes one number, or one for each of {table_sizes[0]} to "
            f"{table_sizes[-1]} players; got {len(several)}."
        )
    return tuple(option.parse(option.key, each) for each in several)


def _read_file(path: Path) -> RuleBook:
    text, key = read_text(path, "rules file"), ""
    try:
        entries: dict[str, Any] = {}
        for key, value in parse_toml(text).items():
            if (known := _file_key(key)) in entries:
                raise InputError("It is given twice.")
            if not isinstance(value, dict if known == "options" else str):
                raise InputError("It must be a table." if known == "options" else "It takes text.")
            entries[known] = match_name(value, PRESETS, "preset") if known == "preset" else value
        key = ""
        if "preset" not in entries:
            raise InputError(
                'It needs a preset to start from, above any [options]: preset = "muggins".'
            )
        so_far, changes = {}, {}
        for key, value in entries.get("options", {}).items():
            so_far[key] = value  # one more at a time, to know which is at fault
            changes = parse_options(entries["preset"], so_far)
    except InputError as error:
        line = line_of(text, key)
        where = f", key '{printable(key)}'{f' at line {line}' if line else ''}" if key else ""
        raise InputError(f"In '{path}'{where}: {error}") from None
    return RuleBook(entries["preset"], changes, entries.get("name", "").strip(), str(path))


def _file_key(key: str) -> str:
    try:
        return match_name(key, ("preset", "name", "options"), "key")
    except InputError as error:
        raise InputError(
            f"{error} Rules go under [options], and --players gives the players."
        ) from None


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
