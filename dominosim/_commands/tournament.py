"""Which strategy is best: a round robin on shared deals."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations

from dominosim._base.errors import InputError
from dominosim._base.inputs import (
    Count,
    Options,
    Out,
    parse_agents,
    parse_games,
    parse_log,
    parse_players,
    parse_seed,
)
from dominosim._base.text import counted, listed
from dominosim._commands.plan import Plan, distinct_labels, fill_seats, play_table, plays_games
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._players.player import Player, resolve_agent
from dominosim._runs.cost import seconds_per_move
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec, deals_for
from dominosim._stats.formatting import (
    columns,
    duration_text,
    par_text,
    rate_text,
    signed_text,
)
from dominosim._stats.intervals import Estimate
from dominosim._stats.league import League, balanced_tables
from dominosim._store.result import Result, ResultTable

MOST_AGENTS = 32

FLAGS = {"games": ("--games N", "Games at each table.")}


@plays_games
def tournament(
    rules: RulesName,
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
    worker_timeout: Count = 60,
    backend: str = "auto",
    progress: bool = True,
) -> Plan:
    """Rate the agents by a round robin in which every table plays the same `games` games.

    With agents added to those of a stored tournament, only the new tables are played. The result
    has the tables `standings` and `head_to_head`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    asked = parse_games(games)
    spec = RunSpec(
        "tournament",
        resolved,
        _entrants(agents),
        parse_seed(seed),
        parse_log(log),
        settings={"players": resolved.players},
        limits={"games": asked},
        grows=True,
    )

    def play(session: Session) -> Result:
        entrants = session.spec.agents
        names, tables = distinct_labels(entrants), balanced_tables(len(entrants), resolved.sides)
        lineups = (fill_seats(resolved, [entrants[agent] for agent in table]) for table in tables)
        matches = [Match(resolved, lineup, spec.seed, spec.log) for lineup in lineups]
        deals = deals_for(matches[0], asked)
        per_table = deals * matches[0].games_per_deal
        league = League(len(entrants), resolved.sides, deals, resolved.sign)
        session.expect(per_table * len(tables))
        for number, (table, match) in enumerate(zip(tables, matches, strict=True), start=1):
            name = f"{number}-{'-vs-'.join(names[agent] for agent in table)}"
            league.add(table, play_table(session, match, deals, name))
        costs = [
            session.remember(f"cost of {name}", partial(seconds_per_move, session, player))
            for name, player in zip(names, entrants, strict=True)
        ]
        standings = Standings(league, names, math.inf)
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

    return Plan(spec, Execution(out, threads, scheduler, progress, backend, worker_timeout), play)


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


class Standings:
    """The agents of a finished league, best first."""

    def __init__(self, league: League, names: list[str], highest_score: float) -> None:
        self._league, self._names, self._highest = league, names, highest_score
        self._ratings = league.ratings()
        self._leads = league.clear_leads()
        self._wins = [league.wins(agent).share() for agent in range(league.agents)]
        self._order = sorted(range(league.agents), key=lambda agent: -self._wins[agent].value)
        self._rank = {agent: place + 1 for place, agent in enumerate(self._order)}

    def _margin(self, agent: int, other: int | None = None) -> Estimate:
        return self._league.margin(agent, other).within(-self._highest, self._highest)

    def overall(self, costs: list[float]) -> ResultTable:
        rows, shown = [], []
        for agent in self._order:
            rating, margin = self._ratings.rating(agent), self._margin(agent)
            beaten = [self._rank[other] for other in self._order if (agent, other) in self._leads]
            rows.append(
                {
                    "agent": self._names[agent],
                    "rank": self._rank[agent],
                    **columns("win_rate", self._wins[agent]),
                    **columns("rating", rating),
                    **columns("margin", margin),
                    "clearly_above": len(beaten),
                    "seconds_per_move": costs[agent],
                }
            )
            shown.append(
                {
                    "#": str(self._rank[agent]),
                    "agent": self._names[agent],
                    "rating": signed_text(rating, digits=0),
                    "win rate": rate_text(self._wins[agent]),
                    "margin": signed_text(margin),
                    "per move": duration_text(costs[agent]),
                    "clearly above": _spans(beaten),
                }
            )
        return ResultTable(rows, shown, "Standings, with 95% intervals")

    def head_to_head(self) -> ResultTable:
        rows, shown = [], []
        for agent in self._order:
            cells = {"#": str(self._rank[agent]), "agent": self._names[agent]}
            for other in self._order:
                cell = f"v {self._rank[other]}"
                if other == agent:
                    cells[cell] = "-"
                    continue
                share = self._league.head_to_head(agent, other)
                cells[cell] = _share_text(share)
                rows.append(
                    {
                        "agent": self._names[agent],
                        "opponent": self._names[other],
                        **columns("win_rate", share),
                        **columns("margin", self._margin(agent, other)),
                        **columns("rating_gap", self._ratings.gap(agent, other)),
                        "clear": bool({(agent, other), (other, agent)} & self._leads),
                    }
                )
            shown.append(cells)
        return ResultTable(rows, shown, "Head to head: the row's share of the two agents' wins")

    def answer(self) -> str:
        best, *others = self._order
        rivals = [self._names[other] for other in others if (best, other) not in self._leads]
        record = (
            f"wins {rate_text(self._wins[best])} of its games, where par is "
            f"{par_text(self._league.sides)}"
        )
        if not rivals:
            return (
                f"{self._names[best]} is the best of these agents: it {record}, and its lead over "
                "each of the others is more than luck."
            )
        return (
            f"No agent is clearly the best: {self._names[best]} {record}, but these games cannot "
            f"tell it from {listed(rivals, 'or')}. More games may."
        )

    def notes(self) -> list[str]:
        notes = [
            f"{self._names[lower]} ranks below {self._names[higher]} yet really beats it head to "
            "head, so the ranking depends on who else plays."
            for lower, higher in self._league.upsets()
        ]
        for agent in self._order:
            if self._wins[agent].value in (0, 1):
                fate, side = ("won", "higher") if self._wins[agent].value else ("lost", "lower")
                notes.append(
                    f"{self._names[agent]} {fate} every game, so its true rating may be far {side}."
                )
        return [
            *notes,
            "The margin is the points a game by which an agent does better than its opponents. "
            '"Clearly above" allows for the number of comparisons.',
        ]


def _share_text(share: Estimate) -> str:
    return "no wins" if math.isnan(share.value) else rate_text(share)


def _spans(ranks: list[int]) -> str:
    if len(ranks) > 2 and ranks[-1] - ranks[0] == len(ranks) - 1:
        return f"{ranks[0]} to {ranks[-1]}"
    return ", ".join(map(str, ranks)) or "-"
