"""A person against bots."""

import secrets
from collections.abc import Sequence
from functools import partial

from dominosim._base.errors import InputError
from dominosim._base.inputs import (
    Count,
    Options,
    parse_count,
    parse_players,
    parse_seed,
)
from dominosim._commands.play.terminal import HELP, Sitting, terminal_console
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import RulesName, open_rules
from dominosim._engine.rules import Rules
from dominosim._game.game import Game
from dominosim._game.table import name_seats
from dominosim._players.player import resolve_agent
from dominosim._render.snapshot import short_name
from dominosim._render.text import wrapped
from dominosim._runs.progress import announcing_compilation
from dominosim._runs.spec import RunSpec

_OPPONENT = "heuristic"
_ADVISER = "expert"
_FRESH_SEEDS = 10**9


FLAGS = {
    "agents": ("AGENT...", "One agent for each opponent, or one for them all. Default: heuristic."),
    "players": ("--players N", "Players at the table, you included."),
    "seat": ("--seat N", "Your seat, from 0."),
    "seed": ("--seed S", "Fixes the tiles. Default: new ones each time."),
    "hint": ("--hint AGENT", "Who gives hints. Default: expert."),
}


def play(
    rules: RulesName,
    agents: Sequence[object] = (),
    *,
    players: Count | None = None,
    seat: Count = 0,
    seed: Count | None = None,
    options: Options = None,
    hint: object = None,
) -> None:
    """Seat a person among the agents, at this process's terminal."""
    console = terminal_console()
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
    names = tuple(
        short_name(bots[s].label) if s in bots else "you" for s in range(resolved.players)
    )
    for position in (*game.finished_rounds, game):
        name_seats(position, names)
    for line in (resolved.describe(), HELP):
        console.write(wrapped(line, console.width()))
    Sitting(game, own, bots, adviser, console).play()
    again = RunSpec("play", resolved, opponents, drawn, settings={"seat": own or None})
    console.write(f"To play the same tiles again: {again.command_line}")


def _table_for(rules: RulesName, agents: int, players: int | None, options: Options) -> Rules:
    """There is one agent for each opponent, or one for them all."""
    book = open_rules(rules).changed(options)
    preset = book.preset
    if agents > 1 and players not in (None, agents + 1):
        raise InputError(
            f"You and {agents} agents make {agents + 1} players, not {players}. "
            "Give one agent for each opponent, or one for them all."
        )
    if players is None and agents:
        # Only teams change the number of players where two usually play.
        for_two = PRESETS[preset].usual_players == 2
        players = None if for_two and agents == 1 else agents + 1
    allowed = PRESETS[preset].table_sizes
    if players is not None and players not in allowed:
        raise InputError(
            f"{preset} takes {allowed[0]} to {allowed[-1]} players, you included; got {players}."
        )
    return book.resolve(players)
