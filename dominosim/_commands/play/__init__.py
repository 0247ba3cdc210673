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
from dominosim._commands.saves import PERSON, Save, read_save
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import RulesName, open_rules
from dominosim._engine.rules import Rules
from dominosim._game.game import Game
from dominosim._game.table import name_seats, rules_of
from dominosim._players.player import Player, resolve_agent
from dominosim._render.snapshot import short_name
from dominosim._render.text import wrapped
from dominosim._runs.progress import announcing_compilation
from dominosim._runs.spec import RunSpec

_OPPONENT = "heuristic"
_ADVISER = "expert"
_FRESH_SEEDS = 10**9


FLAGS = {
    "rules": ("RULES", "A preset or a rules file. See `dominosim rules`. Not needed to resume."),
    "agents": ("AGENT...", "One agent for each opponent, or one for them all. Default: heuristic."),
    "players": ("--players N", "Players at the table, you included."),
    "seat": ("--seat N", "Your seat, from 0."),
    "seed": ("--seed S", "Fixes the tiles. Default: new ones each time."),
    "hint": ("--hint AGENT", "Who gives hints. Default: expert."),
    "resume": ("--resume FILE", "Carry on a game that was saved."),
}


def play(
    rules: RulesName | None = None,
    agents: Sequence[object] = (),
    *,
    players: Count | None = None,
    seat: Count = 0,
    seed: Count | None = None,
    options: Options = None,
    hint: object = None,
    resume: str | None = None,
) -> None:
    """Seat a person among the agents, at this process's terminal."""
    console = terminal_console()
    # A wrong name should fail now, but the default need not be loaded until a hint is wanted.
    adviser = partial(resolve_agent, _ADVISER if hint is None else resolve_agent(hint))
    opponents = [resolve_agent(agent) for agent in agents]
    with announcing_compilation():
        if resume is not None:
            saved = read_save(resume)
            _check_resumed(saved, rules, len(agents), players, seed, options)
            game, drawn = saved.game, None
            seat = parse_count(seat, "seat", 0) or saved.seat or 0
            opponents = opponents or [*saved.opponents()]
        elif rules is None:
            raise InputError("Name the rules, as in `dominosim play muggins`, or give --resume.")
        else:
            table = _table_for(rules, len(agents), parse_players(players), options)
            drawn = secrets.randbelow(_FRESH_SEEDS) if seed is None else parse_seed(seed)
            game = Game(table.preset, players=table.players, options=table.options, seed=drawn)
    own = parse_count(seat, "seat", 0, game.players - 1)
    bots = _seat_bots(game, own, opponents or [resolve_agent(_OPPONENT)])
    for line in (rules_of(game).describe(), HELP):
        console.write(wrapped(line, console.width()))
    names = tuple(short_name(bots[s].label) if s in bots else PERSON for s in range(game.players))
    sitting = Sitting(game, own, bots, adviser, console)
    for position in (*game.finished_rounds, game):
        name_seats(position, names)
    if resume is not None:
        sitting.file = resume
        sitting.skip_finished_rounds()
    sitting.play()
    if drawn is not None:
        again = RunSpec("play", table, [*bots.values()], drawn, settings={"seat": own or None})
        console.write(f"To play the same tiles again: {again.command_line}")


def _seat_bots(game: Game, own: int, opponents: list[Player]) -> dict[int, Player]:
    seats = [seat for seat in range(game.players) if seat != own]
    return dict(
        zip(seats, opponents * len(seats) if len(opponents) == 1 else opponents, strict=True)
    )


def _check_resumed(
    saved: Save,
    rules: RulesName | None,
    agents: int,
    players: Count | None,
    seed: Count | None,
    options: Options,
) -> None:
    game = saved.game
    if players is not None or seed is not None or options:
        raise InputError(
            "A saved game has its own rules and tiles. Leave out --players, --rule and --seed."
        )
    if rules is not None:
        book = open_rules(rules)
        if book.preset != game.preset:
            raise InputError(f"The saved game is one of {game.preset}, not {rules}.")
        # A bare preset only has to be named before the agents, but a file says what to play by.
        if book.file and book.resolve(game.players) != rules_of(game):
            raise InputError(
                f"The saved game's rules are not those in '{rules}'. Give {game.preset} in its "
                f"place, to carry on under {rules_of(game).describe()}."
            )
    if agents not in (0, 1, game.players - 1):
        raise InputError(
            f"The saved game has {game.players} players, you included. "
            "Give one agent for each opponent, or one for them all."
        )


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
