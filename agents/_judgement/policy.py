"""The quick ways of playing that searches use in their playouts. Each sees only one hand."""

from typing import Any

from dominosim._engine.jit import inline, routine
from dominosim._engine.layout import Record, dtype_of
from dominosim._engine.rng import Rng, below
from dominosim._engine.state import PLAYING, TARGET, Moves, Table, Tiles, View
from dominosim._engine.tiles import weight
from dominosim._engine.turn import points_of
from dominosim._rules import Rules

from .._knowledge.clues import Clues, new_table, new_tiles
from ..greedy import greediest
from .afterstate import try_move
from .network import forecast, new_forecast, shipped_network
from .stakes import spread
from .weights import Weights, weigh_move

POLICIES = ("random", "greedy", "heuristic", "learned")
RANDOM, GREEDY, HEURISTIC, LEARNED = range(4)

_DECISIVE = 1e6
_PER_PIP = 0.2


class Judges(Record):
    """The two evaluations, as shipped."""

    weights: Weights
    network: int  # its address


def load_weights(weights: Weights) -> None:
    for name in dtype_of(Weights).names or ():
        setattr(weights, name, getattr(Weights, name).default)


def load_judges(params: Any, rules: Rules, _view: View) -> None:
    """The set-up of an agent whose record has a field `judges`."""
    load_weights(params.judges.weights)
    params.judges.network = shipped_network(rules.family == "train").ctypes.data


@routine
def learned_value(network: int, table: Table, clues: Clues, hand: Tiles, move: int) -> float:
    """The points that a move scores, plus the margin that the network expects to follow."""
    after, rest, expected = new_table(), new_tiles(), new_forecast()
    points = try_move(table, hand, move, after, rest)
    if after.ending != PLAYING:
        wins = table.rules.train or after.ending == TARGET
        return points + _DECISIVE * wins
    forecast(network, after, clues, table.turn, rest, expected)
    if table.rules.rounds == 1 and table.rules.multiple == 0:
        return 3 * spread(table) * expected.win + 0.3 * expected.margin
    return points + expected.margin


@inline
def quick_value(
    judges: Judges, policy: int, table: Table, clues: Clues, hand: Tiles, move: int
) -> float:
    """A move's value to a policy, in about points."""
    if policy == RANDOM:
        return 0.0
    if policy == GREEDY:
        return points_of(table, move) + _PER_PIP * weight(move)
    if policy == LEARNED:
        return learned_value(judges.network, table, clues, hand, move)
    return weigh_move(judges.weights, table, clues, hand, move)


@inline
def quick_choice(
    judges: Judges, policy: int, table: Table, clues: Clues, hand: Tiles, moves: Moves, rng: Rng
) -> int:
    if policy == GREEDY:
        return greediest(table, moves, rng)
    if policy == RANDOM:
        return below(rng, moves.count)
    # Starting anywhere in the list keeps ties from favouring some seats' trains.
    index = below(rng, moves.count) if table.rules.train else 0
    best, best_value = index, -_DECISIVE
    for _ in range(moves.count):
        value = quick_value(judges, policy, table, clues, hand, moves.move[index])
        if value > best_value:
            best, best_value = index, value
        index = index + 1 if index + 1 < moves.count else 0
    return best
