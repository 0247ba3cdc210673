"""Picking the best of the values that an agent has written."""

from dominosim._engine.records import InfoState
from dominosim._engine.rng import Rng, below
from dominosim._jit.decorators import inline
from dominosim._jit.intrinsics import at_address
from dominosim._network.judge import Chances

from .._judgement.contract import playout_cost
from .._judgement.judge import Opinion

BEYOND = 1e9  # any value
MAX_BUDGET = 10**9  # samples, iterations or nodes for one move

_errors_at = at_address(Chances)


@inline
def best_valued(view: InfoState, rng: Rng) -> int:
    """Ties are broken at random: the list's order would favour some seats' trains."""
    best, ties = 0, 1
    for index in range(1, view.moves.count):
        if view.values[index] > view.values[best]:
            best, ties = index, 1
        elif view.values[index] == view.values[best]:
            ties += 1
            best = index if below(rng, ties) == 0 else best
    return best


@inline
def set_estimate(view: InfoState, index: int, chance: float, error: float) -> None:
    """Write a search's value of a move, unless the move wins on the spot."""
    if view.values[index] < 1:
        view.values[index] = min(max(chance, 0.0), 1 - 1e-7)
        if view.errors:
            _errors_at(view.errors).of[index] = error


@inline
def is_close(view: InfoState, opinion: Opinion, window: float) -> bool:
    """Whether the evaluation's favourite is no sure win, and has a rival within `window`."""
    chances, near = opinion.chances.of, 0
    for index in range(view.moves.count):
        near += chances[index] >= chances[opinion.best] - window
    return near > 1 and opinion.worth > 0


@inline
def budget_of(view: InfoState, playouts: int) -> int:
    return max(playouts // playout_cost(view.table), 1)
