"""The round's history, and what it says about the hidden tiles."""

from dominosim._engine.reading import _checked, _tile
from dominosim._engine.records import InfoState, Table, Tiles
from dominosim._engine.rules import SUITS
from dominosim._engine.tiles import contains
from dominosim._inference.proved.voids import Belief, candidates_for, form_belief
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import copy
from dominosim._jit.owned import allocating, on_heap
from dominosim._jit.records import Record


class MoversBelief(Record):
    others: Belief
    table: Table
    hand: Tiles


_new_belief = on_heap(MoversBelief, "belief")


@inline
def event_count(view: InfoState) -> int:
    """How many events this round has had."""
    return view.events


@inline
def event_at(view: InfoState, index: int) -> tuple[int, int, int, int]:
    """An event's seat, action, move and points. Only a `PLAY` or the `ENGINE` has a move."""
    event = view.history[_checked(index, view.events)]
    return event.seat, event.action, event.move, event.points


@routine
def _form(held: MoversBelief, view: InfoState) -> None:
    form_belief(view, held.others)
    copy(held.table, view.table)
    copy(held.hand, view.hand)


@allocating
def belief(view: InfoState) -> MoversBelief:
    """What the draws, passes and plays so far suggest about the other hands."""
    held = _new_belief()
    _form(held, view)
    return held


@routine
def chance_held(belief: MoversBelief, seat: int, a: int, b: int) -> float:
    """About how likely a seat is to hold the tile a-b."""
    table, tile = belief.table, _tile(a, b)
    own = _checked(seat, table.rules.players) == table.turn
    if own or contains(belief.hand, tile):
        return 1.0 if own and contains(belief.hand, tile) else 0.0
    if max(a, b) > table.rules.highest or contains(table.layout.tiles, tile):
        return 0.0
    # It is as likely to be any one of the hidden tiles that it could be.
    places = float(table.boneyard)
    for other in range(table.rules.players):
        if other != table.turn:
            places += candidates_for(belief.others.seat[other], tile)
    return candidates_for(belief.others.seat[seat], tile) / places if places else 0.0


@routine
def _chance_undrawn(belief: MoversBelief, a: int, b: int) -> float:
    table, left = belief.table, 1.0
    if not table.boneyard or a > table.rules.highest or contains(table.layout.tiles, _tile(a, b)):
        return 0.0
    for seat in range(table.rules.players):
        left -= chance_held(belief, seat, a, b)
    return left


@allocating
def draw_outcomes(belief: MoversBelief) -> list[tuple[int, int, float]]:
    """`(a, b, chance)` for each tile that may be the next drawn. The chances sum to 1."""
    tiles = [(a, b, _chance_undrawn(belief, a, b)) for a in range(SUITS) for b in range(a + 1)]
    total = 0.0
    for _, _, chance in tiles:
        total += chance
    return [(a, b, chance / total) for a, b, chance in tiles if chance > 0]
