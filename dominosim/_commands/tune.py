"""A bot of a given difficulty."""

import math
import time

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
    name_table,
    plays_games,
    seat_once,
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
from dominosim_agents.bot import NEURAL_SKILL, spec_of

_RUNGS = (0.0, NEURAL_SKILL, 0.9, 1.0)
_CHEAP_GAMES, _COSTLY_GAMES = 20_000, 4000
# The search plays under another seed, one that nobody would pick for a check of their own.
SEARCH_SEED = 0x5EA2C4ED
# The search has its own error, so only a confirmation this unlikely counts as a miss.
_MISS_ALPHA = 0.0005
_QUIET_SECONDS = 5

FLAGS = {
    "person": ("--person AGENT", "Stands in for the person, in one seat. Bots fill the others."),
    "against": ("--against AGENT", "Instead: the opponent of one bot, on every other side."),
    "win_rate": ("--win-rate P", "The share for the person to win; with --against, for the bot."),
    "partner": ("--partner AGENT", "With teams: that one's partner. Default: a copy of the bot."),
    "slips": ("--slips NAME", "The bot's character: human, careless, forgetful or greedy."),
    "games": ("--games N", "Games to confirm on. Default: 20k, or 4,000 with search."),
}


@plays_games
def tune(
    rules: RulesName,
    *,
    person: object = None,
    against: object = None,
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
    """Find the `bot` against which a `person` wins `win_rate` of their games, and confirm it.

    The person's stand-in takes one seat, and the bot all the others. With `against` instead, it is
    one bot that wins that share, against copies of an agent. With teams, the one whose share it is
    plays beside `partner`, or else beside a copy of the bot. `slips` is the bot's character.

    `games` is the length of the confirmation: by default 20,000, or 4,000 if anybody searches.
    The result has the bot's spec as `agent`, the confirmed `win_rate`, `low` and `high`, whether
    the target was `reached`, and the tables `outcome` and `probes`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    if (person is None) == (against is None):
        raise InputError(
            "Give either --person AGENT, to set a person's win rate against bots, or --against"
            " AGENT, to set one bot's."
        )
    role, other = ("against", against) if person is None else ("person", person)
    fixed, bot = resolve_agent(other), resolve_agent("bot").with_params(slips=slips)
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
        (fixed, bot, *partners),
        parse_seed(seed),
        parse_log(log),
        settings={
            role: fixed.label,
            "win_rate": target,
            "partner": partners[0].label if partners else None,
            "slips": bot.changes.get("slips"),
            "players": resolved.players,
        },
        limits={"games": asked},
        words=(),
    )

    def play(session: Session) -> Result:
        return Tuning(session, target, asked).run()

    return Plan(spec, Execution(out, threads, scheduler, progress, backend, worker_timeout), play)


class Tuning:
    """One search. The run's agents are the person or the opponent, the bot, and any partner."""

    def __init__(self, session: Session, target: float, games: int | None) -> None:
        self._session, self._run, self._target, self._asked = session, session.spec, target, games
        self._fixed, self._bot, *partners = self._run.agents
        self._partner = partners[0] if partners else None
        self._for_person = "person" in self._run.settings
        self._probes: list[Probe] = []
        self._started = time.monotonic()
        self._costly_table = games is None and self._another_searches()

    def run(self) -> Result:
        # The search wants a rate that rises with skill, as the person's losses do.
        rising = self._measure_losses if self._for_person else self._measure
        goal = 1 - self._target if self._for_person else self._target
        skill, in_range = find_setting(rising, goal, _RUNGS)
        if not in_range and skill == 0:
            self._measure(NEURAL_SKILL, self._games(NEURAL_SKILL) // 10)
        match = self._match(skill, self._run.seed, self._run.log)
        # A target out of reach is not worth many costly games.
        games = self._games(skill) // (1 if in_range or self._asked else 10)
        self._tell(f"Confirming skill {skill:g} on {counted(games, 'game')}.")
        tally = tally_games(self._session, match, games, f"confirm-{skill:g}")
        rate, spec = tally.win_rate(0), spec_of(skill, self._bot.params["slips"])
        reached = in_range and tally.win_rate(0, _MISS_ALPHA).holds(self._target)
        outcome = {"agent": spec, "skill": skill, **columns("win_rate", rate)}
        shown = {"agent": spec, "target": self._target_text, **rate_cells(rate)}
        sides, roles = self._run.rules.sides, ("person", "against", "partner")
        searched = counted(sum(probe.games for probe in self._probes), "game")
        return self._session.finish(
            tables={
                "outcome": ResultTable([outcome], [{**shown, "par": par_text(sides)}]),
                "probes": ResultTable([*map(_probe_row, self._probes)]),
            },
            values={
                **outcome,
                "reached": reached,
                "target": self._target,
                **{role: label for role in roles if (label := self._run.settings.get(role))},
                "par": 1 / sides,
                "games": tally.games,
            },
            answer=self._answer(spec, tally, reached)
            if in_range
            else self._range(spec, skill, rate),
            notes=[
                f"The search tried {counted(len(self._probes), 'skill')} in {searched}, on other"
                " deals."
            ],
        )

    def _match(self, skill: float, seed: int, log: str = "games") -> Match:
        rules, bot = self._run.rules, self._bot.with_params(skill=skill)
        if self._for_person:
            return Match(rules, seat_once(rules, self._fixed, bot, self._partner), seed, log)
        return Match(rules, seat_once(rules, bot, self._fixed, self._partner or bot), seed, log)

    def _another_searches(self) -> bool:
        # Work is counted and not timed, so the same arguments always play the same games.
        trial = self._session.play([(self._match(0.0, self._run.seed ^ SEARCH_SEED), 0, 4)], False)
        return sum(sum(batch.work) for _, batch in trial) > 0

    def _games(self, skill: float) -> int:
        costly = self._costly_table or skill > NEURAL_SKILL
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
        best = min(self._probes, key=lambda probe: abs(probe.win_rate.value - self._target))
        self._tell(
            f"Tried skill {skill:g}. The best so far is {best.setting:g}, at which"
            f" {self._winner} wins {rate_text(best.win_rate)}."
        )
        return self._probes[-1]

    def _measure_losses(self, skill: float) -> Probe:
        probe = self._measure(skill)
        value, low, high = probe.win_rate
        return probe._replace(win_rate=Estimate(1 - value, 1 - high, 1 - low), side=-probe.side)

    def _tell(self, news: str) -> None:
        if time.monotonic() - self._started > _QUIET_SECONDS:
            self._session.say(news)

    @property
    def _target_text(self) -> str:
        return f"{100 * self._target:g}%"

    @property
    def _winner(self) -> str:
        """Whose share the target is."""
        return self._fixed.label if self._for_person else "the bot"

    @property
    def _table(self) -> str:
        rivals = "the bot" if self._for_person else self._fixed.label
        partner = self._partner.label if self._partner else "a copy of the bot"
        return name_table(self._run.rules, rivals, partner)

    def _answer(self, spec: str, tally: Tally, reached: bool) -> str:
        record = (
            f"{self._winner} won {rate_text(tally.win_rate(0))} of "
            f"{counted(tally.games, 'game')} on fresh deals, {self._table}"
        )
        if reached:
            return f"Use {spec} for {self._winner} to win about {self._target_text}: {record}."
        return (
            f"The search missed {self._target_text}: with {spec}, {record}. Try again with more"
            " --games."
        )

    def _range(self, spec: str, skill: float, rate: Estimate) -> str:
        if skill == 0:
            weakest = rate
            top = (
                f"{rate_text(self._probes[-1].win_rate)} at skill {NEURAL_SKILL:g}. The skills"
                " above that, which search, were not played"
            )
        else:
            weakest, top = self._probes[0].win_rate, f"{rate_text(rate)} at skill 1"
        return (
            f"A win rate of {self._target_text} is out of reach. Playing {self._table},"
            f" {self._winner} wins from {rate_text(weakest)} at skill 0 to {top}. The nearest is"
            f" {spec}."
        )


def _probe_row(probe: Probe) -> dict[str, object]:
    return {"skill": probe.setting, "games": probe.games, **columns("win_rate", probe.win_rate)}
