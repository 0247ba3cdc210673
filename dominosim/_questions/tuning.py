"""The search for a bot's skill, its confirmation, and what is said about them."""

import math

from dominosim._match import Match
from dominosim._questions.cells import columns, par_text, rate_cells, rate_text
from dominosim._questions.seating import against_copies, name_opponents
from dominosim._questions.watch import tally_games, watch
from dominosim._result import Result, Table
from dominosim._runner import Job, Session
from dominosim._stats.intervals import Estimate
from dominosim._stats.search import Probe, find_setting
from dominosim._stats.sequential import Evidence
from dominosim._stats.tally import Tally
from dominosim._text import counted

# Up to this skill the bot does not search, and its games cost next to nothing.
CHEAP_SKILL = 0.8
_RUNGS = (0.0, CHEAP_SKILL, 0.9, 1.0)
_CHEAP_GAMES, _COSTLY_GAMES = 20_000, 1000
# The search plays under another seed, one that nobody would pick for a check of their own.
_SEARCH_SEED = 0x5EA2C4ED
# The search has its own error, so only a confirmation this unlikely counts as a miss.
_MISS_ALPHA = 0.0005


class Tuning:
    """One search. The job's agents are the opponent and the bot."""

    def __init__(self, session: Session, job: Job, target: float, games: int | None) -> None:
        self._session, self._job, self._target, self._asked = session, job, target, games
        self._opponent, self._bot = job.agents
        self._probes: list[Probe] = []
        self._costly_opponent = games is None and self._opponent_searches()

    def run(self) -> Result:
        skill, in_range = find_setting(self._measure, self._target, _RUNGS)
        if not in_range and skill == 0:
            self._measure(CHEAP_SKILL, least_games=self._games(CHEAP_SKILL) // 10)
        match = self._match(skill, self._job.seed, self._job.log)
        # A target out of reach is not worth many costly games.
        games = self._games(skill) // (1 if in_range or self._asked else 10)
        tally = tally_games(self._session, match, games, f"confirm-{skill:g}")
        rate = tally.win_rate(0)
        reached = in_range and tally.win_rate(0, _MISS_ALPHA).holds(self._target)
        spec = f"bot:skill={skill:g}"
        outcome = {"agent": spec, "skill": skill, **columns("win_rate", rate)}
        shown = {"agent": spec, "target": self._target_text, **rate_cells(rate)}
        rules = self._job.rules
        return self._session.finish(
            tables={
                "outcome": Table([outcome], [{**shown, "par": par_text(rules.sides)}]),
                "probes": self._probe_table(),
            },
            values={
                **outcome,
                "reached": reached,
                "target": self._target,
                "against": self._opponent.label,
                "par": 1 / rules.sides,
                "games": tally.games,
            },
            answer=self._answer(spec, tally, reached)
            if in_range
            else self._range(spec, skill, rate),
            notes=[
                f"The search tried {counted(len(self._probes), 'skill')} in "
                f"{counted(sum(probe.games for probe in self._probes), 'game')}, on other deals."
            ],
        )

    def _match(self, skill: float, seed: int, log: str = "games") -> Match:
        lineup = against_copies(self._job.rules, self._bot.with_params(skill=skill), self._opponent)
        return Match(self._job.rules, lineup, seed, log)

    def _opponent_searches(self) -> bool:
        # Work is counted and not timed, so the same arguments always play the same games.
        trial = self._session.play([(self._match(0.0, self._job.seed ^ _SEARCH_SEED), 0, 1)])
        return sum(int(batch.work[1]) for _, batch in trial) > 0

    def _games(self, skill: float) -> int:
        costly = self._costly_opponent or skill > CHEAP_SKILL
        return self._asked or (_COSTLY_GAMES if costly else _CHEAP_GAMES)

    def _measure(self, skill: float, least_games: int | None = None) -> Probe:
        """Play until the skill is clearly off the target, or too near it to tell."""
        most = 2 * self._games(skill)
        least = most // 40 if least_games is None else least_games
        match = self._match(skill, self._job.seed ^ _SEARCH_SEED)
        with watch(self._session, match, most, f"search-{skill:g}") as tallies:
            for tally in tallies:
                evidence = Evidence(tally.wins[0], 1 / math.sqrt(most))
                side = evidence.above(self._target) - evidence.below(self._target)
                if side and tally.games >= least:
                    break
        self._probes.append(Probe(skill, evidence.estimate(), tally.games, side))
        return self._probes[-1]

    def _probe_table(self) -> Table:
        return Table(
            [
                {
                    "skill": probe.setting,
                    "games": probe.games,
                    **columns("win_rate", probe.win_rate),
                }
                for probe in self._probes
            ]
        )

    @property
    def _target_text(self) -> str:
        return f"{100 * self._target:g}%"

    @property
    def _opponents(self) -> str:
        return name_opponents(self._job.rules, self._opponent.label)

    def _answer(self, spec: str, tally: Tally, reached: bool) -> str:
        record = (
            f"{spec} won {rate_text(tally.win_rate(0))} of {counted(tally.games, 'game')} on fresh "
            f"deals against {self._opponents}"
        )
        if reached:
            return f"Use {spec} to win about {self._target_text}: {record.replace(spec, 'it', 1)}."
        return f"The search missed {self._target_text}: {record}. Try again with more --games."

    def _range(self, spec: str, skill: float, rate: Estimate) -> str:
        if skill == 0:
            weakest = rate
            top = (
                f"{rate_text(self._probes[-1].win_rate)} at skill {CHEAP_SKILL:g}, and on up "
                "through the skills that search, which were not played"
            )
        else:
            weakest, top = self._probes[0].win_rate, f"{rate_text(rate)} at skill 1"
        return (
            f"A win rate of {self._target_text} against {self._opponents} is out of reach. The bot "
            f"wins from {rate_text(weakest)} at skill 0 to {top}. The nearest is {spec}."
        )
