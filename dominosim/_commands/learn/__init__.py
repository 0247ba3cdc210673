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
from dominosim._commands.learn.checkpoint import CHECKPOINT, resume, save_checkpoint
from dominosim._commands.learn.mix import RuleMix
from dominosim._commands.learn.trainer import Trainer, carried_over, untrained
from dominosim._commands.plan import Plan, against_copies, name_opponents, plays_games, tally_games
from dominosim._commands.witness import check_witness
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._network.weights import FIRST_DEAL
from dominosim._players.networks.files import holding, open_network, shipped_for
from dominosim._players.networks.formats import to_bytes
from dominosim._players.networks.trained import TrainedNetwork, family_inputs
from dominosim._players.player import Player, resolve_agent
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec, deals_for
from dominosim._stats.formatting import columns, rate_cells, rate_text
from dominosim._stats.intervals import Estimate
from dominosim._stats.tally import Tally
from dominosim._store.files import write_file
from dominosim._store.result import Result, ResultTable

_CHECKPOINT_SECONDS = 5.0
_USUAL_POSITIONS = 40_000_000
_FIRST_CURVE_DEAL = 2 * FIRST_DEAL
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
        with session.compiling(), closing(_trainer(session.spec, rival, network)) as trainer:
            each = trainer.mix.step_games
            steps = -(-(total or round(_USUAL_POSITIONS / trainer.mix.positions)) // each)
            folder = session.path or Path(tempfile.mkdtemp(prefix="dominosim-"))
            file = folder / f"network-{steps * each}.npz"
            # A folder that holds a longer run goes on describing that one.
            surplus = max(session.stored_values().get("training_games", 0) - steps * each, 0)
            session.leave_unused(surplus)
            check_witness(
                session, _match(session.spec, resolve_agent("random"), "games"), _FIRST_CURVE_DEAL
            )
            curve = _train(session, trainer, steps, file, reopen=not surplus)
        learned = resolve_agent("neural").with_params(network=file)
        confirming = min(max(steps * each // 10, 200), 100_000)
        match = _match(session.spec, learned, spec.log)
        if surplus:
            tally = _unstored(session, match, 0, confirming, aside=False)
        else:
            session.expect(confirming)
            tally = tally_games(session, match, confirming, learned.label)
        return _finish(session, learned, tally, curve)

    return Plan(spec, Execution(out, threads, scheduler, progress, backend, worker_timeout), play)


def _starting_point(rules: Rules, start: object) -> tuple[Player, TrainedNetwork | None]:
    """As an agent too, which makes the file's content a part of the run's identity."""
    neural = resolve_agent("neural")
    if start is None:
        return neural, None
    if start == "neural":
        return neural, shipped_for(rules).network
    file = open_network(str(start).strip().removeprefix("neural:network="))
    trained = file.network.rules
    rows = [family_inputs(each).row_count(each, file.network.by_tile) for each in (trained, rules)]
    if trained.family != rules.family or rows[0] != rows[1]:
        raise InputError(
            f"Cannot start from '{file}': it is for {trained.family} games with "
            f"set={trained.options['set']}, and so has other inputs. Leave out --start."
        )
    return neural.with_params(network=file), file.network


def _trainer(spec: RunSpec, rival: Player | None, start: TrainedNetwork | None) -> Trainer:
    network = carried_over(start, spec.rules) if start else untrained(spec.rules, spec.seed)
    return Trainer(RuleMix({spec.rules: 1}), spec.seed, rival, network)


def _match(spec: RunSpec, learner: Player, log: str) -> Match:
    return Match(spec.rules, against_copies(spec.rules, learner, spec.agents[1]), spec.seed, log)


def _unstored(session: Session, match: Match, first: int, games: int, aside: bool = True) -> Tally:
    tally = Tally(match.rules.players, match.games_per_deal)
    request = (match, first, deals_for(match, games))
    for _, batch in session.play([request], counts=False, aside=aside):
        tally.add(batch.tables["games"])
    return tally


def _train(
    session: Session, trainer: Trainer, steps: int, file: Path, reopen: bool
) -> list[dict[str, Any]]:
    """Write the network, unless it is there already, and return its learning curve."""
    marks = [*(_FIRST_MARK << n for n in range(((steps - 1) // _FIRST_MARK).bit_length())), steps]
    keys = {step: f"step {step}" for step in marks}
    if not (file.exists() and all(map(session.recall, keys.values()))):
        checkpoint = file.with_name(CHECKPOINT)
        due = min([step for step, key in keys.items() if not session.recall(key)] or [steps])
        saving = session.path and resume(trainer, checkpoint, due, session.say)
        if reopen:
            session.reopen()
        trainer.seat(parse_threads(session.execution.threads))
        session.expect(steps * trainer.mix.step_games)
        session.count(trainer.games, played=False)
        saved = time.monotonic()
        while True:
            if trainer.step in keys:
                session.remember(keys[trainer.step], partial(_measure, session, trainer))
            if saving and (trainer.step == steps or time.monotonic() - saved > _CHECKPOINT_SECONDS):
                save_checkpoint(trainer, checkpoint)
                saved = time.monotonic()
            if trainer.step == steps:
                break
            trainer.advance()
            session.count(trainer.mix.step_games)
        written = holding(str(file), to_bytes(trainer.network()))
        session.remember(file.name, lambda: written.digest)
        write_file(file, written.data)
    elif open_network(str(file)).digest != session.recall(file.name):
        raise StorageError(
            f"'{file}' is not the network that this run wrote. Move it, to have it back."
        )
    return [*map(session.recall, keys.values())]


def _measure(session: Session, trainer: Trainer) -> dict[str, Any]:
    """A point of the curve. All are on the same deals, which training never sees."""
    file = holding("in training", to_bytes(trainer.network()))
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
