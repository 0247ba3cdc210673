"""Random legal rules: for training the general networks, and with other seeds for testing them.

Half are a preset with a few house rules, as people play. The rest take every option at random.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dominosim._base.errors import InputError
from dominosim._engine.families import FAMILIES, PRESETS
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.rules import MAX_ROUNDS, Choice, Rules, tiles_in_set

_SETS = (2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 8, 9, 9, 9, 10, 11, 12, 12, 13, 14, 15)
Draw = Callable[[random.Random], Any]


def _one_of(*values: Any) -> Draw:
    return lambda rng: rng.choice(values)


def _points(rng: random.Random, least: float, most: float) -> int:
    """Even on a log scale, and most often a round number."""
    points = round(least * (most / least) ** rng.random())
    return max(points // 5 * 5, 1) if rng.random() < 0.7 else points


def _sometimes(share: float, draw: Draw) -> Draw:
    return lambda rng: draw(rng) if rng.random() < share else 0


_NUMBERS: dict[str, Draw] = {
    "set": _one_of(*_SETS),
    "draws": _one_of(0, 0, 0, 1, 1, 2, 3, 5, "all", "all", "all"),
    "reserve": _one_of(0, 0, 0, 1, 2, 2, 5, 12),
    "target": _sometimes(
        0.9, lambda rng: _points(rng, *rng.choice([(1, 30), (30, 300), (20, 1000)]))
    ),
    "capicua": _sometimes(0.4, lambda rng: _points(rng, 2, 100)),
    "pass_bonus": _sometimes(0.4, lambda rng: _points(rng, 1, 100)),
    "entry": _sometimes(0.25, lambda rng: _points(rng, 2, 50)),
    "head_start": _sometimes(0.2, lambda rng: _points(rng, 1, 100)),
    "blank": _sometimes(0.6, lambda rng: _points(rng, 10, 100)),
    "exact": _sometimes(0.2, _one_of(1)),
    "multiple": _one_of(0, 0, 0, 5, 5, 5, 3, "both"),
}


def _value(rng: random.Random, rules: Rules, key: str, options: dict[str, Any]) -> Any:
    option = rules.known_options()[key]
    if key == "hand":
        most = max(tiles_in_set(options.get("set", rules.options["set"])) // rules.players, 1)
        return rng.choice(
            [rng.randint(1, most), rng.randint(min(3, most), min(most, 16)), most][
                : 2 + (most <= 14)
            ]
        )
    if key == "rounds":
        return rng.choice(
            [1, 1, 2, 3, 4, 5, 7, 10, 13] + [MAX_ROUNDS] * 12 * ("target" in rules.options)
        )
    if key in _NUMBERS:
        return _NUMBERS[key](rng)
    return rng.choice(option.choices if isinstance(option, Choice) else (False, True))


def _attempt(rng: random.Random, family: str) -> Rules:
    preset = rng.choice([*FAMILIES[family].presets])
    usual = resolve_rules(preset)
    players = usual.players if usual.teams or rng.random() < 0.3 else rng.choice(usual.table_sizes)
    keys = [*usual.options]
    if rng.random() < 0.5:
        keys = sorted(rng.sample(keys, rng.choice([0, 1, 1, 2, 2, 3, 4])), key=keys.index)
    else:
        players = rng.choice(usual.table_sizes)
    base, options = replace(usual, players=players), dict[str, Any]()
    for key in keys:
        options[key] = _value(rng, base, key, options)
    if "teams" in options and players < 4:
        options["teams"] = False
    return resolve_rules(preset, players, options)


def random_rules(seed: int, family: str) -> Iterator[Rules]:
    """Without end. Games of a thousand rounds with no target are left out."""
    rng = random.Random(seed)
    while True:
        try:
            rules = _attempt(rng, family)
        except InputError:
            continue
        if rules.fields["rounds"] < MAX_ROUNDS or rules.options.get("target"):
            yield rules


def every_table() -> Iterator[Rules]:
    for preset, family in PRESETS.items():
        for players in family.table_sizes:
            with suppress(InputError):
                yield resolve_rules(preset, players)
