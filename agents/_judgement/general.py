"""The general evaluation, for rules that no trained network fits.

It is a small neural network for each family, over hand-made features. From the position after a
seat's play or pass, it predicts the margin by which the seat will outscore the average opponent in
the rest of the round, and its chance of winning the round. To train the networks again, run
`python experiments/general_networks.py`.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.records import TARGET, Table, Tiles
from dominosim._inference.belief import Belief
from dominosim._jit.decorators import routine
from dominosim._network.judge import DOUBT
from dominosim._network.network import Network
from dominosim._network.race import logistic, new_odds, set_odds

from .contract import first_layer, is_over_for, last_value, read_forecast
from .layers import Forecast, hidden_layer, new_forecast, new_narrow, new_wide, output_layer

_CACHE_LINE = 64


@routine
def forecast(
    network: int, table: Table, belief: Belief, seat: int, hand: Tiles, out: Forecast
) -> None:
    """`network` is the address of the weights for the table's family."""
    wide, narrow = new_wide(), new_narrow()
    network = first_layer(network, table, belief, seat, hand, wide)
    output_layer(hidden_layer(network, wide, narrow), narrow, out)
    read_forecast(table, out)


@routine
def chance_with(scale: Network, table: Table, seat: int, margin: float, this_round: float) -> float:
    """The chance of winning the game, if `margin` is added to the seat's lead."""
    odds, rivals = new_odds(), 1 if table.rules.teams else table.rules.players - 1
    set_odds(scale, table, seat, this_round, odds)
    against_one = logistic(odds.base + odds.slope * margin / scale.spread)
    return DOUBT + (1 - 2 * DOUBT) * against_one / (rivals - (rivals - 1) * against_one)


@routine
def general_chance(
    network: int, scale: Network, table: Table, belief: Belief, seat: int, hand: Tiles
) -> float:
    if table.ending == TARGET:
        return 1.0
    if is_over_for(table, seat):
        return chance_with(scale, table, seat, last_value(table, seat, hand, 4 * scale.spread), 0.0)
    expected = new_forecast()
    forecast(network, table, belief, seat, hand, expected)
    by_margin = chance_with(scale, table, seat, expected.margin, 0.5)
    if table.rules.rounds == 1 and table.rules.multiple == 0:
        return 0.85 * min(max(expected.win, 0.0), 1.0) + 0.15 * by_margin
    return by_margin


def network_file(family: str) -> Path:
    return Path(__file__).with_name(family) / "network.npy"


def aligned(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """A copy whose rows do not straddle cache lines."""
    memory = np.empty(len(weights) + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    memory[start : start + len(weights)] = weights
    return memory[start : start + len(weights)]


@cache
def general_network(family: str) -> NDArray[np.float32]:
    return aligned(np.load(network_file(family)))
