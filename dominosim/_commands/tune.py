"""A bot of a given difficulty."""

import math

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
    name_opponents,
    plays_games,
    tally_at_looks,
    tally_games,
)
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._players.player import resolve_agent
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec
from dominosim._stats.formatting import columns, par_text, rate_cells, rate_text
from dominosim._stats.intervals import Estimate
from dominosim._stats.search import Probe, find_setting
from dominosim._stats.sequential import ConfidenceSequence
from dominosim._stats.tally import Tally
from dominosim._store.result import Result, ResultTable
from dominosim_agents.bot import NEURAL_SKILL

_RUNGS, _HUMAN_RUNGS = (0.0, NEURAL_SKILL, 0.9, 1.0), (0.0, 0.5, 1.0)
_CHEAP_GAMES, _COSTLY_GAMES = 20_000, 1000
# The search plays under another seed, one that nobody would pick for a check of their own.
SEARCH_SEED = 0x5EA2C4ED
# The search has its own error, so only a confirmation this unlikely counts as a miss.
_MISS_ALPHA = 0.0005

FLAGS = {
    "against": ("--against AGENT", "The bot's opponent."),
    "win_rate": ("--win-rate P", "The share for the bot to win, such as 35%."),
    "partner": ("--partner AGENT", "With teams: who plays beside the bot. Default: its twin."),
    "slips": ("--slips human", "Tune the bot with human slips, which never searches."),
    "games": ("--games N", "Games to confirm on. Default: 20k, or 1k with search."),
}


@plays_games
def tune(
    rules: RulesName,
    *,
    against: object,
    win_rate: float | str,
    partner: object = None,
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
    """Find the `bot` that wins `win_rate` of its games against an agent, and confirm it.

    With teams, the bot plays beside `partner`, or else beside a copy of itself. `slips="human"`
    tunes the bot with human slips.

    `games` is the length of the confirmation: by default 20,000, or 1,000 if either side searches.
    The result has the bot's spec as `agent`, its confirmed `win_rate`, `low` and `high`, whether
    the target was `reached`, and the tables `outcome` and `probes`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    opponent, bot = resolve_agent(against), resolve_agent("bot").with_params(slips=slips)
    if partner is not None and not resolved.teams:
        raise InputError(
            f"--partner is for team games, and {resolved.preset} has no teams here. "
            + ("Add --rule teams=true." if "teams" in resolved.options else "Leave it out.")
        )
    partners = [] if partner is None else [resolve_agent(partner)]
    target = parse_rate(win_rate, "win-rate")
    asked = None if games is None else parse_games(games)
    spec = RunSpec(
        "tune",
        resolved,
        (opponent, bot, *partners),
        parse_seed(seed),
        parse_log(log),
        settings={
            "against": opponent.label,
            "win_rate": target,
            "partner": partners[0].label if partners else None,
            "slips": bot.params["slips"],
            "players": resolved.players,
        },
        limits={"games": asked},
        words=(),
    )

    def play(session: Session) -> Result:
        return Tuning(session, target, asked).run()

    return Plan(spec, Execution(out, threads, scheduler, progress, backend, worker_timeout), play)


class Tuning:
    """One search. The run's agents are the opponent, the bot and any partner."""

    def __init__(self, session: Session, target: float, games: int | None) -> None:
        self._session, self._run, self._target, self._asked = session, session.spec, target, games
        self._opponent, self._bot, *self._partners = self._run.agents
        self._human = bool(self._bot.params["slips"])
        self._cheap_skill = 1.0 if self._human else NEURAL_SKILL
        self._probes: list[Probe] = []
        self._costly_table = games is None and self._another_searches()

    def run(self) -> Result:
        rungs = _HUMAN_RUNGS if self._human else _RUNGS
        skill, in_range = find_setting(self._measure, self._target, rungs)
        if not in_range and skill == 0:
            self._measure(self._cheap_skill, self._games(self._cheap_skill) // 10)
        match = self._match(skill, self._run.seed, self._run.log)
        # A target out of reach is not worth many costly games.
        games = self._games(skill) // (1 if in_range or self._asked else 10)
        tally = tally_games(self._session, match, games, f"confirm-{skill:g}")
        rate = tally.win_rate(0)
        reached = in_range and tally.win_rate(0, _MISS_ALPHA).holds(self._target)
        spec = f"bot:skill={skill:g}" + ",slips=human" * self._human
        outcome = {"agent": spec, "skill": skill, **columns("win_rate", rate)}
        shown = {"agent": spec, "target": self._target_text, **rate_cells(rate)}
        rules = self._run.rules
        return self._session.finish(
            tables={
                "outcome": ResultTable([outcome], [{**shown, "par": par_text(rules.sides)}]),
                "probes": self._probe_table(),
            },
            values={
                **outcome,
                "reached": reached,
                "target": self._target,
                "against": self._opponent.label,
                **({"partner": self._partners[0].label} if self._partners else {}),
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
        lineup = against_copies(self._run.rules, self._bot.with_params(skill=skill), self._opponent)
        if self._partners:  # entries 0 and 2 are one side
            lineup = (*lineup[:2], *self._partners, lineup[3])
        return Match(self._run.rules, lineup, seed, log)

    def _another_searches(self) -> bool:
        # Work is counted and not timed, so the same arguments always play the same games.
        trial = self._session.play([(self._match(0.0, self._run.seed ^ SEARCH_SEED), 0, 1)])
        return sum(sum(batch.work) for _, batch in trial) > 0

    def _games(self, skill: float) -> int:
        costly = self._costly_table or skill > self._cheap_skill
        return self._asked or (_COSTLY_GAMES if costly else _CHEAP_GAMES)

    def _measure(self, skill: float, least_games: int | None = None) -> Probe:
        """Play until the skill is clearly off the target, or too near it to tell."""
        most = 2 * self._games(skill)
        least = most // 40 if least_games is None else least_games
        match = self._match(skill, self._run.seed ^ SEARCH_SEED)
        with tally_at_looks(self._session, match, most, f"search-{skill:g}") as tallies:
            for tally in tallies:
                evidence = ConfidenceSequence(tally.wins[0], 1 / math.sqrt(most))
                side = evidence.above(self._target) - evidence.below(self._target)
                if side and tally.games >= least:
                    break
        self._probes.append(Probe(skill, evidence.estimate(), tally.games, side))
        return self._probes[-1]

    def _probe_table(self) -> ResultTable:
        return ResultTable(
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
        beside = "".join(f" and beside {partner.label}" for partner in self._partners)
        return name_opponents(self._run.rules, self._opponent.label) + beside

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
            top = f"{rate_text(self._probes[-1].win_rate)} at skill {self._cheap_skill:g}"
            if not self._human:
                top += ", and on up through the skills that search, which were not played"
        else:
            weakest, top = self._probes[0].win_rate, f"{rate_text(rate)} at skill 1"
        return (
            f"A win rate of {self._target_text} against {self._opponents} is out of reach. The bot "
            f"wins from {rate_text(weakest)} at skill 0 to {top}. The nearest is {spec}."
        )
