"""An agent's parameters, fitted by self-play."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from dominosim._base.errors import InputError, StorageError
from dominosim._base.inputs import (
    Count,
    Options,
    Out,
    parse_count,
    parse_games,
    parse_log,
    parse_players,
    parse_seed,
)
from dominosim._base.text import as_typed, counted
from dominosim._commands.optimize.fit import Fit, Values, parameters_to_fit, population
from dominosim._commands.plan import Plan, against_copies, name_opponents, plays_games, tally_games
from dominosim._commands.witness import check_witness
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._players.player import Player, resolve_agent
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.recheck import plays_differently, users_agents
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec
from dominosim._stats.formatting import columns, par_text, rate_cells, rate_text
from dominosim._stats.tally import Tally
from dominosim._store.result import Result, ResultTable

# The confirmation plays deals from 0 up, as a run does, and no run reaches this far.
_FIRST_SEARCH_DEAL = 10**13
_USUAL_BATCH = 4000
_FEWEST_GENERATIONS = 10
_CONFIRMATION_SHARE = 10
_RECHECKED = 3


FLAGS = {
    "against": ("--against AGENT", "The opponent. Default: the agent as given."),
    "param": ("--param NAME...", "Fit this one; repeatable. Default: all real-valued."),
    "games": ("--games N", "Games for the whole search."),
    "batch": (
        "--batch N",
        "Games for each candidate. Default: up to 4,000, by --games. Set it so that a larger "
        "--games continues the same search.",
    ),
}


@plays_games
def optimize(
    rules: RulesName,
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
    worker_timeout: Count = 60,
    backend: str = "auto",
    progress: bool = True,
) -> Plan:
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
    spec = RunSpec(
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
    deals = -(-each // resolved.sides)  # a deal has a game for each side
    generations = max(1, total // (size * deals * resolved.sides))
    confirming = max(1, total // _CONFIRMATION_SHARE)

    def play(session: Session) -> Result:
        session.expect(generations * size * deals * resolved.sides)
        start, opponent = session.spec.agents
        check_witness(session, _match(spec, start, opponent, "games"), _FIRST_SEARCH_DEAL)
        fitted = _search(session, Fit(start, names, spec.seed), generations, deals)
        # Against itself the starting agent is at par by symmetry, and need not play.
        confirmed = [fitted] if opponent == start else [fitted, start]
        session.expect(confirming * len(confirmed))
        matches = {each: _match(spec, each, opponent, spec.log) for each in confirmed}
        tallies = [
            tally_games(session, matches[each], confirming, each.label, aside=bool(index))
            for index, each in enumerate(confirmed)
        ]
        return _finish(session, fitted, names, tallies, generations)

    return Plan(spec, Execution(out, threads, scheduler, progress, backend, worker_timeout), play)


def _match(spec: RunSpec, candidate: Player, opponent: Player, log: str) -> Match:
    return Match(spec.rules, against_copies(spec.rules, candidate, opponent), spec.seed, log)


def _search(session: Session, fit: Fit, generations: int, deals: int) -> Player:
    """Go through the journal's generations, and play the rest.

    Another version of `cma` may propose other candidates, so the journal has them, and the means.
    """
    keys = [f"generation {generation} of {deals} deals" for generation in range(generations)]
    stored = [*takewhile(bool, map(session.recall, keys))]
    if len(stored) == generations:
        _recheck(session, fit, len(stored) - 1, deals, stored[-1])
        return fit.average([step["mean"] for step in stored])
    means = []
    for generation, key in enumerate(keys):
        candidates = fit.ask()
        if generation < len(stored):
            step = stored[generation]
            if step["candidates"] != candidates:
                raise StorageError(
                    f"'{session.path}' holds a search whose candidates this version of cma or "
                    "NumPy does not repeat. It is left as it is. Install the versions that began "
                    "it, or give another folder as --out."
                )
            if generation == len(stored) - 1:
                _recheck(session, fit, generation, deals, step)
            means.append(fit.tell(step["scores"]))
        else:
            play = partial(_play_generation, session, fit, generation, deals, candidates)
            means.append(session.remember(key, play)["mean"])
    return fit.average(means)


def _play_generation(
    session: Session, fit: Fit, generation: int, deals: int, candidates: list[Values]
) -> dict[str, Any]:
    scores = _win_rates(session, generation, deals, [*map(fit.player, candidates)])
    return {"candidates": candidates, "scores": scores, "mean": fit.tell(scores)}


def _recheck(session: Session, fit: Fit, generation: int, deals: int, step: dict[str, Any]) -> None:
    """Score a few candidates again, since a user's agent may have changed."""
    if session.path and session.can_replay and users_agents(session.spec.agents):
        players = [*map(fit.player, step["candidates"][:_RECHECKED])]
        scores = _win_rates(session, generation, deals, players)
        if not np.allclose(scores, step["scores"][:_RECHECKED], rtol=0, atol=1e-12):
            raise plays_differently(session.path, session.spec.agents, "the search")


def _win_rates(
    session: Session, generation: int, deals: int, candidates: Sequence[Player]
) -> list[float]:
    """Score a generation, all on the same deals, which no other generation sees."""
    spec = session.spec
    matches = [_match(spec, candidate, spec.agents[1], "games") for candidate in candidates]
    tallies = [Tally(match.rules.players, match.games_per_deal) for match in matches]
    first = _FIRST_SEARCH_DEAL + generation * deals
    for index, played in session.play((match, first, deals) for match in matches):
        tallies[index].add(played.tables["games"])
    par = 1 / spec.rules.sides
    return [par if t.games_per_deal == 1 else t.win_rate(0).value for t in tallies]


def _finish(
    session: Session, fitted: Player, names: list[str], tallies: list[Tally], generations: int
) -> Result:
    rules, (start, opponent) = session.spec.rules, session.spec.agents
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
            "outcome": ResultTable(
                rows=[
                    {"version": version, "agent": player.label, **columns("win_rate", estimate)}
                    for (version, player), estimate in outcome
                ],
                shown=[{"version": v, **rate_cells(estimate)} for (v, _), estimate in outcome],
            ),
            "parameters": ResultTable(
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
