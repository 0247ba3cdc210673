from typing import Annotated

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
    Option("--batch", metavar="N", help="Games for each candidate. Default: up to 4,000."),
]


def command(
    rules: opt.Rules,
    agent: opt.Agent,
    against: Against = None,
    param: Param = None,
    players: opt.Players = None,
    games: Games = "2M",
    batch: Batch = None,
    seed: opt.Seed = "0",
    rule: opt.Rule = None,
    out: opt.Out = None,
    log: opt.Log = "games",
    threads: opt.Threads = None,
    scheduler: opt.Scheduler = None,
    as_json: opt.Json = False,
) -> None:
    """Fit an agent's numeric parameters by self-play, and confirm them on fresh deals."""
    from dominosim._commands.optimize import optimize

    result = optimize(
        rules,
        agent,
        against=against,
        param=param,
        players=players,
        games=games,
        batch=batch,
        seed=seed,
        options=opt.rule_options(rule),
        out=opt.folder(out),
        log=log,
        threads=threads,
        scheduler=scheduler,
    )
    show(result, as_json)
