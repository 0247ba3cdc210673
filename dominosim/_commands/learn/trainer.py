"""A network in training: steps of self-play on some threads, and checkpoints to resume from."""

import io
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dominosim._base.errors import AgentError, StorageError
from dominosim._engine.game import set_deal
from dominosim._engine.records import DRAW, InfoState, set_rules
from dominosim._engine.rules import Rules
from dominosim._game.view import call_python
from dominosim._jit.records import address_in_memory, allocate
from dominosim._network.descent import Adam, take_step
from dominosim._network.network import NARROW, WIDE
from dominosim._network.race import ALWAYS
from dominosim._network.self_play import Classroom, learn_deals
from dominosim._players.definition import Seating
from dominosim._players.networks import Floats, TrainedNetwork, blank_weights, layers, misfits
from dominosim._players.player import Player, resolve_agent
from dominosim._players.reads import blame
from dominosim._runs.match import Match, Stop
from dominosim._runs.threads import DaemonExecutor, threads_that_fit
from dominosim._store.files import write_file

METHOD = 1  # raise it when the same seed comes to give another network
# No run reaches this far, so a network is never measured on a deal that it has seen.
FIRST_DEAL = 10**13

_STEP_POSITIONS = 4096
_LEAST_STEP_GAMES = 8
_MOST_ROUNDS = 64  # a game in training is cut short here, which bounds a step's gradient
_PILOT_GAMES = 128
_WARM_UP_STEPS, _STEADY_STEPS = 200, 2000
_AVERAGED = 10  # the network is a running mean of about the last tenth of the steps
_TRIALS = 0.02
_STATE = ("weights", "average", "mean", "square")


class Syllabus:
    """What a few games of `heuristic` tell about the rules."""

    def __init__(self, rules: Rules) -> None:
        rounds = min(int(rules.options["rounds"]), _MOST_ROUNDS)
        self.rules = replace(rules, options={**rules.options, "rounds": rounds})
        lineup = (resolve_agent("heuristic"),) * rules.players
        tables = (
            Match(self.rules, lineup, 0, "moves")
            .play(FIRST_DEAL - _PILOT_GAMES, _PILOT_GAMES)
            .tables
        )
        points = tables["rounds"]["points"].reshape(-1, rules.players).astype(float)
        self.spread = round(max(float((points[:, 0] - points[:, 1]).std()), 0.1), 3)
        self.pace = round(max(float(points.mean()), 0.01), 3)
        self.positions = np.count_nonzero(tables["moves"]["action"] > DRAW) / _PILOT_GAMES
        # Among more sides a move decides less, and so has to be learned more gently.
        self.rate, self.trace = (0.003, 0.4) if rules.sides == 2 else (0.001, 0.7)
        self.step_games = max(round(_STEP_POSITIONS / self.positions), _LEAST_STEP_GAMES)


def _first_weights(rules: Rules, seed: int) -> Floats:
    """The first layer starts at zero, so an input that training never meets has no effect."""
    weights, rng = blank_weights(rules), np.random.default_rng(seed)
    layer = layers(weights, rules)
    layer["first"][ALWAYS] = rng.uniform(-0.07, 0.1, WIDE)
    layer["second"][:] = rng.uniform(-1, 1, (WIDE, NARROW)) * math.sqrt(6 / WIDE)
    layer["output"][:] = rng.uniform(-0.17, 0.17, NARROW)
    return weights


class _Desk:
    """One thread's table, opponent and gradient."""

    def __init__(self, trainer: "Trainer", stop: Stop) -> None:
        self.gradient, rules = blank_weights(trainer.rules), trainer.syllabus.rules
        self._room, self._view = room, view = allocate(Classroom), allocate(InfoState)
        set_rules(view.table.rules, rules)
        set_deal(room.dealer, trainer.seed, 0)
        replace(trainer.network(), weights=trainer.state["weights"]).fill(room.network)
        room.transposed, room.gradient = trainer.transposed.ctypes.data, self.gradient.ctypes.data
        room.trace, room.trials = trainer.syllabus.trace, _TRIALS
        room.shown = address_in_memory(view)
        view.stop_flag, seating = stop.address, Seating(rules, view, call_python)
        # The kernel holds only addresses, and may still be running after an interruption.
        self._kept = trainer.state, trainer.transposed, stop
        self._seated = trainer.opponent and trainer.opponent.seat(room.opponent, seating)

    def play(self, first: int, end: int, stride: int) -> None:
        try:
            learn_deals(address_in_memory(self._room), self._view, first, end, stride)
        except Exception as error:
            if not self._seated:
                raise
            cause, label = self._seated.cause(error), self._seated.player.label
            raise AgentError(f"The agent {label} failed in training: {blame(cause)}") from cause


class Trainer:
    """The weights after any number of steps depend neither on the threads nor on the goal."""

    def __init__(
        self, rules: Rules, seed: int, opponent: Player | None, start: TrainedNetwork | None
    ) -> None:
        self.rules, self.seed, self.opponent, self.step = rules, seed, opponent, 0
        self.syllabus = Syllabus(rules)
        self.state = {name: blank_weights(rules) for name in _STATE}
        self.state["weights"][:] = start.weights if start else _first_weights(rules, seed)
        self.transposed = np.zeros((NARROW, WIDE), np.float32)
        self._start = TrainedNetwork(
            rules, self.syllabus.spread, self.syllabus.pace, 0, self.state["weights"]
        )
        if start and not misfits(start.rules, rules):  # otherwise its scales and age mean nothing
            self._start = start
        self._desks: list[_Desk] = []
        self._stop, self._executor = Stop(), DaemonExecutor(self.syllabus.step_games)

    @property
    def games(self) -> int:
        return self.step * self.syllabus.step_games

    def network(self) -> TrainedNetwork:
        games, average = self._start.games + self.games, self.state["average"]
        return replace(self._start, rules=self.rules, games=games, weights=average)

    def seat(self, threads: int) -> None:
        """Compile, and give each thread a table. A step has work for one thread a game."""
        count = min(threads, self.syllabus.step_games, threads_that_fit())
        self._desks = [_Desk(self, self._stop) for _ in range(count)]
        self._gradients = np.array([desk.gradient.ctypes.data for desk in self._desks])
        self._second = layers(self.state["weights"], self.rules)["second"]
        self._adam = allocate(Adam)
        self._adam.parts = len(self.state["weights"]) // NARROW
        for name, array in self.state.items():
            setattr(self._adam, name, array.ctypes.data)
        self._play(0, 0)

    def advance(self) -> None:
        self.transposed[:] = self._second.T
        first = FIRST_DEAL + self._start.games + self.games
        self._play(first, first + self.syllabus.step_games)
        self.step += 1
        # A network that has learned much already goes on as gently as it left off.
        age = self.step + self._start.games / self.syllabus.step_games
        self._adam.rate = (
            self.syllabus.rate
            * min(self.step / _WARM_UP_STEPS, 1)
            / math.sqrt(1 + age / _STEADY_STEPS)
        )
        self._adam.averaging = min(_AVERAGED / self.step, 1)
        take_step(self._adam, self._gradients)  # type: ignore[arg-type]

    def _play(self, first: int, end: int) -> None:
        futures = [
            self._executor.submit(desk.play, first + index, end, len(self._desks))
            for index, desk in enumerate(self._desks)
        ]
        for future in futures:
            future.result()

    def close(self) -> None:
        self._stop.set()
        self._executor.close()

    def save(self, path: Path) -> None:
        file, state = io.BytesIO(), dict[str, Any](self.state)
        np.savez(file, method=METHOD, step=self.step, **state)
        write_file(path, file.getvalue())

    def resume(self, path: Path, most: int) -> bool:
        """Take up a checkpoint, if there is one. Return False if it is beyond `most` steps."""
        if not path.exists():
            return True
        try:
            with np.load(path, allow_pickle=False) as saved:
                if saved["method"] != METHOD:
                    raise ValueError("another release of dominosim made it")
                if saved["step"] > most:
                    return False
                for name, array in self.state.items():
                    array[:] = saved[name]
                self.step = int(saved["step"])
        except Exception as error:  # zip and NumPy each have several ways to fail
            raise StorageError(
                f"Cannot resume from '{path}': {error}. Delete that file to train afresh."
            ) from None
        return True
