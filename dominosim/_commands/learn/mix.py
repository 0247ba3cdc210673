"""The rules that a network is trained under: one set, or a mix of thousands."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.records import set_rules
from dominosim._engine.rules import Rules
from dominosim._jit.records import allocate_many
from dominosim._network.pilot import Measure, measure, turns_in_a_game
from dominosim._network.training.self_play import Variant
from dominosim._network.weights import rule_inputs, set_scales

_STEP_POSITIONS = 4096
_LEAST_STEP_GAMES = 8
_MOST_ROUNDS = 64  # a game in training is cut short here, which bounds a step's gradient


class RuleMix:
    """Each set of rules gets its share of the positions, however long its games are."""

    def __init__(self, shares: Mapping[Rules, float]) -> None:
        self.rules = [*shares]
        self.played = [
            replace(
                each, options={**each.options, "rounds": min(each.fields["rounds"], _MOST_ROUNDS)}
            )
            for each in shares
        ]
        turns = np.array([*map(turns_in_a_game, self.played)])
        games = np.array([*shares.values()]) / turns
        self._until = np.cumsum(games) / math.fsum(games)
        self.positions = math.fsum(shares.values()) / math.fsum(games)  # in a game
        self.step_games = max(round(_STEP_POSITIONS / self.positions), _LEAST_STEP_GAMES)
        # Among more sides a move decides less, and so has to be learned more gently.
        duels = math.fsum(share for each, share in shares.items() if each.sides == 2)
        self.rate = 0.001 + 0.002 * duels / math.fsum(shares.values())

    def variants(self, own: Measure | None, by_tile: bool) -> Any:
        """The kernels' records of them. `own` is the measure of a network that has one."""
        variants = allocate_many(Variant, len(self.rules))
        for variant, rules, played in zip(variants, self.rules, self.played, strict=True):
            measured = own or measure(rules)
            set_rules(variant.rules, played)
            set_scales(variant.scales, rules, measured, by_tile)
            inputs = rule_inputs(measured)
            variant.inputs.count, variant.inputs.input[: len(inputs)] = len(inputs), inputs
            variant.trace = 0.4 if rules.sides == 2 else 0.7
        return variants

    def draw(self, seed: int, step: int) -> NDArray[np.int64]:
        """The variant of each game of a step."""
        lots = np.random.default_rng([seed, step]).random(self.step_games)
        return np.minimum(np.searchsorted(self._until, lots), len(self.rules) - 1)
