from typing import Annotated, Any

from typer import Option

from dominosim._cli import options as opt
from dominosim._cli.answers import Plots, show_answer

Margin = Annotated[
    str, Option("--margin", metavar="P", help="Win rates this close to par count as equal.")
]
Games = Annotated[str, Option("--games", metavar="N", help="The most games to play.")]


@opt.plays_games
def command(
    rules: opt.Rules,
    agent: opt.Agent,
    opponent: opt.Agent,
    players: opt.Players = None,
    margin: Margin = "1%",
    games: Games = "10M",
    plots: Plots = None,
    as_json: opt.Json = False,
    **shared: Any,
) -> None:
    """Play two agents until one is clearly better, or they are equal."""
    from dominosim._commands.compare import compare

    result = compare(rules, agent, opponent, margin=margin, players=players, games=games, **shared)
    show_answer(result, as_json, plots)
