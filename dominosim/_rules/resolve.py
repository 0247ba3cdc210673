"""From a preset, a player count and some changes to a full set of rules that can be played."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dominosim._errors import InputError
from dominosim._names import match_name
from dominosim._rules.options import MAX_ROUNDS, OPTIONS, PLAYERS, Value
from dominosim._rules.presets import PRESETS
from dominosim._scalars import parse_whole
from dominosim._text import as_typed

# An exact longest chain is too slow to find in hands much larger than this.
_MAX_HAND_FOR_LONGEST = 20


def _tiles_in_set(highest_double: int) -> int:
    return (highest_double + 1) * (highest_double + 2) // 2


@dataclass(frozen=True)
class Rules:
    """Every option's value, for one number of players."""

    preset: str
    players: int
    options: Mapping[str, Value]

    def __hash__(self) -> int:
        return hash((self.preset, self.players, frozenset(self.options.items())))

    @property
    def family(self) -> str:
        return PRESETS[self.preset].family

    @property
    def teams(self) -> bool:
        return bool(self.options.get("teams"))

    @property
    def sides(self) -> int:
        return 2 if self.teams else self.players

    @property
    def tiles_choose_first(self) -> bool:
        if self.family == "line":
            return self.options["lead"] == "double"
        return self.options["engine"] == "heaviest" and self.options["starter"] == "holder"

    @property
    def changes(self) -> dict[str, Value]:
        """The fewest options that turn the preset into these rules."""
        defaults = _defaults(self.preset, self.players, self.options)
        return {key: value for key, value in self.options.items() if value != defaults[key]}

    def describe(self) -> str:
        options = " ".join(f"{key}={as_typed(value)}" for key, value in self.options.items())
        return f"{self.preset}, {self.players} players: {options}"

    def to_dict(self) -> dict[str, Any]:
        return {"preset": self.preset, "players": self.players, "options": dict(self.options)}

    @staticmethod
    def from_dict(stored: Mapping[str, Any]) -> "Rules":
        return resolve_rules(stored["preset"], stored["players"], stored["options"])


def resolve_rules(
    preset: str, players: int | None = None, options: Mapping[str, object] | None = None
) -> Rules:
    """Apply `options` to a preset. Two play a line game by default; four with teams or trains."""
    preset = match_name(preset, PRESETS, "preset")
    family = PRESETS[preset].family
    given = _parse_options(preset, options or {})
    if players is None:
        players = 4 if family == "train" or given.get("teams") else 2
    count, allowed = parse_whole(players), PLAYERS[family]
    if count is None or count not in allowed:
        raise InputError(f"{preset} takes {allowed[0]} to {allowed[-1]} players; got {players}.")
    rules = Rules(preset, count, _defaults(preset, count, given) | given)
    _check_deal(rules)
    (_check_line if family == "line" else _check_train)(rules)
    return rules


def _parse_options(preset: str, typed: Mapping[str, object]) -> dict[str, Value]:
    if not isinstance(typed, Mapping):
        raise InputError(f"Options are a mapping such as {{'target': 100}}; got {typed!r}.")
    known = OPTIONS[PRESETS[preset].family]
    given: dict[str, Value] = {}
    for name, typed_value in typed.items():
        key = match_name(name, known, f"{preset} rule")
        value = known[key].parse(key, typed_value)
        if given.setdefault(key, value) != value:
            raise InputError(f"Rule '{key}' is given twice, as {given[key]} and as {value}.")
    return given


def _defaults(preset: str, players: int, given: Mapping[str, Value]) -> dict[str, Value]:
    """The preset's values, with `rounds` following the option that it depends on."""
    defaults = PRESETS[preset].for_players(players)
    if preset == "block" and given.get("target"):
        defaults["rounds"] = MAX_ROUNDS
    if preset == "mexican-train-standard" and "set" in given:
        defaults["rounds"] = int(given["set"]) + 1
    return defaults


def _check_deal(rules: Rules) -> None:
    highest, hand = int(rules.options["set"]), int(rules.options["hand"])
    set_aside = rules.options.get("engine") == "countdown"
    tiles = _tiles_in_set(highest) - set_aside
    if rules.players * hand <= tiles:
        return
    most = tiles // rules.players
    fits = most >= (1 if rules.family == "line" else 2)
    raise InputError(
        f"{rules.players} hands of {hand} need {rules.players * hand} tiles, but a double-{highest}"
        f" set has {tiles}{' besides the engine' if set_aside else ''}."
        f" Use {f'hand={most} or less' if fits else 'fewer players'}, or a larger set."
    )


def _check_line(rules: Rules) -> None:
    options = rules.options
    if rules.teams and rules.players != 4:
        raise InputError(f"teams=true needs 4 players; got {rules.players}.")
    if options["award"] != "none":
        return
    if options["multiple"] == 0:
        raise InputError(
            "Nobody can score with multiple=0 and award=none. Give a multiple or an award."
        )
    if options["hand"] == 1 and 2 * int(options["set"]) < int(options["multiple"]):
        raise InputError(
            "Nobody can score: with hand=1 the lead ends the round, no tile of this set counts"
            f" {options['multiple']}, and award=none. Use a larger hand or set, or give an award."
        )


def _check_train(rules: Rules) -> None:
    hand = int(rules.options["hand"])
    if rules.options["opening"] == "longest" and hand > _MAX_HAND_FOR_LONGEST:
        raise InputError(
            f"opening=longest takes hands of up to {_MAX_HAND_FOR_LONGEST} tiles; got hand={hand}."
            " Use a smaller hand or opening=chain."
        )
