from typing import Annotated, Any

from typer import Option

from dominosim._cli import options as opt
from dominosim._cli.answers import Plots, show_answer

Games = Annotated[
    str | None,
    Option("--games", metavar="N", help="Default: 100k. With --precision, the most to play."),
]
Precision = Annotated[
    str | None,
    Option(
        "--precision", metavar="P", help="Play until win rates are known to this, such as 0.001."
    ),
]


@opt.plays_games
def command(
    rules: opt.Rules,
    agent: opt.Agent,
    players: opt.Players = None,
    games: Games = None,
    precision: Precision = None,
    plots: Plots = None,
    as_json: opt.Json = False,
    **shared: Any,
) -> None:
    """Measure what moving first is worth, with one agent in every seat."""
    from dominosim._commands.advantage import advantage

    result = advantage(rules, agent, precision=precision, players=players, games=games, **shared)
    show_answer(result, as_json, plots)
