"""Which of two agents is better: a test that stops once the answer is clear."""

from dominosim._base.errors import InputError
from dominosim._base.inputs import (
    Count,
    Options,
    Out,
    parse_games,
    parse_log,
    parse_players,
    parse_rate,
    parse_seed,
)
from dominosim._base.text import counted
from dominosim._commands.plan import (
    Plan,
    against_copies,
    distinct_labels,
    name_opponents,
    plays_games,
    tally_at_looks,
)
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._players.player import resolve_agent
from dominosim._runs.match import Match
from dominosim._runs.session import Session, Venue
from dominosim._runs.spec import RunSpec
from dominosim._stats.forecast import deals_to_come
from dominosim._stats.formatting import columns, par_text, rate_cells
from dominosim._stats.intervals import Estimate
from dominosim._stats.sequential import ConfidenceSequence, earlier_answer_stands
from dominosim._store.result import Result, ResultTable

_LEAST_MARGIN = 0.0001


FLAGS = {
    "a": "agent",
    "b": "agent",
    "margin": ("--margin P", "Win rates this close to par count as equal."),
    "games": ("--games N", "The most games to play."),
}


@plays_games
def compare(
    rules: RulesName,
    a: object,
    b: object,
    *,
    players: Count | None = None,
    margin: float | str = 0.01,
    games: Count = 10_000_000,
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
    """Play `a` against `b` until it is clearly better, worse, or equal to within `margin`.

    `games` is the most to play. The result has the `verdict`, `a`'s `win_rate`, `low` and
    `high`, the `more_games` that an undecided test is likely to need, and the tables `outcome` and
    `looks`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    pair = (resolve_agent(a), resolve_agent(b))
    par = 1 / resolved.sides
    within, most = parse_rate(margin, "margin"), parse_games(games)
    if not _LEAST_MARGIN <= within < par:
        raise InputError(
            f"The margin must be at least {_LEAST_MARGIN:.2%} and below par, which is "
            f"{par_text(resolved.sides)} here. For one percentage point, give 1%."
        )
    spec = RunSpec(
        "compare",
        resolved,
        pair,
        parse_seed(seed),
        parse_log(log),
        settings={"players": resolved.players},
        limits={"margin": within, "games": most},
    )

    def play(session: Session) -> Result:
        match = Match(resolved, against_copies(resolved, *session.spec.agents), spec.seed, spec.log)
        names, looks = distinct_labels(session.spec.agents), []
        any_margin = not earlier_answer_stands(session.stored_values(), within, most)
        with tally_at_looks(session, match, most) as tallies:
            for tally in tallies:
                evidence = ConfidenceSequence(tally.wins[0], within, any_margin)
                rate, verdict = evidence.estimate(), evidence.verdict(par)
                looks.append({"games": tally.games, **columns("win_rate", rate)})
                if verdict != "undecided":
                    break
        more = Estimate(0, 0, 0)
        if verdict == "undecided":
            more = _in_games(deals_to_come(tally.wins[0], within, par), match.games_per_deal)
        who = {"agent": names[0], "against": name_opponents(resolved, names[1])}
        outcome = ResultTable(
            [{"agent": names[0], "opponent": names[1], **columns("win_rate", rate)}],
            [
                {
                    **who,
                    **rate_cells(rate, par),
                    "par": par_text(resolved.sides),
                    "games": f"{tally.games:,}",
                }
            ],
        )
        return session.finish(
            tables={"outcome": outcome, "looks": ResultTable(looks)},
            values={
                "verdict": verdict,
                **looks[-1],
                "par": par,
                "margin": within,
                "any_margin": any_margin,
                **columns("more_games", more),
            },
            answer=_answer(resolved, names, verdict, rate, within, tally.games),
            notes=[
                *_outlook(more),
                "The interval allows for stopping early, so quote it and not the win rate seen, "
                "which an early stop tends to exaggerate.",
            ],
        )

    return Plan(spec, Venue(out, threads, scheduler, progress, backend, worker_timeout), play)


def _answer(
    rules: Rules, names: list[str], verdict: str, rate: Estimate, margin: float, games: int
) -> str:
    a, b = names
    within = f"within {100 * margin:g} percentage point{'' if margin == 0.01 else 's'}"
    finding = {
        "better": f"{a} is better than {b}",
        "worse": f"{b} is better than {a}",
        "equal": f"{a} and {b} are equal to {within}",
        "undecided": f"The limit of {counted(games, 'game')} came before an answer",
    }[verdict]
    interval = rate_cells(rate, 1 / rules.sides)["95% interval"]
    sentence = (
        f"{finding}: {a} wins {interval} of its games against "
        f"{name_opponents(rules, b)}, where par is {par_text(rules.sides)}."
    )
    if verdict == "undecided":
        return f"{sentence} That does not make them equal; raise --games to carry on."
    return sentence


def _in_games(deals: Estimate, games_per_deal: int) -> Estimate:
    """Two digits are more than a forecast can promise."""
    games = (round(each) * games_per_deal for each in (deals.value, deals.low, deals.high))
    return Estimate(*(round(each, 2 - len(str(each))) for each in games))


def _outlook(more: Estimate) -> list[str]:
    if not more.value:
        return []
    likely = f"likely {more.low:,} to {more.high:,}"
    return [f"An answer would take about {more.value:,} more games ({likely})."]
