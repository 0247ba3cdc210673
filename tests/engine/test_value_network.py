"""The network's kernels beside the same sums in NumPy."""

import math

import numpy as np
import pytest
from positions import probe

from dominosim._engine.rulebook import resolve_rules
from dominosim._jit.intrinsics import clear
from dominosim._jit.records import allocate
from dominosim._network.network import (
    STRENGTH_ONE,
    Activity,
    Inputs,
    Wide,
    add_inputs,
    output_of,
    weights_at,
)
from dominosim._network.pilot import measure
from dominosim._network.race import logistic
from dominosim._network.training.descent import (
    WHOLE,
    Transposed,
    finish_back,
    floats_at,
    new_backward,
    start_back,
)
from dominosim._network.weights import blank_weights, layers, quantise, rule_inputs, sum_rules
from dominosim._players.networks.files import shipped_for

pytestmark = pytest.mark.slow

ROWS, STRENGTHS = [3, 40, 41, 200], np.array([1.0, -1.0, 0.25, 2.0])


@probe
def there_and_back(
    whole: int, floats: int, back: Transposed, inputs: Inputs, seen: Activity, gradient: int
) -> float:
    clear(seen)
    add_inputs(weights_at(whole), inputs, 0, seen.wide, seen.wide)
    output, way = output_of(weights_at(whole), seen), new_backward()
    start_back(seen, way)
    finish_back(floats_at(floats), back, inputs, 1.0, way, floats_at(gradient))
    return output


def plain_output(weights):
    layer = layers(weights)
    wide = np.maximum(STRENGTHS @ layer["first"][ROWS], 0)
    narrow = np.maximum(wide @ layer["second"] + layer["second_bias"], 0)
    return narrow @ layer["output"] + layer["output_bias"].sum()


def test_the_output_and_its_gradient_are_those_of_plain_arithmetic():
    weights, gradient, rng = blank_weights(201), blank_weights(201), np.random.default_rng(1)
    weights[:] = rng.normal(0, 0.2, len(weights))
    first = layers(weights)["first"]
    first[:] = np.rint(first * 128) / 128  # so that rounding switches no unit on or off
    back, inputs, whole = allocate(Transposed), allocate(Inputs), quantise(weights)
    back.second["unit"] = layers(weights)["second"].T
    inputs.count, inputs.input["row"][:4] = 4, ROWS
    inputs.input["strength"][:4] = STRENGTHS * STRENGTH_ONE
    addresses = [each.ctypes.data for each in (whole, weights, gradient)]
    output = there_and_back(*addresses[:2], back, inputs, allocate(Activity), addresses[2])
    assert output == pytest.approx(plain_output(weights), abs=0.005)

    slopes = gradient.view(np.int32) / WHOLE
    layers(slopes)["output_bias"][:] = 1  # one bias is spread over these
    for _ in range(5):
        nudge = rng.normal(0, 1e-7, len(weights))
        change = plain_output(weights + nudge) - plain_output(weights.astype(float))
        assert change == pytest.approx(slopes @ nudge, rel=2e-2)


@probe
def first_sums(whole: int, inputs: Inputs, sums: Wide) -> int:
    add_inputs(weights_at(whole), inputs, 0, sums, sums)
    return 0


def test_python_sums_the_rules_to_the_same_bits_as_training_does():
    rules = resolve_rules("draw", 3, {"set": 9, "capicua": 10})
    whole, inputs, sums = (
        quantise(shipped_for(rules).network.weights),
        allocate(Inputs),
        allocate(Wide),
    )
    described = rule_inputs(measure(rules))
    inputs.count, inputs.input[: len(described)] = len(described), described
    first_sums(whole.ctypes.data, inputs, sums)
    assert sums.unit.any()
    assert sums.unit.tolist() == sum_rules(whole, measure(rules)).tolist()


@probe
def chance_at(log_odds: float) -> float:
    return logistic(log_odds)


def test_the_logistic_function_is_near_the_real_one_and_rises_throughout():
    odds = np.linspace(-25, 25, 501)
    chances = np.array([*map(chance_at, odds)])
    assert chances == pytest.approx([1 / (1 + math.exp(-x)) for x in odds], abs=2e-4)
    assert np.all(np.diff(chances) > 0)
