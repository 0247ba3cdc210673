"""Planning the best chain for one's own train, at a cost that no hand can blow up."""

from typing import Annotated

from dominosim._engine.records import END_CHAIN, PLAYING, Table, Tiles
from dominosim._engine.rules import WHOLE_SUIT
from dominosim._engine.tiles import NUMBER_MASK, make_move, remove
from dominosim._engine.turn import play, show_stuck
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32, U8
from dominosim._jit.intrinsics import copy, highest_bit, on_stack
from dominosim._jit.records import Record

# A full search takes about 130 steps with 15 tiles, but millions with 25. Trying the heaviest
# tile first finds a good chain early, so stopping short costs little.
MAX_STEPS = 1000
_MAX_LENGTH = _DEPTH_MASK = 63
_TILE_WORTH = 40  # in pips: one more tile nearly always beats heavier ones


class Chain(Record):
    """The numbers along a chain: tile k joins number[k] to number[k + 1]."""

    number: Annotated[list[U8], _MAX_LENGTH + 1]


class ChainPlan(Record):
    path: Chain
    length: int
    pips: int
    steps: int


class _Trail(Record):
    path: Chain
    left: Tiles
    untried: Annotated[list[I32], _MAX_LENGTH + 1]


new_plan = on_stack(ChainPlan)
_new_trail = on_stack(_Trail)


@inline
def _flip(tiles: Tiles, a: int, b: int) -> None:
    tiles.suit[a & NUMBER_MASK] ^= 1 << b
    tiles.suit[b & NUMBER_MASK] ^= (a != b) << a


@inline
def _options(tiles: Tiles, number: int) -> int:
    """A double goes in at the first chance, since it can only add to the chain."""
    fits = tiles.suit[number & NUMBER_MASK] & WHOLE_SUIT
    return fits & 1 << number or fits


@routine
def plan_chain(hand: Tiles, start: int, plan: ChainPlan) -> None:
    """Find the chain from `start` that sheds the most tiles, and then the most pips."""
    plan.length = plan.pips = plan.steps = 0
    plan.path.number[0] = start
    if not hand.suit[start]:
        return
    trail = _new_trail()
    copy(trail.left, hand)
    trail.path.number[0], trail.untried[0] = start, _options(hand, start)
    depth = pips = steps = 0
    while steps < MAX_STEPS:
        at = trail.path.number[depth & _DEPTH_MASK] & NUMBER_MASK
        untried = trail.untried[depth & _DEPTH_MASK]
        if untried and depth < _MAX_LENGTH:
            to = highest_bit(untried)
            trail.untried[depth & _DEPTH_MASK] = untried ^ 1 << to
            _flip(trail.left, at, to)
            depth, pips, steps = depth + 1, pips + at + to, steps + 1
            trail.path.number[depth & _DEPTH_MASK] = to
            trail.untried[depth & _DEPTH_MASK] = _options(trail.left, to)
            if (depth - plan.length) * _TILE_WORTH + pips > plan.pips:
                plan.length, plan.pips = depth, pips
                copy(plan.path, trail.path)
        elif depth:
            depth -= 1
            back = trail.path.number[depth & _DEPTH_MASK] & NUMBER_MASK
            _flip(trail.left, back, at)
            pips -= back + at
        else:
            break
    plan.steps = steps


@inline
def find_spares(hand: Tiles, plan: ChainPlan, spare: Tiles) -> None:
    """The tiles that the plan leaves."""
    copy(spare, hand)
    for step in range(plan.length):
        remove(spare, make_move(0, plan.path.number[step], plan.path.number[step + 1]))


@routine
def finish_chain(table: Table, hand: Tiles) -> None:
    """Lay the rest of the mover's opening chain."""
    seat, plan = table.turn, new_plan()
    plan_chain(hand, table.layout.end[seat], plan)
    for step in range(plan.length):
        play(table, hand, make_move(seat, plan.path.number[step], plan.path.number[step + 1]))
    if table.layout.chain and table.ending == PLAYING:
        show_stuck(table, END_CHAIN)
