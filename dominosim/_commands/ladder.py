"""Bots at even steps of rating, for any rules."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from dominosim._base.errors import InputError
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
from dominosim._base.text import counted
from dominosim._commands.plan import (
    TABLE_COLUMNS,
    Plan,
    distinct_labels,
    fill_seats,
    name_table,
    play_table,
    plays_games,
    seat_once,
    tally_games,
)
from dominosim._commands.tune import SEARCH_SEED
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._players.player import Player, resolve_agent
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec, deals_for
from dominosim._stats.formatting import columns, rate_text, signed_text
from dominosim._stats.groups import GroupSums
from dominosim._stats.intervals import Estimate, normal_quantile
from dominosim._stats.league import League, balanced_tables
from dominosim._stats.ratings import Ratings
from dominosim._stats.scale import Scale
from dominosim._store.result import Result, ResultTable
from dominosim_agents.bot import NEURAL_SKILL, spec_of

MOST_LEVELS = 20
_SKILLS, _SEARCHING_SKILLS = (0.0, 0.15, 0.3, 0.45, 0.6, NEURAL_SKILL), (0.9, 1.0)
_PERSONS_GAMES = 10_000  # at each level, at most
# The confirmation gets enough games to measure a step to this share of itself, within these limits.
_STEP_ERROR = 0.015
_MOST_DECISIONS = 14_000_000  # with a double-6 set; they cost more with a larger one
_COSTLY_GAMES = 2000  # at all the tables together, if anybody searches
_FEWEST_GAMES, _MOST_GAMES = 100, 500_000  # at a table
_SURVEY_SHARE, _FIRST_FIT_SHARE, _LAST_FIT_SHARE = 1 / 40, 1 / 6, 2
_EVEN = 0.15
_NO_STEP = Estimate(math.nan, math.nan, math.nan)

FLAGS = {
    "levels": ("--levels N", "How many levels, the two ends included."),
    "weakest": ("--weakest AGENT", "The first level. Default: the bot that is level with random."),
    "strongest": (
        "--strongest AGENT",
        "The last level. Default: the best bot that never searches.",
    ),
    "person": ("--person AGENT", "Also measure how often this one seat wins at each level."),
    "slips": ("--slips NAME", "The bots' character: human, careless, forgetful or greedy."),
    "games": ("--games N", "Games at each table of a round robin. Default: by the steps' size."),
}


@plays_games
def ladder(
    rules: RulesName,
    *,
    levels: Count = 5,
    weakest: object = None,
    strongest: object = None,
    person: object = None,
    slips: str | None = None,
    players: Count | None = None,
    games: Count | None = None,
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
    """Fit bots at even steps of rating, and confirm them on fresh deals.

    The result's `levels` table has each one's spec as `agent`, weakest first, with its `rating`,
    `low` and `high`, and the `step` up from the last. `even` says whether the steps came out within
    15% of each other. With a `person`, it has their `win_rate` too, with that level in every other
    seat. `slips` is the bots' character.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    count = parse_count(levels, "levels", 2, MOST_LEVELS)
    asked = None if games is None else parse_games(games)
    low = resolve_agent("random" if weakest is None else weakest)
    bot = resolve_agent("bot").with_params(slips=slips)
    high = bot.with_params(skill=NEURAL_SKILL) if strongest is None else resolve_agent(strongest)
    people = [] if person is None else [resolve_agent(person)]
    if low == high:
        raise InputError(f"The ladder has {low.label} at both ends. Give two different agents.")
    ends = {"weakest": weakest and low.label, "strongest": strongest and high.label}
    ends |= {"person": people[0].label if people else None, "slips": bot.changes.get("slips")}
    spec = RunSpec(
        "ladder",
        resolved,
        (low, high, bot, *people),
        parse_seed(seed),
        parse_log(log),
        settings={"levels": count, **ends, "players": resolved.players},
        limits={"games": asked},
        words=(),
    )

    def play(session: Session) -> Result:
        return LadderFit(session, count, asked).run()

    return Plan(spec, Execution(out, threads, scheduler, progress, backend, worker_timeout), play)


class LadderFit:
    """The run's agents are the two ends, the bot, and any person."""

    def __init__(self, session: Session, levels: int, games: int | None) -> None:
        self._session, self._run, self._levels, self._asked = session, session.spec, levels, games
        self._low, self._high, self._bot, *self._people = self._run.agents
        self._tables = len(balanced_tables(levels, self._run.rules.sides))
        self._played: Counter[int] = Counter()  # by stage
        self._notes: list[str] = []

    def run(self) -> Result:
        most = self._asked or self._affordable_games()
        survey_games = max(math.ceil(most * _SURVEY_SHARE), min(most, _FEWEST_GAMES))
        surveyed = [self._low, self._high, *map(self._at, _SKILLS)]
        low, high, *knots = self._rate(surveyed, survey_games, 1).values
        if high <= low:
            raise InputError(
                f"{self._high.label} did not play better than {self._low.label} under these "
                "rules, so there is no ladder between them. Swap them, or take two further apart."
            )
        scale, wanted = Scale(_SKILLS, knots), np.linspace(low, high, self._levels)
        if self._levels > 2 and wanted[-2] > scale.top:
            scale = self._with_searching_skills(knots, survey_games)
            most = self._asked or min(most, self._at_each_table(_COSTLY_GAMES))
        ladder = [*(self._at(scale.setting_for(rating)) for rating in wanted[:-1]), self._high]
        if self._run.settings["weakest"]:
            ladder[0] = self._low
        first_games = math.ceil(most * _FIRST_FIT_SHARE)
        ratings = self._rate(ladder, first_games, 2)
        games = self._asked or min(most, _games_needed(ratings, first_games))
        if self._levels > 2:
            ladder = self._evened(ladder, scale, ratings)
            ladder = self._evened(ladder, scale, self._rate(ladder, games * _LAST_FIT_SHARE, 3))
        return self._confirm(ladder, games)

    def _at(self, skill: float) -> Player:
        return self._bot.with_params(skill=round(skill, 3))

    def _affordable_games(self) -> int:
        """For each table. Work is counted and not timed, so the arguments fix the games."""
        match = self._match(
            [self._low, self._high], balanced_tables(2, self._run.rules.sides)[0], 1
        )
        batches = [batch for _, batch in self._session.play([(match, 0, 4)], counts=False)]
        decisions = sum(sum(batch.decisions) for batch in batches) / (4 * match.games_per_deal)
        searches = any(sum(batch.work) for batch in batches)
        cost = (1 + self._run.rules.fields["tiles"] / 28) / 2
        total = _COSTLY_GAMES if searches else _MOST_DECISIONS / (max(decisions, 1) * cost)
        return self._at_each_table(total)

    def _at_each_table(self, total: float) -> int:
        return min(max(int(total / self._tables), _FEWEST_GAMES), _MOST_GAMES)

    def _with_searching_skills(self, knots: Sequence[float], games: int) -> Scale:
        bots = [*map(self._at, (NEURAL_SKILL, *_SEARCHING_SKILLS))]
        anchor, *higher = self._rate(bots, min(games, _COSTLY_GAMES // 3), 1).values
        self._notes.append(f"Above skill {NEURAL_SKILL} a bot searches, and costs far more a move.")
        ratings = [*knots, *(rating - anchor + knots[-1] for rating in higher)]
        return Scale((*_SKILLS, *_SEARCHING_SKILLS), ratings)

    def _evened(self, ladder: list[Player], scale: Scale, found: Ratings) -> list[Player]:
        """Move each inner level along the scale by as much as it is off."""
        misses = np.linspace(found.values[0], found.values[-1], len(ladder)) - found.values
        inner = zip(ladder[1:-1], misses[1:-1], strict=True)
        # Noise can move two levels past each other, but more skill is never weaker.
        skills = sorted(scale.moved(float(bot.params["skill"]), miss) for bot, miss in inner)
        return [ladder[0], *map(self._at, skills), ladder[-1]]

    def _match(self, agents: Sequence[Player], table: Sequence[int], stage: int) -> Match:
        """Stage 0 is the confirmation."""
        run = self._run
        lineup = fill_seats(run.rules, [agents[agent] for agent in table])
        if stage:
            return Match(run.rules, lineup, run.seed ^ SEARCH_SEED * stage)
        return Match(run.rules, lineup, run.seed, run.log)

    def _rate(self, agents: Sequence[Player], games: int, stage: int) -> Ratings:
        """An agent may be listed twice. A fit is kept in the journal, and not as games."""
        distinct = [*dict.fromkeys(agents)]
        if len(distinct) == 1:
            raise InputError("The two ends are too close for a ladder. Take two further apart.")
        play = partial(self._round_robin, distinct, games, stage)
        key = f"{stage}: {games} games of {' '.join(agent.label for agent in distinct)}"
        values, covariance, deals, played = self._session.remember(key, play) if stage else play()
        self._played[stage] += played
        at = [*map(distinct.index, agents)]
        return Ratings(np.array(values)[at], np.array(covariance)[np.ix_(at, at)], deals)

    def _round_robin(self, agents: list[Player], games: int, stage: int) -> tuple[Any, ...]:
        """As in a `tournament`. Return the fields of the ratings, and the games played."""
        rules, names = self._run.rules, distinct_labels(agents)
        tables = balanced_tables(len(agents), rules.sides)
        matches = [self._match(agents, table, stage) for table in tables]
        deals = deals_for(matches[0], games)
        played = deals * matches[0].games_per_deal * len(tables)
        self._session.expect(played)
        if stage:
            sums = [GroupSums(rules.players) for _ in tables]
            for at, batch in self._session.play((match, 0, deals) for match in matches):
                sums[at].add(*(batch.tables["games"][column] for column in TABLE_COLUMNS))
        else:
            sums = [
                play_table(self._session, match, deals, "-vs-".join(names[a] for a in table))
                for table, match in zip(tables, matches, strict=True)
            ]
        league = League(len(agents), rules.sides, deals, rules.sign)
        for table, own in zip(tables, sums, strict=True):
            league.add(table, own)
        return *astuple(league.ratings()), played

    def _confirm(self, ladder: list[Player], games: int) -> Result:
        ratings = self._rate(ladder, games, 0)
        steps, played = _steps(ratings), self._played.pop(0)
        rows, shown = [], []
        for at, (agent, step) in enumerate(zip(ladder, [_NO_STEP, *steps], strict=True)):
            rating, about = ratings.rating(at), {"level": at + 1, "agent": _spec(agent)}
            ends = {"low": rating.low, "high": rating.high}
            rows.append({**about, "rating": rating.value, **ends, **columns("step", step)})
            cells = {key: str(cell) for key, cell in about.items()}
            cells["rating"] = signed_text(rating, digits=0)
            shown.append(cells | {"step": signed_text(step, digits=0) if step.reach > 0 else "-"})
            for person in self._people:
                rate = self._persons_rate(person, agent, at + 1, games)
                rows[-1] |= dict(
                    zip(("win_rate", "win_rate_low", "win_rate_high"), rate, strict=True)
                )
                shown[-1]["the person wins"] = rate_text(rate)
        for person in self._people:
            table = name_table(self._run.rules, "the level", "a copy of the level")
            self._notes.insert(0, f"The person is {person.label}, who played {table}.")
        least, most = (pick(step.value for step in steps) for pick in (min, max))
        even = least > 0 and most <= (1 + _EVEN) * least
        verdict = f"the steps are from {least:z.0f} to {most:z.0f} rating points"
        cure = (
            " That is not within 15%. Try more --games or fewer --levels, or ends that are within "
            "the bot's range."
        )
        return self._session.finish(
            tables={"levels": ResultTable(rows, shown, "The levels, with 95% intervals")},
            values={
                "even": even,
                "games": played,
                "step": fmean(step.value for step in steps),
            },
            answer=f"In {counted(played, 'game')} on fresh deals, {verdict}.{'' if even else cure}",
            notes=[
                *self._notes,
                f"The fit took {counted(self._played.total(), 'game')}, on other deals.",
            ],
        )

    def _persons_rate(self, person: Player, level: Player, number: int, games: int) -> Estimate:
        run = self._run
        match = Match(run.rules, seat_once(run.rules, person, level), run.seed, run.log)
        games = self._asked or min(games * self._tables // self._levels, _PERSONS_GAMES)
        self._session.expect(deals_for(match, games) * match.games_per_deal)
        return tally_games(self._session, match, games, f"person-{number}", aside=True).win_rate(0)


def _spec(agent: Player) -> str:
    is_bot = agent.name == "bot" and agent.definition.built_in
    return spec_of(float(agent.params["skill"]), agent.params["slips"]) if is_bot else agent.label


def _steps(ratings: Ratings) -> list[Estimate]:
    return [ratings.gap(upper, upper - 1) for upper in range(1, len(ratings.values))]


def _games_needed(ratings: Ratings, games: int) -> int:
    """For each table, given the ratings that so many gave."""
    steps = _steps(ratings)
    error = max(step.reach for step in steps) / normal_quantile()
    wanted = _STEP_ERROR * max(fmean(step.value for step in steps), 1.0)
    return max(int(float(f"{games * (error / wanted) ** 2:.2g}")), _FEWEST_GAMES)
