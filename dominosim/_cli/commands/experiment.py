from typing import Annotated

from typer import Argument, Option

from dominosim._cli import options as opt
from dominosim._cli.printing import show


def command(
    file: Annotated[str, Argument(metavar="FILE.toml", help="The experiment file.")],
    games: Annotated[
        str | None, Option("--games", metavar="N", help="Use this in place of the file's games.")
    ] = None,
    seed: Annotated[
        str | None, Option("--seed", metavar="S", help="Use this in place of the file's seed.")
    ] = None,
    out: opt.Out = None,
    threads: opt.Threads = None,
    scheduler: opt.Scheduler = None,
    as_json: opt.Json = False,
) -> None:
    """Run a command over the sweep in a TOML file, and stack the results."""
    from dominosim._commands.experiment import experiment

    result = experiment(
        file, games=games, seed=seed, out=opt.folder(out), threads=threads, scheduler=scheduler
    )
    show(result, as_json)
