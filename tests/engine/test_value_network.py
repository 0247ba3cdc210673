"""The network's kernels beside the same sums in NumPy."""

import math

import numpy as np
import pytest
from positions import probe

from dominosim._engine.rulebook import resolve_rules
from dominosim._jit.intrinsics import clear
from dominosim._jit.records import allocate
from dominosim._network.descent import Transposed, add_gradient
from dominosim._network.network import Activity, Inputs, add_inputs, output_of, weights_at
from dominosim._network.race import logistic
from dominosim._players.networks import blank_weights, layers

pytestmark = pytest.mark.slow

RULES = resolve_rules("block", 2, {"set": 2, "hand": 2})
ROWS, STRENGTHS = [3, 40, 41, 200], [1.0, -1.0, 0.25, 2.0]


@probe
def there_and_back(
    weights: int, back: Transposed, inputs: Inputs, seen: Activity, gradient: int
) -> float:
    clear(seen)
    add_inputs(weights_at(weights), inputs, 0, seen.wide, seen.wide)
    output = output_of(weights_at(weights), seen)
    add_gradient(weights_at(weights), back, inputs, seen, 1.0, weights_at(gradient))
    return output


def plain_output(weights):
    layer = layers(weights, RULES)
    wide = np.maximum(STRENGTHS @ layer["first"][ROWS], 0)
    narrow = np.maximum(wide @ layer["second"] + layer["second_bias"], 0)
    return narrow @ layer["output"] + layer["output_bias"].sum()


def test_the_output_and_its_gradient_are_those_of_plain_arithmetic():
    weights, gradient, rng = blank_weights(RULES), blank_weights(RULES), np.random.default_rng(1)
    weights[:] = rng.normal(0, 0.2, len(weights))
    back, inputs = allocate(Transposed), allocate(Inputs)
    back.second["unit"] = layers(weights, RULES)["second"].T
    inputs.count, inputs.input["row"][:4], inputs.input["strength"][:4] = 4, ROWS, STRENGTHS
    output = there_and_back(
        weights.ctypes.data, back, inputs, allocate(Activity), gradient.ctypes.data
    )
    assert output == pytest.approx(plain_output(weights), abs=1e-5)
    slopes = gradient.view(np.int32) / 2**19
    layers(slopes, RULES)["output_bias"][:] = 1  # one bias is spread over these
    for _ in range(5):
        nudge = rng.normal(0, 1e-7, len(weights))
        change = plain_output(weights + nudge) - plain_output(weights.astype(float))
        assert change == pytest.approx(slopes @ nudge, rel=1e-2)


@probe
def chance_at(log_odds: float) -> float:
    return logistic(log_odds)


def test_the_logistic_function_is_near_the_real_one_and_rises_throughout():
    odds = np.linspace(-25, 25, 501)
    chances = np.array([*map(chance_at, odds)])
    assert chances == pytest.approx([1 / (1 + math.exp(-x)) for x in odds], abs=2e-4)
    assert np.all(np.diff(chances) > 0)
