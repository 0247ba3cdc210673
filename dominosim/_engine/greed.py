"""How `greedy` ranks moves. The agent, the searches' playouts and the lanes share it."""

from dominosim._engine.contract import points_of
from dominosim._engine.records import Moves, Table
from dominosim._engine.rng import Rng, below
from dominosim._engine.tiles import weight
from dominosim._jit.decorators import inline, shared
from dominosim._jit.lanes import Each

_INDEX_BITS = 10
_INDEX_MASK = (1 << _INDEX_BITS) - 1


@shared
def greed_for(points: Each, pips: Each) -> Each:
    """Points first, then weight, which is under 32."""
    return points << 5 | pips


@inline
def greed(table: Table, move: int, plays_score: bool) -> int:
    return greed_for(points_of(table, move), weight(move)) if plays_score else weight(move)


@inline
def _ranks(table: Table, moves: Moves, index: int, plays_score: bool) -> tuple[int, int]:
    """With the index in the low bits, `max` finds the first and the last of the best moves."""
    rank = greed(table, moves.move[index & _INDEX_MASK], plays_score) << _INDEX_BITS
    return rank | _INDEX_MASK - index, rank | index


@inline
def _greediest(table: Table, moves: Moves, rng: Rng, plays_score: bool) -> int:
    first = last = 0
    for index in range(2):  # there are always two, and most often no more
        early, late = _ranks(table, moves, index, plays_score)
        first, last = max(first, early), max(last, late)
    index = 2
    while index < moves.count:
        early, late = _ranks(table, moves, index, plays_score)
        first, last, index = max(first, early), max(last, late), index + 1
    # They are usually the same move, and then no lot is needed.
    choice, final = ~first & _INDEX_MASK, last & _INDEX_MASK
    ties = 1
    for index in range(choice + 1, final + 1):
        if greed(table, moves.move[index], plays_score) == last >> _INDEX_BITS:
            ties += 1
            choice = index if below(rng, ties) == 0 else choice
    return choice


@inline
def greediest(table: Table, moves: Moves, rng: Rng) -> int:
    if table.rules.multiple:
        return _greediest(table, moves, rng, True)
    return _greediest(table, moves, rng, False)
