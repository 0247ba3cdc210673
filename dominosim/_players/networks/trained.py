"""A trained network, and the rules that it fits."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._base.text import as_typed
from dominosim._engine.rules import Rules
from dominosim._jit.records import allocate
from dominosim._network.calibration import corrections
from dominosim._network.network import FAMILY_INPUTS, Network
from dominosim._network.pilot import Measure, measure
from dominosim._network.weights import Floats, quantise, set_scales, sum_rules


def family_inputs(rules: Rules) -> Any:
    return import_module(FAMILY_INPUTS.format(rules.family))


def _essentials(rules: Rules) -> dict[str, object]:
    """What a network's judgement rests on. Other options, such as the target, may differ."""
    keys = family_inputs(rules).MUST_AGREE
    manner = {"draws": rules.fields["draws"] > 0, "rounds": rules.options["rounds"] == 1}
    return {"players": rules.players, **{key: rules.options[key] for key in keys}, **manner}


@dataclass(frozen=True, eq=False)
class TrainedNetwork:
    rules: Rules  # for a general network, one of the many that it was trained for
    measure: Measure | None  # a general network has none, and takes that of the rules in play
    by_tile: bool
    games: int  # that it has been trained on, in all
    weights: Floats

    @cached_property
    def memory(self) -> NDArray[np.uint8]:
        """The bytes of its `Layers`."""
        return quantise(self.weights)

    @property
    def address(self) -> int:
        """Of its `Layers`, which last as long as it does."""
        return self.memory.ctypes.data

    def fill(self, record: Network, rules: Rules) -> None:
        """The record points into this object, which must outlive it."""
        self.fill_uncorrected(record, rules)
        if rules.changes and not self.measure:
            record.correction[:] = _corrections(self, rules)
        record.corrected = any(record.correction)

    def fill_uncorrected(self, record: Network, rules: Rules) -> None:
        measured = self.measure or measure(rules)
        record.weights = self.address
        set_scales(record.scales, rules, measured, self.by_tile)
        record.rules.unit[:] = sum_rules(self.memory, measured)

    def misfits(self, rules: Rules) -> list[str]:
        """The settings that it was trained for which rule it out for some rules."""
        trained = self.rules
        if trained.family != rules.family:
            return [f"{trained.family} games"]
        kind = family_inputs(rules).general_network
        if not self.measure and kind(trained) == kind(rules):
            return []
        settings, wanted = {"players": trained.players, **trained.options}, _essentials(rules)
        differing = [key for key, value in _essentials(trained).items() if value != wanted[key]]
        return [f"{key}={as_typed(settings[key])}" for key in differing]


@lru_cache(maxsize=1024)
def _corrections(trained: TrainedNetwork, rules: Rules) -> list[float]:
    plain = allocate(Network)
    trained.fill_uncorrected(plain, rules)
    return corrections(plain, rules)
