from typing import Annotated, Any

from typer import Option

from dominosim._cli import options as opt
from dominosim._cli.answers import Plots, show_answer

Against = Annotated[str, Option("--against", metavar="AGENT", help="The bot's opponent.")]
WinRate = Annotated[
    str, Option("--win-rate", metavar="P", help="The share for the bot to win, such as 35%.")
]
Games = Annotated[
    str | None,
    Option("--games", metavar="N", help="Games to confirm on. Default: 20k, or 1k with search."),
]


@opt.plays_games
def command(
    rules: opt.Rules,
    against: Against,
    win_rate: WinRate,
    players: opt.Players = None,
    games: Games = None,
    plots: Plots = None,
    as_json: opt.Json = False,
    **shared: Any,
) -> None:
    """Find the bot that wins a given share of its games against an agent."""
    from dominosim._commands.tune import tune

    result = tune(rules, against=against, win_rate=win_rate, players=players, games=games, **shared)
    show_answer(result, as_json, plots)
