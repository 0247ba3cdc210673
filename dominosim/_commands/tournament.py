"""Which strategy is best: a round robin on shared deals."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from dominosim._errors import InputError
from dominosim._inputs import (
    Count,
    Options,
    Out,
    parse_agents,
    parse_games,
    parse_log,
    parse_players,
    parse_seed,
)
from dominosim._lineup import Player, resolve_agent
from dominosim._match import Match
from dominosim._questions.cost import seconds_per_move
from dominosim._questions.seating import distinct_labels, fill_seats, score_sign
from dominosim._questions.standings import Standings
from dominosim._result import Result
from dominosim._rules import resolve_rules
from dominosim._runner import Job, Session, deals_for
from dominosim._stats.groups import GroupSums
from dominosim._stats.league import League
from dominosim._stats.tables import balanced_tables
from dominosim._text import counted

MOST_AGENTS = 32
_COLUMNS = ["deal_id", "player", "win", "score"]


def tournament(
    rules: str,
    agents: Sequence[object],
    *,
    players: Count | None = None,
    games: Count = 2000,
    seed: Count = 0,
    options: Options = None,
    out: Out = None,
    log: str = "games",
    threads: Count | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> Result:
    """Rate the agents by a round robin in which every table plays the same `games` games.

    The result has the tables `standings` and `head_to_head`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    entrants = _entrants(agents)
    per_table = parse_games(games)
    job = Job(
        "tournament",
        resolved,
        entrants,
        parse_seed(seed),
        parse_log(log),
        settings={"players": resolved.players},
        limits={"games": per_table},
    )
    names = distinct_labels(entrants)
    tables = balanced_tables(len(entrants), resolved.sides)
    matches = [
        Match(
            resolved, fill_seats(resolved, [entrants[agent] for agent in table]), job.seed, job.log
        )
        for table in tables
    ]
    deals = deals_for(matches[0], per_table)
    per_table = deals * matches[0].games_per_deal
    league = League(len(entrants), resolved.sides, deals, score_sign(resolved))
    with Session(job, out=out, threads=threads, scheduler=scheduler, progress=progress) as session:
        session.expect(per_table * len(tables))
        for number, (table, match) in enumerate(zip(tables, matches, strict=True), start=1):
            name = f"{number}-{'-vs-'.join(names[agent] for agent in table)}"
            league.add(table, _play_table(session, match, name, deals))
        costs = [
            session.remember(
                f"cost-{index}", partial(seconds_per_move, session, resolved, player, job.seed)
            )
            for index, player in enumerate(entrants)
        ]
        standings = Standings(league, names)
        where = f"each of {len(tables)} tables" if len(tables) > 1 else "one table"
        return session.finish(
            tables={
                "standings": standings.overall(costs),
                "head_to_head": standings.head_to_head(),
            },
            values={"games": per_table * len(tables), "deals": deals, "par": 1 / resolved.sides},
            answer=standings.answer(),
            notes=[*standings.notes(), f"Played {counted(per_table, 'game')} at {where}."],
        )


def _entrants(agents: Sequence[object]) -> tuple[Player, ...]:
    listed = parse_agents(agents)
    if not 2 <= len(listed) <= MOST_AGENTS:
        raise InputError(f"A tournament takes 2 to {MOST_AGENTS} agents, not {len(listed)}.")
    entrants = tuple(resolve_agent(agent) for agent in listed)
    for one, other in combinations(entrants, 2):
        if one == other:
            raise InputError(
                f"{other.label} is entered twice. Name each agent once, and give the size of the "
                "table with --players."
            )
    return entrants


def _play_table(session: Session, match: Match, name: str, deals: int) -> GroupSums:
    sums = GroupSums(match.rules.players)
    with session.stream(match, name, read={"games": _COLUMNS}) as stream:
        for rows in stream.until(deals):
            sums.add(*(rows.tables["games"][column] for column in _COLUMNS))
    return sums
