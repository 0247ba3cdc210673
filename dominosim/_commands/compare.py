"""Which of two agents is better: a test that stops once the answer is clear."""

from contextlib import ExitStack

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
)
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._players.player import resolve_agent
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec
from dominosim._runs.stream import Stream
from dominosim._stats.duel import Duel
from dominosim._stats.forecast import deals_to_come
from dominosim._stats.formatting import columns, par_text, rate_cells
from dominosim._stats.intervals import Estimate
from dominosim._stats.sequential import ConfidenceSequence, looks
from dominosim._store.result import Result, ResultTable

_LEAST_MARGIN = 0.0001
_HALF = 0.5
_DEALS_AT_ONCE = 1 << 20  # of one line-up, held until the other has played them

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

    With three or more sides, each plays alone against copies of the other. `games` is the most to
    play. The result has the `verdict`, `a`'s share of all wins as `win_rate`, `low` and `high`, the
    `more_games` that an undecided test is likely to need, and the tables `outcome` and `looks`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    pair = (resolve_agent(a), resolve_agent(b))
    within, most = parse_rate(margin, "margin"), parse_games(games)
    if not _LEAST_MARGIN <= within < _HALF:
        raise InputError(
            f"The margin must be at least {_LEAST_MARGIN:.2%} and below par, which is 50%. "
            "For one percentage point, give 1%."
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
        pair, names = session.spec.agents, distinct_labels(session.spec.agents)
        # With two sides the second line-up would only repeat the first.
        orders = [pair] if resolved.sides == 2 else [pair, pair[::-1]]
        matches = [
            Match(resolved, against_copies(resolved, *o), spec.seed, spec.log) for o in orders
        ]
        duel, history = Duel(resolved.players, matches[0].games_per_deal, len(matches)), []
        with ExitStack() as stack:
            folders = [None] if len(matches) == 1 else [f"{name}-alone" for name in names]
            streams = [
                stack.enter_context(session.stream(match, folder, read={"games": duel.columns}))
                for match, folder in zip(matches, folders, strict=True)
            ]
            for look in looks(-(-most // duel.games_per_deal)):
                _play_until(look, streams, duel)
                evidence = ConfidenceSequence(duel.share, within, any_margin=True)
                share, verdict = evidence.estimate(), evidence.verdict(_HALF)
                history.append({"games": duel.games, **columns("win_rate", share)})
                if verdict != "undecided":
                    break
        more = Estimate(0, 0, 0)
        if verdict == "undecided":
            more = _in_games(deals_to_come(duel.share, within, _HALF), duel.games_per_deal)
        tables = {"outcome": _outcome(resolved, names, share, duel), "looks": ResultTable(history)}
        if len(matches) > 1:
            tables["alone"] = _alone(resolved, names, duel, within)
        return session.finish(
            tables=tables,
            values={
                "verdict": verdict,
                **history[-1],
                "par": _HALF,
                "margin": within,
                "any_margin": True,
                **columns("more_games", more),
            },
            answer=_answer(resolved, names, verdict, share, within, duel.games),
            notes=[
                *_outlook(more),
                "The interval allows for stopping early, so quote it and not the win rate seen, "
                "which an early stop tends to exaggerate.",
            ],
        )

    return Plan(spec, Execution(out, threads, scheduler, progress, backend, worker_timeout), play)


def _play_until(deals: int, streams: list[Stream], duel: Duel) -> None:
    while duel.share.deals < deals:
        end = min(deals, duel.share.deals + _DEALS_AT_ONCE)
        duel.add([(rows.tables["games"] for rows in stream.until(end)) for stream in streams])


def _outcome(rules: Rules, names: list[str], share: Estimate, duel: Duel) -> ResultTable:
    a, b = names
    who = {"agent": a, "against": name_opponents(rules, b) if rules.sides == 2 else b}
    return ResultTable(
        [{"agent": a, "opponent": b, **columns("win_rate", share)}],
        [{**who, **rate_cells(share, _HALF), "par": "50%", "games": f"{duel.games:,}"}],
        "" if rules.sides == 2 else "The share of all wins, in the two line-ups together",
    )


def _alone(rules: Rules, names: list[str], duel: Duel, margin: float) -> ResultTable:
    rows, shown, par = [], [], 1 / rules.sides
    for agent, other, wins in zip(names, names[::-1], duel.alone, strict=True):
        rate = ConfidenceSequence(wins, margin, any_margin=True).estimate()
        rows.append({"agent": agent, "opponent": other, **columns("win_rate", rate), "par": par})
        who = {"agent": agent, "against": name_opponents(rules, other)}
        shown.append({**who, **rate_cells(rate, par), "par": par_text(rules.sides)})
    return ResultTable(rows, shown, "Each line-up")


def _answer(
    rules: Rules, names: list[str], verdict: str, share: Estimate, margin: float, games: int
) -> str:
    a, b = names
    within = f"within {100 * margin:g} percentage point{'' if margin == 0.01 else 's'}"
    finding = {
        "better": f"{a} is better than {b}",
        "worse": f"{b} is better than {a}",
        "equal": f"{a} and {b} are equal to {within}",
        "undecided": f"The limit of {counted(games, 'game')} came before an answer",
    }[verdict]
    interval = rate_cells(share, _HALF)["95% interval"]
    record = f"wins {interval} of its games against {name_opponents(rules, b)}"
    if rules.sides > 2:
        record = f"takes {interval} of all wins when each plays alone against copies of the other"
    cure = " That does not make them equal; raise --games to carry on."
    return f"{finding}: {a} {record}, where par is 50%.{cure if verdict == 'undecided' else ''}"


def _in_games(deals: Estimate, games_per_deal: int) -> Estimate:
    """Two digits are more than a forecast can promise."""
    games = (round(each) * games_per_deal for each in (deals.value, deals.low, deals.high))
    return Estimate(*(round(each, 2 - len(str(each))) for each in games))


def _outlook(more: Estimate) -> list[str]:
    if not more.value:
        return []
    likely = f"likely {more.low:,} to {more.high:,}"
    return [f"An answer would take about {more.value:,} more games ({likely})."]
