# mypy: allow-untyped-decorators
"""Agents that differ from a built-in one in a single habit, so that its worth can be measured."""

from typing import Any

import numba
import numpy as np

from dominosim import Move, View, kit


@numba.njit
def habit(view: Any, rng: Any, lead: int = -1, doubles: int = 0) -> int:
    """Plays as `greedy` does, except as its parameters say.

    From 0 up, `lead` is the position in the hand of the tile to lead. Among moves that score the
    same, it plays doubles first if `doubles` is 1, and last if it is -1.
    """
    if lead >= 0 and kit.place_count(view) == 0:
        return lead
    best, best_value = 0, -1e9
    for index in range(kit.move_count(view)):
        move = kit.move_at(view, index)
        value = 100.0 * kit.points(view, move) + 40 * doubles * kit.is_double(move)
        value += kit.weight(move) + kit.uniform(rng)
        if value > best_value:
            best, best_value = index, value
    return best


def staged(
    view: View, rng: np.random.Generator, opening: str = "greedy", later: str = "greedy"
) -> Move:
    """Leaves its first turn of a train game to one agent, and the other turns to another."""
    seats = [event.seat for event in view.history if event.action != "engine"]
    first_turn = view.seat not in seats or {*seats[seats.index(view.seat) :]} == {view.seat}
    return view.ask(opening if first_turn else later, seed=int(rng.integers(1 << 62)))
