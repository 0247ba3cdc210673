from typing import Annotated, Any

from typer import Option

from dominosim._cli import options as opt
from dominosim._cli.printing import show

Against = Annotated[
    str | None,
    Option("--against", metavar="AGENT", help="The opponent. Default: the agent as given."),
]
Param = Annotated[
    list[str] | None,
    Option("--param", metavar="NAME", help="Fit this one; repeatable. Default: all real-valued."),
]
Games = Annotated[str, Option("--games", metavar="N", help="Games for the whole search.")]
Batch = Annotated[
    str | None,
    Option(
        "--batch",
        metavar="N",
        help="Games for each candidate. Default: up to 4,000, by --games. Set it so that a larger "
        "--games continues the same search.",
    ),
]


@opt.plays_games
def command(
    rules: opt.Rules,
    agent: opt.Agent,
    against: Against = None,
    param: Param = None,
    players: opt.Players = None,
    games: Games = "2M",
    batch: Batch = None,
    as_json: opt.Json = False,
    **shared: Any,
) -> None:
    """Fit an agent's numeric parameters by self-play, and confirm them on fresh deals."""
    from dominosim._commands.optimize import optimize

    search: dict[str, Any] = {"against": against, "param": param, "games": games, "batch": batch}
    show(optimize(rules, agent, players=players, **search, **shared), as_json)
