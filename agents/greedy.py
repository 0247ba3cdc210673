"""The fixed yardstick. Other agents are measured against it, so it must never get smarter."""

from dominosim._engine.intrinsics import shift_right
from dominosim._engine.jit import inline
from dominosim._engine.rng import Rng, random_bits
from dominosim._engine.state import Moves, Params, Table, View
from dominosim._engine.tiles import weight
from dominosim._engine.turn import points_of
from dominosim._lineup.definition import compiled_agent

_INDEX_BITS = 10
_LOT_BITS = 36


@inline
def greed(table: Table, move: int) -> int:
    """Points first, then weight, which is under 32. In a train game no play scores."""
    return points_of(table, move) << 5 | weight(move)


@inline
def greediest(table: Table, moves: Moves, rng: Rng) -> int:
    # Packing the greed, a random lot and the index into one number picks the best and breaks
    # ties evenly without a branch.
    best = 0
    for index in range(moves.count):
        lot = shift_right(random_bits(rng), 64 - _LOT_BITS)
        best = max(
            best, (greed(table, moves.move[index]) << _LOT_BITS | lot) << _INDEX_BITS | index
        )
    return best & (1 << _INDEX_BITS) - 1


@compiled_agent()
def greedy(view: View, rng: Rng, params: Params) -> int:
    """Takes the most points now, then the heaviest tile, and breaks ties at random."""
    return greediest(view.table, view.moves, rng)
