"""Looking one play ahead, the heuristic's value of it, and taking the best."""

from dominosim._engine.records import PLAYING, InfoState, Table, Tiles, new_table, new_tiles
from dominosim._engine.rng import Rng, below
from dominosim._engine.turn import play
from dominosim._inference.proved.voids import Belief
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import copy
from dominosim._jit.records import dtype_of
from dominosim._network.contract import finish_turn

from .contract import is_over_for, last_value, unit, weigh
from .weights import Weights

BEYOND = 1e9  # any value
_DECISIVE_POINTS = 1000.0  # on the heuristic's scale


@inline
def try_move(table: Table, hand: Tiles, move: int, after: Table, rest: Tiles) -> float:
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
    points = try_move(table, hand, move, after, rest)
    if is_over_for(after, table.turn):
        return points + last_value(after, table.turn, rest, _DECISIVE_POINTS)
    return points + weigh(weights, after, belief, table.turn, rest)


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


def load_weights(weights: Weights) -> None:
    for name in dtype_of(Weights).names or ():
        setattr(weights, name, getattr(Weights, name).default)
