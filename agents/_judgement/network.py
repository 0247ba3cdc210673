"""The learned evaluation: a small neural network for each family, over the same features.

From the position after a seat's play or pass, it predicts the margin by which the seat will
outscore the average opponent in the rest of the round, and its chance of winning the round.
To train the networks again, run `python experiments/train_networks.py`.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dominosim._facade import Belief, Table, Tiles, routine

from .contract import first_layer, read_forecast
from .layers import Forecast, hidden_layer, new_narrow, new_wide, output_layer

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


def network_file(family: str) -> Path:
    return Path(__file__).with_name(family) / "network.npy"


def aligned(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """A copy whose rows do not straddle cache lines."""
    memory = np.empty(len(weights) + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    memory[start : start + len(weights)] = weights
    return memory[start : start + len(weights)]


@cache
def shipped_network(family: str) -> NDArray[np.float32]:
    return aligned(np.load(network_file(family)))
