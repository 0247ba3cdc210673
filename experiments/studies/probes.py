# mypy: allow-untyped-decorators
"""Agents that differ from a built-in one in a single habit, so that its worth can be measured."""

from typing import Any

import numba
import numpy as np

from dominosim import Move, View, kit

GREEDY_LEAD = -2
_WORLDS = 16
_OVERRULED = 2.0  # more than any two chances differ by


@numba.njit
def _points(view: Any) -> Any:
    points = np.zeros(kit.move_count(view))
    for index in range(len(points)):
        points[index] = kit.points(view, kit.move_at(view, index))
    return points


@numba.njit
def _greedy_values(view: Any, rng: Any) -> Any:
    values = 100 * _points(view)
    for index in range(len(values)):
        values[index] += kit.weight(kit.move_at(view, index)) + kit.uniform(rng)
    return values


@numba.njit
def _answers(view: Any, rng: Any) -> Any:
    """For each move, count the tiles that would then fit and that the next seat may be holding."""
    answers = np.zeros(kit.move_count(view))
    belief, after = kit.belief(view), (kit.own_seat(view) + 1) % kit.player_count(view)
    # Any world has the same ends after a move, a spinner's new ones included.
    sampled = kit.sample(kit.sampler(view), rng)
    for index in range(len(answers)):
        world: Any = kit.copy(sampled)
        kit.play(world, index)
        showing = 0
        for place in range(kit.place_count(world)):
            showing |= 1 << kit.end_at(world, place)
        for a in range(kit.highest_number(view) + 1):
            for b in range(a + 1):
                if showing & (1 << a | 1 << b):
                    answers[index] += kit.chance_held(belief, after, a, b) > 0
    return answers


@numba.njit
def habit(view: Any, rng: Any, doubles: int = 0, stick: int = 0) -> int:
    """Plays as `greedy` does, except among moves that score the same.

    It plays doubles first if `doubles` is 1, and last if it is -1. With `stick` at 1, it prefers a
    move that the next seat is known to have no tile for.
    """
    values = _greedy_values(view, rng)
    for index in range(len(values)):
        values[index] += 40 * doubles * kit.is_double(kit.move_at(view, index))
    if stick:
        values += 40 * stick * (_answers(view, rng) == 0)
    return int(values.argmax())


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


@numba.njit
def bound(
    view: Any, rng: Any, lead: int = -1, most: int = -1, stick: int = 0, network: Any = kit.NETWORK
) -> int:
    """Plays as `neural` does, within one rule.

    From 0 up, `lead` is the position in the hand of the tile to lead, and `most` is the most points
    that it may give up. With `stick` at 1 it must take a move that the next seat is known to have
    no tile for, and at -1 it must avoid one.
    """
    if lead != -1 and kit.place_count(view) == 0:
        return int(_greedy_values(view, rng).argmax()) if lead == GREEDY_LEAD else lead
    values = kit.move_chances(network, view).astype(np.float64)
    if most >= 0:
        points = _points(view)
        values -= _OVERRULED * (points.max() - points > most)
    if stick:
        values += _OVERRULED * stick * (_answers(view, rng) == 0)
    return int(values.argmax())


def staged(
    view: View, rng: np.random.Generator, opening: str = "greedy", later: str = "greedy"
) -> Move:
    """Leaves its first turn of a train game to one agent, and the other turns to another."""
    seats = [event.seat for event in view.history if event.action != "engine"]
    first_turn = view.seat not in seats or {*seats[seats.index(view.seat) :]} == {view.seat}
    return view.ask(opening if first_turn else later, seed=int(rng.integers(1 << 62)))
