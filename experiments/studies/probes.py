# mypy: allow-untyped-decorators
"""Agents that differ from a built-in one in a single habit, so that its worth can be measured."""

from typing import Any

import numba
import numpy as np

import dominosim
from dominosim import Move, View, kit

GREEDY_LEAD = -2
ANY_STAKE = 0
LARGEST_STAKE = 20  # larger ones are too rare to stand alone
_WORLDS = 16


@numba.njit
def _points(view: Any) -> Any:
    points = np.zeros(kit.move_count(view))
    for index in range(len(points)):
        points[index] = kit.points(view, kit.move_at(view, index))
    return points


@numba.njit
def _given_up(view: Any, index: int) -> Any:
    """How many points less than the most a move scores."""
    points = _points(view)
    return points.max() - points[index]


@numba.njit
def _sticks(view: Any, index: int) -> bool:
    """Whether the next seat is known to have no tile for what a move leaves."""
    belief, after = kit.belief(view), (kit.own_seat(view) + 1) % kit.player_count(view)
    for a in range(kit.highest_number(view) + 1):
        if kit.leaves(view, index, a):
            for b in range(kit.highest_number(view) + 1):
                if kit.chance_held(belief, after, a, b) > 0:
                    return False
    return True


@numba.njit
def _among_equals(view: Any, index: int, doubles: int = 0, stick: int = 0) -> bool:
    """Plays as `greedy` does, except among moves that score the same.

    It plays doubles first if `doubles` is 1, and last if it is -1. With `stick` at 1, it prefers a
    move that the next seat is known to have no tile for.
    """
    if _given_up(view, index) or (
        doubles and kit.is_double(kit.move_at(view, index)) != (doubles > 0)
    ):
        return False
    return not stick or _sticks(view, index)


@numba.njit
def _is_greediest(view: Any, index: int) -> Any:
    greed = 100 * _points(view)
    for each in range(len(greed)):
        greed[each] += kit.weight(kit.move_at(view, each))
    return greed[index] == greed.max()


@numba.njit
def _within(view: Any, index: int, lead: int = -1, most: int = -1, stick: int = 0) -> Any:
    """Plays as `neural` does, within one rule.

    From 0 up, `lead` is the position in the hand of the tile to lead, and `most` is the most points
    that it may give up. With `stick` at 1 it must take a move that the next seat is known to have
    no tile for, and at -1 it must avoid one.
    """
    if lead != -1 and kit.place_count(view) == 0:
        return _is_greediest(view, index) if lead == GREEDY_LEAD else index == lead
    if stick:
        return _sticks(view, index) == (stick > 0)
    return most < 0 or _given_up(view, index) <= most


@numba.njit
def _keeps(view: Any, index: int, stake: int = ANY_STAKE) -> Any:
    """Plays as `neural` does, but after the lead never gives up just `stake` points, or any."""
    given_up = min(_given_up(view, index), LARGEST_STAKE)
    return kit.place_count(view) == 0 or given_up == 0 or (stake != ANY_STAKE and stake != given_up)


habit = dominosim.habit(_among_equals, "greedy")
bound = dominosim.habit(_within, "neural")
taking = dominosim.habit(_keeps, "neural")


@numba.njit
def _replies(view: Any, rng: Any) -> Any:
    """For each move, estimate the points of the opponent's best reply."""
    replies, sampler = np.zeros(kit.move_count(view)), kit.sampler(view)
    for _ in range(_WORLDS):
        sampled = kit.sample(sampler, rng)
        for index in range(len(replies)):
            world: Any = kit.copy(sampled)
            kit.play(world, index)
            if kit.move_count(world) and kit.own_seat(world) != kit.own_seat(view):
                replies[index] += _points(world).max() / _WORLDS
    return replies


@numba.njit
def thrifty(view: Any, rng: Any, double: float = 0.0, reply: float = 0.0, most: int = 0) -> int:
    """Plays by sums that a person can do, and gives up `most` points at most.

    To a move's points it adds `double` for being rid of a double, and takes off `reply` times the
    points that the opponent is likely to answer with.
    """
    points = _points(view)
    values = points - 1000 * (points.max() - points > most)
    if reply:
        values -= reply * _replies(view, rng)
    for index in range(len(values)):
        move = kit.move_at(view, index)
        values[index] += double * kit.is_double(move) + (kit.weight(move) + kit.uniform(rng)) / 100
    return int(values.argmax())


def staged(
    view: View, rng: np.random.Generator, opening: str = "greedy", later: str = "greedy"
) -> Move:
    """Leaves its first turn of a train game to one agent, and the other turns to another."""
    seats = [event.seat for event in view.history if event.action != "engine"]
    first_turn = view.seat not in seats or {*seats[seats.index(view.seat) :]} == {view.seat}
    return view.ask(opening if first_turn else later, seed=int(rng.integers(1 << 62)))
