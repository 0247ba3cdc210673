"""A value network for any rules, trained by self-play."""

import os
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from dominosim._base.errors import InputError, StorageError
from dominosim._base.inputs import (
    Count,
    Options,
    Out,
    parse_games,
    parse_log,
    parse_players,
    parse_seed,
    parse_threads,
)
from dominosim._base.text import counted
from dominosim._commands.learn.trainer import FIRST_DEAL, Trainer
from dominosim._commands.plan import Plan, against_copies, name_opponents, plays_games, tally_games
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._players.networks import TrainedNetwork, holding, open_network, shapes, shipped_for
from dominosim._players.player import Player, resolve_agent
from dominosim._runs.match import Match
from dominosim._runs.recheck import plays_differently, users_agents
from dominosim._runs.session import Session, Venue
from dominosim._runs.spec import RunSpec, deals_for
from dominosim._stats.formatting import columns, rate_cells, rate_text
from dominosim._stats.intervals import Estimate
from dominosim._stats.tally import Tally
from dominosim._store.files import write_file
from dominosim._store.result import Result, ResultTable

CHECKPOINT = "checkpoint.npz"
_CHECKPOINT_SECONDS = 5.0
_USUAL_POSITIONS = 40_000_000
_FIRST_CURVE_DEAL = 2 * FIRST_DEAL
_CHECKED_DEALS = 16
_FIRST_MARK = 16  # steps

FLAGS = {
    "against": ("--against AGENT", "Learn to exploit this agent, instead of playing itself."),
    "start": ("--start NETWORK", "Carry on from this file, or from the shipped one: `neural`."),
    "games": ("--games N", "Games to train on. Default: as many as take a few CPU minutes."),
}


@plays_games
def learn(
    rules: RulesName,
    *,
    against: object = None,
    start: str | os.PathLike[str] | None = None,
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
    """Train a value network on about `games` of self-play, or of play `against` an agent.

    It is then confirmed on unseen deals, against that agent or else `heuristic`. The result has
    the spec of its `agent`, the file of its `network`, its `win_rate`, `low` and `high` over the
    confirmation's `games`, the `training_games`, and the tables `outcome` and `curve`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    opponent = resolve_agent("heuristic" if against is None else against)
    starter, network = _starting_point(resolved, start)
    total = None if games is None else parse_games(games)
    spec = RunSpec(
        "learn",
        resolved,
        (starter, opponent),
        parse_seed(seed),
        parse_log(log),
        settings={
            "against": None if against is None else opponent.label,
            "start": None if start is None else starter.params["network"] or "neural",
            "players": resolved.players,
        },
        limits={"games": total},
        words=(),
    )

    def play(session: Session) -> Result:
        rival = None if against is None else session.spec.agents[1]
        with session.compiling(), closing(Trainer(resolved, spec.seed, rival, network)) as trainer:
            each = trainer.syllabus.step_games
            steps = -(-(total or round(_USUAL_POSITIONS / trainer.syllabus.positions)) // each)
            folder = session.path or Path(tempfile.mkdtemp(prefix="dominosim-"))
            file = folder / f"network-{steps * each}.npz"
            # A folder that holds a longer run goes on describing that one.
            surplus = max(session.stored_values().get("training_games", 0) - steps * each, 0)
            session.leave_unused(surplus)
            _check_opponent(session)
            curve = _train(session, trainer, steps, file, reopen=not surplus)
        learned = resolve_agent("neural").with_params(network=file)
        confirming = min(max(steps * each // 10, 200), 100_000)
        match = _match(session.spec, learned, spec.log)
        if surplus:
            return _finish(session, learned, _unstored(session, match, 0, confirming), curve)
        session.expect(confirming)
        tally = tally_games(session, match, confirming, learned.label)
        return _finish(session, learned, tally, curve)

    return Plan(spec, Venue(out, threads, scheduler, progress, backend, worker_timeout), play)


def _starting_point(rules: Rules, start: object) -> tuple[Player, TrainedNetwork | None]:
    """As an agent too, which makes the file's content a part of the run's identity."""
    neural = resolve_agent("neural")
    if start is None:
        return neural, None
    if start == "neural":
        if not (shipped := shipped_for(rules)):
            raise InputError("No shipped network fits these rules. Leave out --start.")
        return neural, shipped
    file = open_network(str(start).strip().removeprefix("neural:network="))
    trained = file.network.rules
    if (trained.family, shapes(trained)) != (rules.family, shapes(rules)):
        raise InputError(
            f"Cannot start from '{file}': it is for {trained.family} games with "
            f"set={trained.options['set']}, and so has other inputs. Leave out --start."
        )
    return neural.with_params(network=file), file.network


def _match(spec: RunSpec, learner: Player, log: str) -> Match:
    return Match(spec.rules, against_copies(spec.rules, learner, spec.agents[1]), spec.seed, log)


def _unstored(session: Session, match: Match, first: int, games: int) -> Tally:
    tally = Tally(match.rules.players, match.games_per_deal)
    for _, batch in session.play([(match, first, deals_for(match, games))], counts=False):
        tally.add(batch.tables["games"])
    return tally


def _check_opponent(session: Session) -> None:
    """A user's agent can change and leave no trace, so the journal keeps a few of its games."""
    agents = session.spec.agents

    def scores() -> list[int]:
        if not users_agents(agents):
            return []
        match = _match(session.spec, resolve_agent("random"), "games")
        played = session.play([(match, _FIRST_CURVE_DEAL, _CHECKED_DEALS)], counts=False)
        return [int(score) for _, batch in played for score in batch.tables["games"]["score"]]

    stored = session.recall("opponent")
    if stored is None:
        session.remember("opponent", scores)
    elif session.path and stored != scores():
        raise plays_differently(session.path, agents, "a test of the opponent")


def _train(
    session: Session, trainer: Trainer, steps: int, file: Path, reopen: bool
) -> list[dict[str, Any]]:
    """Write the network, unless it is there already, and return its learning curve."""
    marks = [*(_FIRST_MARK << n for n in range(((steps - 1) // _FIRST_MARK).bit_length())), steps]
    keys = {step: f"step {step}" for step in marks}
    if not (file.exists() and all(map(session.recall, keys.values()))):
        checkpoint = file.with_name(CHECKPOINT)
        due = min([step for step, key in keys.items() if not session.recall(key)] or [steps])
        saving = session.path and trainer.resume(checkpoint, due)
        if reopen:
            session.reopen()
        trainer.seat(parse_threads(session.venue.threads))
        session.expect(steps * trainer.syllabus.step_games)
        session.count(trainer.games, played=False)
        saved = time.monotonic()
        while True:
            if trainer.step in keys:
                session.remember(keys[trainer.step], partial(_measure, session, trainer))
            if saving and (trainer.step == steps or time.monotonic() - saved > _CHECKPOINT_SECONDS):
                trainer.save(checkpoint)
                saved = time.monotonic()
            if trainer.step == steps:
                break
            trainer.advance()
            session.count(trainer.syllabus.step_games)
        written = holding(str(file), trainer.network().to_bytes())
        session.remember(file.name, lambda: written.digest)
        write_file(file, written.data)
    elif open_network(str(file)).digest != session.recall(file.name):
        raise StorageError(
            f"'{file}' is not the network that this run wrote. Move it, to have it back."
        )
    return [*map(session.recall, keys.values())]


def _measure(session: Session, trainer: Trainer) -> dict[str, Any]:
    """A point of the curve. All are on the same deals, which training never sees."""
    file = holding("in training", trainer.network().to_bytes())
    match = _match(session.spec, resolve_agent("neural").with_params(network=file), "games")
    tally = _unstored(session, match, _FIRST_CURVE_DEAL, min(max(trainer.games // 20, 200), 20_000))
    rate = columns("win_rate", tally.win_rate(0))
    return {"training_games": trainer.games, **rate, "games": tally.games}


def _finish(session: Session, learned: Player, tally: Tally, curve: list[dict[str, Any]]) -> Result:
    rules, opponent = session.spec.rules, session.spec.agents[1].label
    rate, par, trained = tally.win_rate(0), 1 / rules.sides, curve[-1]["training_games"]
    shown = [
        {"training games": f"{point['training_games']:,}"}
        | rate_cells(Estimate(point["win_rate"], point["low"], point["high"]))
        for point in curve
    ]
    outcome = {"agent": learned.label, "opponent": opponent, **columns("win_rate", rate)}
    exploits = session.spec.settings["against"] and rate.low > par
    moral = f" So {opponent} can be exploited at least that much." if exploits else ""
    return session.finish(
        tables={"outcome": ResultTable([outcome]), "curve": ResultTable(curve, shown)},
        values={
            **outcome,
            "network": str(learned.params["network"]),
            "games": tally.games,
            "par": par,
            "training_games": trained,
        },
        answer=(
            f"After {counted(trained, 'game')} of training, on unseen deals against "
            f"{name_opponents(rules, opponent)}, the network wins {rate_text(rate, par)}.{moral}"
        ),
        notes=[f"The agent is {learned.label}"],
    )
