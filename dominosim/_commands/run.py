"""Playing one line-up."""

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
from dominosim._runs.match import Match
from dominosim._runs.session import Session, Venue
from dominosim._runs.spec import RunSpec, deals_for
from dominosim._stats.formatting import digits_for, percent, percent_range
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
        return replace(result, backend=session.venue.backend_for(match))

    return Plan(spec, Venue(out, threads, scheduler, progress, backend, worker_timeout), play)


def summarise(stored: StoredRun) -> Result:
    """Return the win rates over whatever games a folder holds, finished or not."""
    info = stored.info
    rules = restore_rules(info["rules"])
    tally = Tally(rules.players, parts_of(stored).games_per_deal)
    for rows in parts_of(stored).scan({"games": tally.columns}):
        tally.add(rows.tables["games"])
    if not tally.deals:
        raise StorageError(f"'{stored.folder}' holds no games yet.")
    findings = _findings(rules, [agent["label"] for agent in info["agents"]], tally)
    return build_result("run", info["command_line"], rules, info["seed"], stored.folder, **findings)


def _findings(rules: Rules, labels: Sequence[str], tally: Tally) -> dict[str, Any]:
    rows = [
        {"player": index, "agent": label, **estimates}
        for index, (label, estimates) in enumerate(zip(labels, tally.rows(), strict=True))
    ]
    digits = max(digits_for(row["low"], row["high"]) for row in tally.rows())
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
        "mean score": _score(row),
    }


def _score(row: Mapping[str, Any]) -> str:
    reach = (row["score_high"] - row["score_low"]) / 2
    digits = 1 if reach >= 0.5 else 2 if reach >= 0.05 else 3
    spread = f" ± {reach:.{digits}f}" if reach < float("inf") else ""
    return f"{row['score']:.{digits}f}{spread}"
