"""The presets and their options."""

import json
from collections.abc import Iterator

from dominosim._base.errors import InputError
from dominosim._base.inputs import Count, Options, parse_players
from dominosim._base.text import as_typed, format_table
from dominosim._commands import Printout
from dominosim._engine.families import FAMILIES, PRESETS
from dominosim._engine.rulebook import RuleBook, open_rules
from dominosim._engine.rules import Option, Rules, rule_flags

FLAGS = {
    "preset": ("RULES", "Show only this preset or rules file, with its values."),
    "toml": ("--toml", "Print them as a rules file to start from."),
}
_PRESETS_ABREAST = 4


def command(
    preset: str | None = None,
    *,
    players: Count | None = None,
    options: Options = None,
    toml: bool = False,
) -> Printout:
    if preset is not None:
        book = open_rules(preset).changed(options)
        rules = book.resolve(parse_players(players))
        return Printout(
            _as_file(book, rules, players is not None) if toml else _one(rules), rules.to_dict
        )
    if options or players or toml:
        flags = "--toml needs" if toml else "--rule and --players need"
        raise InputError(f"{flags} a preset, as in: dominosim rules muggins")
    return Printout(_all(), _as_dict)


def _as_file(book: RuleBook, rules: Rules, one_table: bool) -> Iterator[str]:
    yield f'preset = "{book.preset}"'
    yield (
        f"name = {json.dumps(book.name, ensure_ascii=False)}"
        if book.name
        else '# name = "House rules"'
    )
    yield "\n[options]"
    values = {**rules.preset_options(book.preset), **book.changes}
    for key, option in rules.known_options().items():
        value = (
            values[key] if isinstance(values[key], tuple) and not one_table else rules.options[key]
        )
        setting = f"{key} = {json.dumps(value)}"
        about = f"{option.summary}: {option.values}"
        if key in rules.following(book.preset) and key not in book.changes:
            yield f"# {setting}  # {about}. Left out, it follows the other options"
        else:
            yield f"{setting:<26}  # {about}"


def _about(option: Option) -> dict[str, str]:
    return {"values": option.values, "meaning": option.summary}


def _as_dict() -> dict[str, object]:
    presets = {
        name: {
            "family": family.family,
            "summary": preset.summary,
            "options": family.preset_options(name),
        }
        for family in FAMILIES.values()
        for name, preset in family.presets.items()
    }
    options = {
        name: {key: _about(option) for key, option in family.known_options().items()}
        for name, family in FAMILIES.items()
    }
    return {"presets": presets, "options": options}


def _one(rules: Rules) -> Iterator[str]:
    known = rules.known_options()
    rows = [
        {"option": key, "value": as_typed(value), **_about(known[key])}
        for key, value in rules.options.items()
    ]
    about = rules.presets[rules.preset].summary
    if rules.changes:  # which may make the preset's own words untrue
        about = f"changed by {rule_flags(rules.changes)}"
    yield f"{rules.describe().rpartition(': ')[0]}: {about}\n"
    yield format_table(rows)


def _all() -> Iterator[str]:
    games = [{"preset": name, "game": PRESETS[name].presets[name].summary} for name in PRESETS]
    yield format_table(games)
    for family in FAMILIES.values():
        names = list(family.presets)
        for start in range(0, len(names), _PRESETS_ABREAST):
            presets = {
                name: family.preset_options(name) for name in names[start:][:_PRESETS_ABREAST]
            }
            rows = [
                {f"{family.family} option": key}
                | {name: _cell(values[key]) for name, values in presets.items()}
                | ({} if start else {"values": option.values})
                for key, option in family.known_options().items()
            ]
            yield f"\n{format_table(rows)}"
    yield "\n7/5/5 gives the value for 2/3/4 players. Change any option with --rule KEY=VALUE."
    yield "`dominosim rules muggins` says what each option means, and --toml prints a rules file."


def _cell(value: object) -> str:
    return "/".join(map(str, value)) if isinstance(value, tuple) else as_typed(value)
