"""Planning the best chain for one's own train, at a cost that no hand can blow up."""

from typing import Annotated

from dominosim._facade import I32, U8, Record, Tiles, copy, highest_bit, inline, on_stack, routine

# A full search takes about 130 steps with 15 tiles, but millions with 25. Trying the heaviest
# tile first finds a good chain early, so stopping short costs little.
MAX_STEPS = 1000
_MAX_LENGTH = 63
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
    tiles.suit[a & 15] ^= 1 << b
    tiles.suit[b & 15] ^= (a != b) << a


@inline
def _options(tiles: Tiles, number: int) -> int:
    """A double goes in at the first chance, since it can only add to the chain."""
    fits = tiles.suit[number & 15] & 0xFFFF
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
        at, untried = trail.path.number[depth & 63] & 15, trail.untried[depth & 63]
        if untried and depth < _MAX_LENGTH:
            to = highest_bit(untried)
            trail.untried[depth & 63] = untried ^ 1 << to
            _flip(trail.left, at, to)
            depth, pips, steps = depth + 1, pips + at + to, steps + 1
            trail.path.number[depth & 63], trail.untried[depth & 63] = to, _options(trail.left, to)
            if (depth - plan.length) * _TILE_WORTH + pips > plan.pips:
                plan.length, plan.pips = depth, pips
                copy(plan.path, trail.path)
        elif depth:
            depth -= 1
            back = trail.path.number[depth & 63] & 15
            _flip(trail.left, back, at)
            pips -= back + at
        else:
            break
    plan.steps = steps
