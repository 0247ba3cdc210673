from typing import Annotated

from typer import Argument

from dominosim._cli import options as opt
from dominosim._cli.printing import print_json
from dominosim._errors import InputError
from dominosim._inputs import parse_players
from dominosim._rules import OPTIONS, PRESETS, Rules, resolve_rules
from dominosim._text import as_typed, format_table


def command(
    preset: Annotated[
        str | None, Argument(metavar="RULES", help="Show only this preset, with its values.")
    ] = None,
    players: opt.Players = None,
    rule: opt.Rule = None,
    as_json: opt.Json = False,
) -> None:
    """List the presets and their options, or check one set of rules."""
    if preset is not None:
        _show_one(resolve_rules(preset, parse_players(players), opt.rule_options(rule)), as_json)
    elif rule or players:
        raise InputError("--rule and --players need a preset, as in: dominosim rules muggins")
    elif as_json:
        presets = {name: vars(about) for name, about in PRESETS.items()}
        options = {
            family: {key: _about(family, key) for key in OPTIONS[family]} for family in OPTIONS
        }
        print_json({"presets": presets, "options": options})
    else:
        _show_all()


def _about(family: str, key: str) -> dict[str, str]:
    return {"values": OPTIONS[family][key].values, "meaning": OPTIONS[family][key].summary}


def _show_one(rules: Rules, as_json: bool) -> None:
    if as_json:
        print_json(rules.to_dict())
        return
    rows = [
        {"option": key, "value": as_typed(value), **_about(rules.family, key)}
        for key, value in rules.options.items()
    ]
    print(f"{rules.preset}, {rules.players} players: {PRESETS[rules.preset].summary}\n")
    print(format_table(rows))


def _show_all() -> None:
    print(format_table([{"preset": name, "game": p.summary} for name, p in PRESETS.items()]))
    for family, options in OPTIONS.items():
        presets = {name: p.options for name, p in PRESETS.items() if p.family == family}
        rows = [
            {f"{family} option": key}
            | {name: _cell(values[key]) for name, values in presets.items()}
            | {"values": options[key].values}
            for key in options
        ]
        print(f"\n{format_table(rows)}")
    print("\n7/5/5 gives the value for 2/3/4 players. Change any option with --rule KEY=VALUE.")
    print("`dominosim rules muggins` says what each option means.")


def _cell(value: object) -> str:
    return "/".join(map(str, value)) if isinstance(value, tuple) else as_typed(value)
