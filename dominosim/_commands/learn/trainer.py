"""A network in training: steps of self-play on some threads."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._base.errors import AgentError
from dominosim._commands.learn.mix import RuleMix
from dominosim._engine.game import set_deal
from dominosim._engine.records import InfoState
from dominosim._engine.rules import Rules
from dominosim._game.game import call_python
from dominosim._jit.records import address_in_memory, allocate
from dominosim._network.network import NARROW, WIDE
from dominosim._network.pilot import measure
from dominosim._network.race import ALWAYS
from dominosim._network.training.descent import Adam, take_step
from dominosim._network.training.self_play import Actor, learn_deals
from dominosim._network.weights import FIRST_DEAL, aligned_zeros, blank_weights, layers, quantise
from dominosim._players.definition import Seating
from dominosim._players.networks.trained import TrainedNetwork, family_inputs
from dominosim._players.player import Player
from dominosim._players.provenance import blame
from dominosim._runs.executors.threads import DaemonExecutor, threads_that_fit
from dominosim._runs.match import Stop

_WARM_UP_STEPS, _STEADY_STEPS = 200, 2000
_AVERAGED = 10  # the network is a running mean of about the last tenth of the steps
_TRIALS = 0.02
_MARGIN_WEIGHT, _HOLDER_WEIGHT = 0.05, 0.2
_STATE = ("weights", "average", "mean", "square")


def untrained(rules: Rules, seed: int, by_tile: bool = True) -> TrainedNetwork:
    """The first layer starts at zero, so an input that training never meets has no effect."""
    weights = blank_weights(family_inputs(rules).row_count(rules, by_tile))
    layer, rng = layers(weights), np.random.default_rng(seed)
    layer["first"][ALWAYS] = rng.uniform(-0.07, 0.1, WIDE)
    layer["second"][:] = rng.uniform(-1, 1, (WIDE, NARROW)) * math.sqrt(6 / WIDE)
    layer["output"][:] = rng.uniform(-0.17, 0.17, NARROW)
    return TrainedNetwork(rules, measure(rules), by_tile, 0, weights)


def carried_over(start: TrainedNetwork, rules: Rules) -> TrainedNetwork:
    """A network to train on from, for just these rules. It gains rows for tiles if it has none."""
    weights = blank_weights(family_inputs(rules).row_count(rules, True))
    weights[: len(start.weights)] = start.weights
    fits = not start.misfits(rules)  # otherwise its measure and its age mean nothing
    measured = start.measure if fits and start.measure else measure(rules)
    return TrainedNetwork(rules, measured, True, start.games * fits, weights)


class _Worker:
    """One thread's table, opponent and gradient."""

    def __init__(self, trainer: "Trainer", stop: Stop) -> None:
        self.gradient = aligned_zeros(len(trainer.state["weights"]), np.float32)
        self._actor, self._view = actor, view = allocate(Actor), allocate(InfoState)
        set_deal(actor.dealer, trainer.seed, 0)
        shared = {
            "floats": trainer.state["weights"],
            "transposed": trainer.transposed,
            "gradient": self.gradient,
            "variants": trainer.variants,
        }
        for name, array in shared.items():
            setattr(actor, name, array.ctypes.data)
        actor.network.weights, actor.shown = trainer.memory.ctypes.data, address_in_memory(view)
        actor.trials = _TRIALS
        actor.margin_weight, actor.holder_weight = _MARGIN_WEIGHT, _HOLDER_WEIGHT
        view.stop_flag, seating = stop.address, Seating(trainer.mix.played[0], view, call_python)
        # The kernel holds only addresses, and may still be running after an interruption.
        self._kept = shared, trainer.memory, stop
        self._seated = trainer.opponent and trainer.opponent.seat(actor.opponent, seating)

    def play(self, deals: Any, variants: Any) -> None:
        try:
            learn_deals(address_in_memory(self._actor), self._view, deals.copy(), variants.copy())
        except Exception as error:
            if not self._seated:
                raise
            cause, label = self._seated.cause(error), self._seated.player.label
            raise AgentError(f"The agent {label} failed in training: {blame(cause)}") from cause


class Trainer:
    """The weights after any number of steps depend neither on the threads nor on the goal."""

    def __init__(
        self, mix: RuleMix, seed: int, opponent: Player | None, start: TrainedNetwork
    ) -> None:
        self.mix, self.seed, self.opponent, self.start, self.step = mix, seed, opponent, start, 0
        self.state = {name: aligned_zeros(len(start.weights), np.float32) for name in _STATE}
        self.state["weights"][:] = self.state["average"][:] = start.weights
        self.memory, self.transposed = quantise(start.weights), np.zeros((NARROW, WIDE), np.float32)
        self._workers: list[_Worker] = []
        self._stop, self._executor = Stop(), DaemonExecutor(mix.step_games)

    @property
    def games(self) -> int:
        return self.step * self.mix.step_games

    def network(self) -> TrainedNetwork:
        return replace(
            self.start, games=self.start.games + self.games, weights=self.state["average"]
        )

    def seat(self, threads: int) -> None:
        """Compile, and give each thread a table. A step has work for one thread a game."""
        count = min(threads, self.mix.step_games, threads_that_fit())
        self.variants = self.mix.variants(self.start.measure, self.start.by_tile)
        self._workers = [_Worker(self, self._stop) for _ in range(count)]
        self._gradients = np.array([worker.gradient.ctypes.data for worker in self._workers])
        self._adam = allocate(Adam)
        self._adam.parts = len(self.state["weights"]) // NARROW
        for name, array in self.state.items():
            setattr(self._adam, name, array.ctypes.data)
        self._play(np.zeros(0, np.int64), np.zeros(0, np.int64))

    def advance(self) -> None:
        quantise(self.state["weights"], self.memory)
        self.transposed[:] = layers(self.state["weights"])["second"].T
        deals = FIRST_DEAL + self.start.games + self.games + np.arange(self.mix.step_games)
        self._play(deals, self.mix.draw(self.seed, self.step))
        self.step += 1
        # A network that has learned much already goes on as gently as it left off.
        age = self.step + self.start.games / self.mix.step_games
        self._adam.rate = (
            self.mix.rate * min(self.step / _WARM_UP_STEPS, 1) / math.sqrt(1 + age / _STEADY_STEPS)
        )
        self._adam.averaging = min(_AVERAGED / self.step, 1)
        take_step(self._adam, self._gradients)  # type: ignore[arg-type]

    def _play(self, deals: NDArray[np.int64], variants: NDArray[np.int64]) -> None:
        count = len(self._workers)
        futures = [
            self._executor.submit(worker.play, deals[index::count], variants[index::count])
            for index, worker in enumerate(self._workers)
        ]
        for future in futures:
            future.result()

    def close(self) -> None:
        self._stop.set()
        self._executor.close()
