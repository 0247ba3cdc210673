from dominosim._cli import options as opt
from dominosim._cli.printing import show


def command(
    rules: opt.Rules,
    agents: opt.Agents,
    games: opt.Games = "10k",
    seed: opt.Seed = "0",
    rule: opt.Rule = None,
    out: opt.Out = None,
    log: opt.Log = "games",
    threads: opt.Threads = None,
    scheduler: opt.Scheduler = None,
    as_json: opt.Json = False,
) -> None:
    """Play one line-up, one agent a player, and store the games."""
    from dominosim._commands.run import run

    result = run(
        rules,
        agents,
        games=games,
        seed=seed,
        options=opt.rule_options(rule),
        out=opt.folder(out),
        log=log,
        threads=threads,
        scheduler=scheduler,
    )
    show(result, as_json)
