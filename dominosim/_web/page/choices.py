"""What the form for a new game offers, and the game that it asks for."""

import secrets
from contextlib import suppress
from typing import Any

from dominosim._base.errors import InputError
from dominosim._base.inputs import match_name, parse_seed
from dominosim._base.text import as_typed
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.rules import MAX_PLAYERS, Number
from dominosim._game.game import Game
from dominosim._game.protocol import SCHEMAS
from dominosim._players.sources import entry_points_by_name
from dominosim._web.moves import AGENT
from dominosim._web.page.visit import PERSON, Visit
from dominosim._web.roster import Roster

LEVELS = ("beginner", "easy", "medium", "hard", "expert")
_FRESH_SEEDS = 2**63  # too many to find the hidden tiles by trying each

NEW_GAME = {
    "type": "object",
    "required": ["rules", "opponents"],
    "additionalProperties": False,
    "properties": {
        **{key: SCHEMAS["Request"]["properties"][key] for key in ("rules", "options")},
        "opponents": {"type": "array", "maxItems": MAX_PLAYERS - 1, "items": AGENT},
        "seed": {"type": ["string", "null"], "maxLength": 100},
    },
}


def offer(roster: Roster) -> dict[str, Any]:
    others = [name for name in entry_points_by_name() if name not in LEVELS]
    return {
        "presets": {name: _preset(name) for name in PRESETS},
        "agents": {"Levels": LEVELS, "Your agents": [*roster.own], "Other agents": others},
    }


def _preset(name: str) -> dict[str, Any]:
    family, tables = PRESETS[name], {}
    for players in family.table_sizes:
        with suppress(InputError):  # teams need four
            options = resolve_rules(name, players).options
            tables[players] = {key: as_typed(value) for key, value in options.items()}
    return {
        "summary": family.presets[name].summary,
        "players": resolve_rules(name).players,
        "tables": tables,
        "options": {
            key: {
                "summary": option.summary,
                "choices": [] if isinstance(option, Number) else option.values.split(", "),
            }
            for key, option in family.known_options().items()
        },
    }


def new_visit(form: dict[str, Any], roster: Roster) -> Visit:
    preset = match_name(form["rules"], PRESETS, "preset")  # never a file
    opponents = [*map(roster.player, form["opponents"])]
    seed = parse_seed(form["seed"]) if "seed" in form else secrets.randbelow(_FRESH_SEEDS)
    game = Game(preset, players=len(opponents) + 1, options=form.get("options"), seed=seed)
    return Visit(game, dict(enumerate(opponents, PERSON + 1)), seed)
