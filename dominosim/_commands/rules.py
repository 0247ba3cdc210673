"""The presets and their options."""

from collections.abc import Iterator

from dominosim._base.errors import InputError
from dominosim._base.inputs import Count, Options, parse_players
from dominosim._base.text import as_typed, format_table
from dominosim._commands import Printout
from dominosim._engine.families import FAMILIES, PRESETS, resolve_rules
from dominosim._engine.rules import Option, Rules

FLAGS = {"preset": ("RULES", "Show only this preset, with its values.")}


def command(
    preset: str | None = None, *, players: Count | None = None, options: Options = None
) -> Printout:
    if preset is not None:
        rules = resolve_rules(preset, parse_players(players), options)
        return Printout(_one(rules), rules.to_dict)
    if options or players:
        raise InputError("--rule and --players need a preset, as in: dominosim rules muggins")
    return Printout(_all(), _as_dict)


def _about(option: Option) -> dict[str, str]:
    return {"values": option.values, "meaning": option.summary}


def _as_dict() -> dict[str, object]:
    presets = {
        name: {"family": family.family, "summary": preset.summary, "options": preset.options}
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
    yield f"{rules.preset}, {rules.players} players: {rules.presets[rules.preset].summary}\n"
    yield format_table(rows)


def _all() -> Iterator[str]:
    games = [{"preset": name, "game": PRESETS[name].presets[name].summary} for name in PRESETS]
    yield format_table(games)
    for family in FAMILIES.values():
        rows = [
            {f"{family.family} option": key}
            | {name: _cell(preset.options[key]) for name, preset in family.presets.items()}
            | {"values": option.values}
            for key, option in family.known_options().items()
        ]
        yield f"\n{format_table(rows)}"
    yield "\n7/5/5 gives the value for 2/3/4 players. Change any option with --rule KEY=VALUE."
    yield "`dominosim rules muggins` says what each option means."


def _cell(value: object) -> str:
    return "/".join(map(str, value)) if isinstance(value, tuple) else as_typed(value)
