from typing import Any

from dominosim._cli import options as opt
from dominosim._cli.printing import show


@opt.plays_games
def command(
    rules: opt.Rules,
    agents: opt.Agents,
    games: opt.Games = "10k",
    as_json: opt.Json = False,
    **shared: Any,
) -> None:
    """Play one line-up, one agent a player, and store the games."""
    from dominosim._commands.run import run

    show(run(rules, agents, games=games, **shared), as_json)
