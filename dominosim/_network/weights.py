"""A network's weights in Python: as floats to train and store, and as whole numbers to play."""

import math
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.rules import MAX_TILES, Rules
from dominosim._inference.suggested.clues import READ_SEATS
from dominosim._inference.suggested.model import MODEL_ROWS, NAT
from dominosim._jit.records import offset_of
from dominosim._network.network import (
    FAMILY_INPUTS,
    FIRST_ONE,
    NARROW,
    NARROW_ONE,
    OUTPUT_ONE,
    SECOND_ONE,
    STRENGTH_ONE,
    WIDE,
    WIDE_ONE,
    Layers,
    Scales,
)
from dominosim._network.pilot import Measure
from dominosim._network.race import ALWAYS, TRAIT

Floats = NDArray[np.float32]

# The model learns at the layers' rate, and has further to go: a weight is this many log odds.
MODEL_GAIN = 4
HEADS = 1 + READ_SEATS * MAX_TILES
# No run reaches this far, so a network is never measured on a deal that it has seen.
FIRST_DEAL = 10**13
_CACHE_LINE = 64


def aligned_zeros(size: int, dtype: type[np.generic]) -> NDArray[Any]:
    """In rows that do not straddle cache lines."""
    memory = np.zeros(size + _CACHE_LINE, dtype)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[start : start + size]


def shapes(rows: int) -> dict[str, tuple[int, ...]]:
    """The arrays of a network whose first layer has so many rows, in the order that they lie."""
    small = dict.fromkeys(("second_bias", "output", "output_bias"), (NARROW,))
    trained_only = {"heads": (HEADS, NARROW)}
    return {
        "model": (MODEL_ROWS,),
        "second": (WIDE, NARROW),
        **small,
        **trained_only,
        "first": (rows, WIDE),
    }


def blank_weights(rows: int) -> Floats:
    return aligned_zeros(sum(map(math.prod, shapes(rows).values())), np.float32)


def layers(weights: Floats) -> dict[str, Floats]:
    """Views of the weights, by name."""
    *sizes, _ = map(math.prod, shapes(0).values())
    parts = np.split(weights, np.cumsum(sizes))
    return {
        name: part.reshape(shape)
        for (name, shape), part in zip(shapes(-1).items(), parts, strict=True)
    }


def _whole(weights: Floats, one: int, dtype: type[np.signedinteger[Any]]) -> NDArray[Any]:
    most = np.iinfo(np.int16).max if dtype is np.int16 else 2**30
    whole: NDArray[Any] = np.clip(np.rint(weights * one), -most, most).astype(dtype)
    return whole.reshape(-1).view(np.uint8)


def quantise(weights: Floats, memory: NDArray[np.uint8] | None = None) -> NDArray[np.uint8]:
    """The bytes of `Layers`, in new memory or in that of an earlier call."""
    layer = layers(weights)
    parts = [
        _whole(layer["model"], MODEL_GAIN * NAT, np.int16),
        _whole(layer["second"].reshape(-1, 2, NARROW).swapaxes(1, 2).copy(), SECOND_ONE, np.int16),
        _whole(layer["second_bias"], WIDE_ONE * SECOND_ONE, np.int32),
        _whole(layer["output"], OUTPUT_ONE, np.int32),
        _whole(np.full(NARROW, math.fsum(layer["output_bias"])), NARROW_ONE * OUTPUT_ONE, np.int32),
        _whole(layer["first"], FIRST_ONE, np.int16),
    ]
    if memory is None:
        memory = aligned_zeros(sum(map(len, parts)), np.uint8)
    return np.concatenate(parts, out=memory)


def set_scales(scales: Scales, rules: Rules, measured: Measure, by_tile: bool) -> None:
    for name in Measure._fields[:-1]:
        setattr(scales, name, getattr(measured, name))
    scales.by_tile, scales.reads = by_tile, import_module(FAMILY_INPUTS.format(rules.family)).READS


def rule_inputs(measured: Measure) -> list[tuple[int, int]]:
    """The rows and whole strengths that describe some rules."""
    strengths = {ALWAYS: 1.0} | dict(enumerate(measured.traits, TRAIT))
    return [(row, int(each * STRENGTH_ONE)) for row, each in strengths.items() if each]


def sum_rules(memory: NDArray[np.uint8], measured: Measure) -> NDArray[np.int16]:
    """What `add_inputs` makes of those."""
    first = memory[offset_of(Layers, "first") :].view(np.int16).reshape(-1, WIDE)
    rows, strengths = np.array(rule_inputs(measured)).T
    sums: NDArray[np.int64] = (first[rows] * strengths[:, None] + (1 << 15) >> 16).sum(axis=0)
    return sums.astype(np.int16)
