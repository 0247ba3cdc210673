"""Picking the best of the values that an agent has written."""

from dominosim._engine.jit import inline
from dominosim._engine.rng import Rng, below
from dominosim._engine.state import View

BEYOND = 1e9  # any value
MAX_BUDGET = 10**9  # samples, iterations or nodes for one move


@inline
def best_valued(view: View, rng: Rng) -> int:
    """Ties are broken at random: the list's order would favour some seats' trains."""
    best, ties = 0, 1
    for index in range(1, view.moves.count):
        if view.values[index] > view.values[best]:
            best, ties = index, 1
        elif view.values[index] == view.values[best]:
            ties += 1
            best = index if below(rng, ties) == 0 else best
    return best
