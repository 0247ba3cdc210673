"""A bot of a given difficulty."""

from dominosim._inputs import (
    Count,
    Options,
    Out,
    parse_games,
    parse_log,
    parse_players,
    parse_rate,
    parse_seed,
)
from dominosim._lineup import resolve_agent
from dominosim._questions.tuning import Tuning
from dominosim._result import Result
from dominosim._rules import resolve_rules
from dominosim._runner import Job, Session


def tune(
    rules: str,
    *,
    against: object,
    win_rate: float | str,
    players: Count | None = None,
    games: Count | None = None,
    seed: Count = 0,
    options: Options = None,
    out: Out = None,
    log: str = "games",
    threads: Count | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> Result:
    """Find the `bot` that wins `win_rate` of its games against an agent, and confirm it.

    `games` is the length of the confirmation: by default 20,000, or 1,000 if either side searches.
    The result has the bot's spec as `agent`, its confirmed `win_rate`, `low` and `high`, whether
    the target was `reached`, and the tables `outcome` and `probes`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    opponent, bot = resolve_agent(against), resolve_agent("bot")
    target = parse_rate(win_rate, "win-rate")
    asked = None if games is None else parse_games(games)
    job = Job(
        "tune",
        resolved,
        (opponent, bot),
        parse_seed(seed),
        parse_log(log),
        settings={"against": opponent.label, "win_rate": target, "players": resolved.players},
        limits={"games": asked},
        words=(),
    )
    with Session(job, out=out, threads=threads, scheduler=scheduler, progress=progress) as session:
        return Tuning(session, job, target, asked).run()
