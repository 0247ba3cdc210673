"""The quick ways of playing that searches use in their playouts. Each sees only one hand."""

from typing import Any

from dominosim._facade import (
    PLAYING,
    Belief,
    Moves,
    Record,
    Rng,
    Seating,
    Table,
    Tiles,
    copy,
    dtype_of,
    greediest,
    inline,
    new_table,
    new_tiles,
    play,
    points_of,
    routine,
)
from dominosim.kit import below, weight

from .contract import finish_turn, is_over_for, last_value, spread, unit, weigh
from .layers import new_forecast
from .network import forecast, shipped_network
from .weights import Weights

POLICIES = ("random", "greedy", "heuristic", "learned")
RANDOM, GREEDY, HEURISTIC, LEARNED = range(4)

_DECISIVE = 1e6
_DECISIVE_POINTS = 1000.0  # on the heuristic's scale
_PER_PIP = 0.2


class Judges(Record):
    """The two evaluations, as shipped."""

    weights: Weights
    network: int  # its address


def load_weights(weights: Weights) -> None:
    for name in dtype_of(Weights).names or ():
        setattr(weights, name, getattr(Weights, name).default)


def load_judges(params: Any, seating: Seating) -> None:
    """The set-up of an agent whose record has a field `judges`."""
    load_weights(params.judges.weights)
    params.judges.network = shipped_network(seating.rules.family).ctypes.data


@inline
def _try_move(table: Table, hand: Tiles, move: int, after: Table, rest: Tiles) -> float:
    """Play a move on copies, with the best end to its turn. Return its points, in units."""
    copy(after, table)
    copy(rest, hand)
    points = play(after, rest, move) / unit(table)
    if after.layout.chain and after.ending == PLAYING:
        finish_turn(after, rest)
    return points


@routine
def weigh_move(weights: Weights, table: Table, belief: Belief, hand: Tiles, move: int) -> float:
    """The heuristic's value of a move: a weighted sum of a few features, in units."""
    after, rest = new_table(), new_tiles()
    points = _try_move(table, hand, move, after, rest)
    if is_over_for(after, table.turn):
        return points + last_value(after, table.turn, rest, _DECISIVE_POINTS)
    return points + weigh(weights, after, belief, table.turn, rest)


@routine
def learned_value(network: int, table: Table, belief: Belief, hand: Tiles, move: int) -> float:
    """The points that a move scores, plus the margin that the network expects to follow."""
    after, rest, expected = new_table(), new_tiles(), new_forecast()
    points = _try_move(table, hand, move, after, rest)
    if is_over_for(after, table.turn):
        return points + last_value(after, table.turn, rest, _DECISIVE)
    forecast(network, after, belief, table.turn, rest, expected)
    if table.rules.rounds == 1 and table.rules.multiple == 0:
        return (3 * spread(table) * expected.win + 0.3 * expected.margin) / unit(table)
    return points + expected.margin / unit(table)


@inline
def quick_value(
    judges: Judges, policy: int, table: Table, belief: Belief, hand: Tiles, move: int
) -> float:
    """A move's value to a policy, in about units."""
    if policy == RANDOM:
        return 0.0
    if policy == GREEDY:
        return points_of(table, move) / unit(table) + _PER_PIP * weight(move)
    if policy == LEARNED:
        return learned_value(judges.network, table, belief, hand, move)
    return weigh_move(judges.weights, table, belief, hand, move)


@inline
def quick_choice(
    judges: Judges, policy: int, table: Table, belief: Belief, hand: Tiles, moves: Moves, rng: Rng
) -> int:
    if policy == GREEDY:
        return greediest(table, moves, rng)
    if policy == RANDOM:
        return below(rng, moves.count)
    # Starting anywhere in the list keeps ties from favouring some seats' trains.
    index = below(rng, moves.count) if table.rules.own_places else 0
    best, best_value = index, -_DECISIVE
    for _ in range(moves.count):
        value = quick_value(judges, policy, table, belief, hand, moves.move[index])
        if value > best_value:
            best, best_value = index, value
        index = index + 1 if index + 1 < moves.count else 0
    return best
