"""A person against bots."""

import secrets
from collections.abc import Sequence
from functools import partial

from dominosim._errors import InputError
from dominosim._inputs import Count, Options, parse_count, parse_players, parse_seed
from dominosim._lineup import resolve_agent
from dominosim._names import match_name
from dominosim._rules import PRESETS, Rules, resolve_rules
from dominosim._rules.options import PLAYERS
from dominosim._runner.job import Job
from dominosim._show.notice import announcing_compilation
from dominosim._show.terminal import HELP, Console, Sitting
from dominosim._show.text import wrapped
from dominosim._show.words import short_name
from dominosim._step.game import Game

_OPPONENT = "heuristic"
_ADVISER = "expert"
_FRESH_SEEDS = 10**9


def play(
    rules: str,
    agents: Sequence[object],
    console: Console,
    *,
    players: Count | None = None,
    options: Options = None,
    seat: Count = 0,
    seed: Count | None = None,
    hint: object = None,
) -> Game:
    """Seat a person among the agents, and return the game as it stood when they finished."""
    resolved = _table_for(rules, len(agents), parse_players(players), options)
    own = parse_count(seat, "seat", 0, resolved.players - 1)
    drawn = secrets.randbelow(_FRESH_SEEDS) if seed is None else parse_seed(seed)
    opponents = [resolve_agent(agent) for agent in agents or [_OPPONENT]]
    if len(opponents) == 1:
        opponents *= resolved.players - 1
    # A wrong name should fail now, but the default need not be loaded until a hint is wanted.
    adviser = partial(resolve_agent, _ADVISER if hint is None else resolve_agent(hint))
    bots = dict(zip((s for s in range(resolved.players) if s != own), opponents, strict=True))
    with announcing_compilation():
        game = Game(resolved.preset, players=resolved.players, options=resolved.options, seed=drawn)
    game._names = tuple(
        short_name(bots[s].label) if s in bots else "you" for s in range(resolved.players)
    )
    for line in (resolved.describe(), HELP):
        console.write(wrapped(line, console.width()))
    Sitting(game, own, bots, adviser, console).play()
    again = Job("play", resolved, opponents, drawn, settings={"seat": own or None})
    console.write(f"To play the same tiles again: {again.command_line}")
    return game


def _table_for(preset: str, agents: int, players: int | None, options: Options) -> Rules:
    """There is one agent for each opponent, or one for them all."""
    preset = match_name(preset, PRESETS, "preset")
    if agents > 1 and players not in (None, agents + 1):
        raise InputError(
            f"You and {agents} agents make {agents + 1} players, not {players}. "
            "Give one agent for each opponent, or one for them all."
        )
    if players is None and agents:
        # Only teams change the default number of players in a line game.
        line = PRESETS[preset].family == "line"
        players = None if line and agents == 1 else agents + 1
    allowed = PLAYERS[PRESETS[preset].family]
    if players is not None and players not in allowed:
        raise InputError(
            f"{preset} takes {allowed[0]} to {allowed[-1]} players, you included; got {players}."
        )
    return resolve_rules(preset, players, options)
