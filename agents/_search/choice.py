"""Picking the best of the values that an agent has written."""

from dominosim._facade import InfoState, Rng, inline, points_of
from dominosim.kit import below

BEYOND = 1e9  # any value
MAX_BUDGET = 10**9  # samples, iterations or nodes for one move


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
def best_searched(view: InfoState, rng: Rng) -> int:
    """Reaching the target wins for certain, so no estimate may outweigh it."""
    table, best = view.table, view.values[0]
    for index in range(view.moves.count):
        best = max(best, view.values[index])
    for index in range(view.moves.count):
        if table.score[table.turn] + points_of(table, view.moves.move[index]) >= table.rules.target:
            view.values[index] = max(best + 0.001, 1.0)
    return best_valued(view, rng)
