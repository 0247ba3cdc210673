"""An agent's parameters, fitted by self-play."""

from collections.abc import Iterable, Sequence
from functools import partial

from dominosim._errors import InputError
from dominosim._inputs import (
    Count,
    Options,
    Out,
    parse_count,
    parse_games,
    parse_log,
    parse_players,
    parse_seed,
)
from dominosim._lineup import Player, resolve_agent
from dominosim._match import Match
from dominosim._questions.cells import columns, par_text, rate_cells, rate_text
from dominosim._questions.fitting import Fit, parameters_to_fit, population
from dominosim._questions.seating import against_copies, name_opponents
from dominosim._questions.watch import tally_games
from dominosim._result import Result, Table
from dominosim._rules import resolve_rules
from dominosim._runner import Job, Session
from dominosim._stats.tally import Tally
from dominosim._text import as_typed, counted

# The confirmation plays deals from 0 up, as a run does, and no run reaches this far.
_FIRST_SEARCH_DEAL = 10**13
_USUAL_BATCH = 4000
_FEWEST_GENERATIONS = 10
_CONFIRMATION_SHARE = 10


def optimize(
    rules: str,
    agent: object,
    *,
    against: object = None,
    param: Iterable[str] | None = None,
    players: Count | None = None,
    games: Count = 2_000_000,
    batch: Count | None = None,
    seed: Count = 0,
    options: Options = None,
    out: Out = None,
    log: str = "games",
    threads: Count | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> Result:
    """Fit an agent's numeric parameters, or those named in `param`, with CMA-ES.

    Candidates play `against`, by default the agent as given: `batch` games each on the same
    deals, and about `games` in all. A tenth as many again confirm the result on fresh deals.
    The result has the fitted spec as `agent`, its `win_rate`, `low` and `high` over the
    confirmation's `games`, whether it is `improved`, and the tables `outcome` and `parameters`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    start = resolve_agent(agent)
    opponent = start if against is None else resolve_agent(against)
    names, total = parameters_to_fit(start, resolved, param), parse_games(games)
    asked_batch = None if batch is None else parse_count(batch, "batch")
    job = Job(
        "optimize",
        resolved,
        (start, opponent),
        parse_seed(seed),
        parse_log(log),
        settings={
            "against": None if against is None else opponent.label,
            "param": names if param else None,
            "players": resolved.players,
            "batch": asked_batch,
        },
        limits={"games": total},
        words=(start.label,),
    )
    size = population(len(names))
    if asked_batch and size * asked_batch > total:
        raise InputError(
            f"One generation is {size} candidates of {counted(asked_batch, 'game')} each, more "
            f"than the {total:,} asked for in all. Raise --games or lower --batch."
        )
    each = asked_batch or min(_USUAL_BATCH, max(1, total // (size * _FEWEST_GENERATIONS)))
    deals = -(-each // resolved.players)
    generations = max(1, total // (size * deals * resolved.players))
    confirming = max(1, total // _CONFIRMATION_SHARE)
    with Session(job, out=out, threads=threads, scheduler=scheduler, progress=progress) as session:
        session.expect(generations * size * deals * resolved.players)
        fit = Fit(start, names, job.seed)
        for generation in range(generations):
            fit.step(partial(_win_rates, session, opponent, generation, deals))
        fitted = fit.best()
        # Against itself the starting agent is at par by symmetry, and need not play.
        confirmed = [fitted] if opponent == start else [fitted, start]
        session.expect(confirming * len(confirmed))
        tallies = [
            tally_games(session, _match(job, player, opponent, job.log), confirming, player.label)
            for player in confirmed
        ]
        return _finish(session, fitted, names, tallies, generations)


def _match(job: Job, candidate: Player, opponent: Player, log: str) -> Match:
    return Match(job.rules, against_copies(job.rules, candidate, opponent), job.seed, log)


def _win_rates(
    session: Session, opponent: Player, generation: int, deals: int, candidates: Sequence[Player]
) -> list[float]:
    """Score a generation, all on the same deals, which no other generation sees."""

    def play() -> list[float]:
        matches = [_match(session.job, candidate, opponent, "games") for candidate in candidates]
        tallies = [Tally(match.rules.players, match.games_per_deal) for match in matches]
        first = _FIRST_SEARCH_DEAL + generation * deals
        for index, played in session.play((match, first, deals) for match in matches):
            tallies[index].add(played.tables["games"])
        par = 1 / session.job.rules.sides
        return [par if t.games_per_deal == 1 else t.win_rate(0).value for t in tallies]

    return list(session.remember(f"generation {generation} of {deals} deals", play))


def _finish(
    session: Session, fitted: Player, names: list[str], tallies: list[Tally], generations: int
) -> Result:
    rules, (start, opponent) = session.job.rules, session.job.agents
    rates = [tally.win_rate(0) for tally in tallies]
    par, rate = 1 / rules.sides, rates[0]
    improved = fitted != start and rate.low > (rates[1].high if rates[1:] else par)
    before = f"wins {rate_text(rates[1])}" if rates[1:] else f"is at par, {par_text(rules.sides)}"
    verdict = "That is a real gain." if improved else "That shows no gain; more games may find one."
    outcome = list(zip((("fitted", fitted), ("start", start)), rates, strict=False))
    values = [(name, start.params[name], fitted.params[name]) for name in names]
    headings = ("parameter", "start", "fitted")
    return session.finish(
        tables={
            "outcome": Table(
                rows=[
                    {"version": version, "agent": player.label, **columns("win_rate", estimate)}
                    for (version, player), estimate in outcome
                ],
                shown=[{"version": v, **rate_cells(estimate)} for (v, _), estimate in outcome],
            ),
            "parameters": Table(
                rows=[dict(zip(headings, row, strict=True)) for row in values],
                shown=[dict(zip(headings, map(as_typed, row), strict=True)) for row in values],
            ),
        },
        values={
            "agent": fitted.label,
            **columns("win_rate", rate),
            "games": tallies[0].games,
            "par": par,
            "improved": improved,
            "generations": generations,
        },
        answer=(
            f"On fresh deals against {name_opponents(rules, opponent.label)}, the fitted agent"
            f" wins {rate_text(rate, par)}; the starting one {before}. {verdict}"
        ),
        notes=[f"The fitted agent is {fitted.label}"],
    )
