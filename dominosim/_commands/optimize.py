"""An agent's parameters, fitted by self-play."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from dominosim._base.errors import InputError
from dominosim._base.inputs import (
    Count,
    Options,
    Out,
    match_name,
    parse_count,
    parse_games,
    parse_log,
    parse_players,
    parse_seed,
)
from dominosim._base.text import as_typed, counted
from dominosim._commands.plan import Plan, against_copies, name_opponents, plays_games, tally_games
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._players.definition import Parameter
from dominosim._players.player import Player, resolve_agent
from dominosim._runs.match import Match
from dominosim._runs.result import Result, ResultTable
from dominosim._runs.session import Session, Venue
from dominosim._runs.spec import RunSpec
from dominosim._stats.formatting import columns, par_text, rate_cells, rate_text
from dominosim._stats.tally import Tally

# The confirmation plays deals from 0 up, as a run does, and no run reaches this far.
_FIRST_SEARCH_DEAL = 10**13
_USUAL_BATCH = 4000
_FEWEST_GENERATIONS = 10
_CONFIRMATION_SHARE = 10
_FIRST_STEP = 0.4  # as a share of each parameter's scale
_DIGITS = 3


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
    deals = -(-each // resolved.players)
    generations = max(1, total // (size * deals * resolved.players))
    confirming = max(1, total // _CONFIRMATION_SHARE)

    def play(session: Session) -> Result:
        session.expect(generations * size * deals * resolved.players)
        fit = Fit(start, names, spec.seed)
        for generation in range(generations):
            fit.step(partial(_win_rates, session, opponent, generation, deals))
        fitted = fit.best()
        # Against itself the starting agent is at par by symmetry, and need not play.
        confirmed = [fitted] if opponent == start else [fitted, start]
        session.expect(confirming * len(confirmed))
        tallies = [
            tally_games(session, _match(spec, player, opponent, spec.log), confirming, player.label)
            for player in confirmed
        ]
        return _finish(session, fitted, names, tallies, generations)

    return Plan(spec, Venue(out, threads, scheduler, progress, backend), play)


def _match(spec: RunSpec, candidate: Player, opponent: Player, log: str) -> Match:
    return Match(spec.rules, against_copies(spec.rules, candidate, opponent), spec.seed, log)


def _win_rates(
    session: Session, opponent: Player, generation: int, deals: int, candidates: Sequence[Player]
) -> list[float]:
    """Score a generation, all on the same deals, which no other generation sees."""

    def play() -> list[float]:
        matches = [_match(session.spec, candidate, opponent, "games") for candidate in candidates]
        tallies = [Tally(match.rules.players, match.games_per_deal) for match in matches]
        first = _FIRST_SEARCH_DEAL + generation * deals
        for index, played in session.play((match, first, deals) for match in matches):
            tallies[index].add(played.tables["games"])
        par = 1 / session.spec.rules.sides
        return [par if t.games_per_deal == 1 else t.win_rate(0).value for t in tallies]

    return list(session.remember(f"generation {generation} of {deals} deals", play))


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


def parameters_to_fit(player: Player, rules: Rules, asked: Iterable[str] | None) -> list[str]:
    """By default the real-valued ones that matter here: whole numbers are mostly budgets."""
    declared = player.definition.parameters
    numeric = {key: p for key, p in declared.items() if type(p.default) in (int, float)}
    if not numeric:
        raise InputError(
            f"{player.name} has no numeric parameter to fit. Give it arguments with defaults,"
            " as in agent(view, rng, greed=1.0)."
        )
    if asked:
        typed = [asked] if isinstance(asked, str) else asked
        names = (name for item in typed for name in str(item).split(","))
        what = f"numeric parameter of {player.name}:"
        return list(dict.fromkeys(match_name(name, numeric, what) for name in names))
    relevant = [key for key, p in numeric.items() if p.family in (None, rules.family)]
    return [key for key in relevant if isinstance(numeric[key].default, float)] or relevant


def population(dimensions: int) -> int:
    """Twice CMA-ES's usual size, since win rates are noisy."""
    return 2 * (4 + int(3 * math.log(dimensions)))


class Fit:
    """A search in units of each parameter's own scale, so that one step size suits them all."""

    def __init__(self, start: Player, names: Sequence[str], seed: int) -> None:
        import cma  # it imports matplotlib

        self._start, self._names = start, names
        self._means: list[Sequence[float]] = []
        normal = np.random.default_rng(seed).standard_normal
        options = {
            "popsize": population(len(names)),
            "randn": lambda *shape: normal(shape),
            "seed": math.nan,  # or it would reseed NumPy's global generator
            "verbose": -9,
        }
        # CMA-ES needs two dimensions; a spare one does no harm.
        origin = [0.0] * max(len(names), 2)
        self._strategy = cma.CMAEvolutionStrategy(origin, _FIRST_STEP, options)

    def step(self, score: Callable[[list[Player]], Sequence[float]]) -> None:
        """Run one generation. Higher scores are better."""
        points = self._strategy.ask()
        scores = score([self._player(point) for point in points])
        self._strategy.tell(points, [-value for value in scores])
        self._means.append(self._strategy.mean.copy())

    def best(self) -> Player:
        """The average of the latest means: the best candidate seen is mostly the luckiest."""
        return self._player(np.mean(self._means[-max(1, len(self._means) // 3) :], axis=0))

    def _player(self, point: Sequence[float]) -> Player:
        declared, start = self._start.definition.parameters, self._start.params
        return self._start.with_params(
            **{
                name: _value(declared[name], float(start[name]), float(offset))
                for name, offset in zip(self._names, point, strict=False)
            }
        )


def _value(parameter: Parameter, start: float, offset: float) -> float:
    low = -math.inf if parameter.low is None else parameter.low
    high = math.inf if parameter.high is None else parameter.high
    whole = isinstance(parameter.default, int)
    scale = max(abs(start), 3.0) if whole else abs(start) or 1.0
    value = start + offset * min(scale, high - low)
    return min(max(round(value) if whole else float(f"{value:.{_DIGITS}g}"), low), high)
