from typing import Annotated, Any

from typer import Option

from dominosim._cli import options as opt
from dominosim._cli.answers import Plots, show_answer

Games = Annotated[str, Option("--games", metavar="N", help="Games at each table.")]


@opt.plays_games
def command(
    rules: opt.Rules,
    agents: opt.Agents,
    players: opt.Players = None,
    games: Games = "2000",
    plots: Plots = None,
    as_json: opt.Json = False,
    **shared: Any,
) -> None:
    """Find which strategy is best, by a round robin on shared deals."""
    from dominosim._commands.tournament import tournament

    result = tournament(rules, agents, players=players, games=games, **shared)
    show_answer(result, as_json, plots)
