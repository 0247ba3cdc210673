from typing import Annotated

from typer import Option

from dominosim._cli import options as opt
from dominosim._cli.answers import Plots, show_answer

Games = Annotated[str, Option("--games", metavar="N", help="Games at each table.")]


def command(
    rules: opt.Rules,
    agents: opt.Agents,
    players: opt.Players = None,
    games: Games = "2000",
    seed: opt.Seed = "0",
    rule: opt.Rule = None,
    out: opt.Out = None,
    plots: Plots = None,
    log: opt.Log = "games",
    threads: opt.Threads = None,
    scheduler: opt.Scheduler = None,
    as_json: opt.Json = False,
) -> None:
    """Find which strategy is best, by a round robin on shared deals."""
    from dominosim._commands.tournament import tournament

    result = tournament(
        rules,
        agents,
        players=players,
        games=games,
        seed=seed,
        options=opt.rule_options(rule),
        out=opt.folder(out),
        log=log,
        threads=threads,
        scheduler=scheduler,
    )
    show_answer(result, as_json, plots)
