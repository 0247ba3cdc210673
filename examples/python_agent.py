"""A plain Python agent. Try: dominosim run muggins examples/python_agent.py:flexible greedy"""

import numpy as np

from dominosim import Move, View


def flexible(view: View, rng: np.random.Generator, follow_up: float = 2.0) -> Move:
    """Takes points, sheds pips, and likes to leave a number that it can follow."""

    def value(move: Move) -> float:
        followers = sum(move.b in tile for tile in view.hand if tile != move.tile)
        return view.points(move) + 0.1 * move.tile.pips + follow_up * followers

    return max(view.moves, key=lambda move: (value(move), rng.random()))
