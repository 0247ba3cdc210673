"""Playing one line-up."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dominosim._base.errors import StorageError
from dominosim._base.inputs import (
    Count,
    Options,
    Out,
    parse_agents,
    parse_games,
    parse_log,
    parse_seed,
)
from dominosim._base.text import counted
from dominosim._commands.plan import Plan, plays_games, tally_games
from dominosim._engine.rulebook import RulesName, resolve_rules, restore_rules
from dominosim._engine.rules import Rules
from dominosim._players.player import resolve_agent
from dominosim._runs.caveats import Caveats
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec, deals_for
from dominosim._stats.formatting import columns, digits_for, percent, percent_range
from dominosim._stats.tally import Tally
from dominosim._store.result import Result, ResultTable, build_result
from dominosim._store.stored import StoredRun, parts_of

FLAGS = {"games": ("--games N", "How many games, such as 5000, 250k or 1e6.")}


@plays_games
def run(
    rules: RulesName,
    agents: Iterable[Any],
    *,
    games: Count = 10_000,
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
    """Play `games` games between `agents`, one for each player, rotating seats over shared deals.

    The result's `players` table has each one's win rate and mean score, with 95% intervals.
    With `out`, the games are stored in that folder, and a run that is already there carries on.
    """
    lineup = parse_agents(agents)
    resolved = resolve_rules(rules, len(lineup), options)
    count, number, level = parse_games(games), parse_seed(seed), parse_log(log)
    players = tuple(map(resolve_agent, lineup))
    spec = RunSpec("run", resolved, players, number, level, limits={"games": count})

    def play(session: Session) -> Result:
        match = Match(resolved, tuple(session.spec.agents), number, level)
        session.expect(deals_for(match, count) * match.games_per_deal)
        tally = tally_games(session, match, count)
        result = session.finish(
            **_findings(resolved, [each.label for each in match.players], tally)
        )
        return replace(result, backend=session.execution.backend_for(match))

    return Plan(spec, Execution(out, threads, scheduler, progress, backend, worker_timeout), play)


def summarise(stored: StoredRun) -> Result:
    """Return the win rates over whatever games a folder holds, finished or not."""
    info = stored.info
    rules = restore_rules(info["rules"])
    tally, caveats = Tally(rules.players, parts_of(stored).games_per_deal), Caveats(rules)
    for rows in parts_of(stored).scan({"games": tally.columns}):
        tally.add(rows.tables["games"])
        caveats.add(rows.tables["games"])
    if not tally.deals:
        raise StorageError(f"'{stored.folder}' holds no games yet.")
    findings = _findings(rules, [agent["label"] for agent in info["agents"]], tally)
    caveats.add_agents(info["agents"])
    findings["values"] |= caveats.values()
    findings["notes"][:0] = caveats.notes()
    return build_result("run", info["command_line"], rules, info["seed"], stored.folder, **findings)


def _findings(rules: Rules, labels: Sequence[str], tally: Tally) -> dict[str, Any]:
    rows: list[dict[str, Any]] = [
        {
            "player": entry,
            "agent": label,
            **columns("win_rate", tally.win_rate(entry)),
            **columns("score", tally.score(entry).within(0, math.inf)),
        }
        for entry, label in enumerate(labels)
    ]
    digits = max(digits_for(row["low"], row["high"]) for row in rows)
    par = 1 / rules.sides
    notes = ["Players 0 and 2 are partners, against 1 and 3."] if rules.teams else []
    if rules.sign < 0:
        notes.append("The lowest score wins.")
    played = f"{counted(tally.games, 'game')} on {counted(tally.deals, 'deal')}"
    return {
        "tables": {"players": ResultTable(rows, [_shown(row, digits) for row in rows])},
        "values": {"games": tally.games, "deals": tally.deals, "par": par},
        "answer": f"{played}. Equal players would each win {percent(par)}.",
        "notes": notes,
    }


def _shown(row: Mapping[str, Any], digits: int) -> dict[str, str]:
    return {
        "player": str(row["player"]),
        "agent": row["agent"],
        "win rate": percent(row["win_rate"], digits),
        "95% interval": percent_range(row["low"], row["high"], digits),
        "mean score": _score(row["score"], row["score_low"], row["score_high"]),
    }


def _score(value: float, low: float, high: float) -> str:
    if math.isinf(high):
        return f"{value:.1f}"
    digits = 1 if high - low >= 1 else 2 if high - low >= 0.1 else 3
    return f"{value:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"
