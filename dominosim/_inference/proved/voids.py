"""The numbers that each hand lacks, as an estimate that is cheap enough to keep up in a search."""

from typing import Annotated

from dominosim._engine.records import DRAW, InfoState, Table
from dominosim._engine.rules import MAX_PLAYERS, SUITS
from dominosim._engine.tiles import showing, touching
from dominosim._inference.unseen import go_through, open_numbers
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import F32
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record


class SeatBelief(Record):
    """For each number, about how many of one seat's tiles are not known to lack it."""

    candidates: Annotated[list[F32], SUITS]


class Belief(Record):
    seat: Annotated[list[SeatBelief], MAX_PLAYERS]


new_belief = on_stack(Belief)


@inline
def candidates_for(seat_belief: SeatBelief, tile: int) -> float:
    """How many of a seat's tiles could be this one."""
    return min(seat_belief.candidates[touching(tile)], seat_belief.candidates[showing(tile)])


@inline
def note_stuck(belief: Belief, table: Table, action: int) -> None:
    """Call before `show_stuck`."""
    seat_belief = belief.seat[table.turn]
    wanted = open_numbers(table)
    for number in range(table.rules.highest + 1):
        still_possible = ~wanted >> number & 1
        seat_belief.candidates[number] = seat_belief.candidates[number] * still_possible + (
            action == DRAW
        )


@inline
def note_play(belief: Belief, table: Table, move: int) -> None:
    seat_belief = belief.seat[table.turn]
    # The tile was one of the latest few to arrive, and each number's candidates are some
    # latest few too, so each loses its share.
    share = 1 / max(candidates_for(seat_belief, move), 1.0)
    for number in range(table.rules.highest + 1):
        seat_belief.candidates[number] -= min(seat_belief.candidates[number] * share, 1.0)


@inline
def start_belief(table: Table, belief: Belief) -> None:
    for seat in range(table.rules.players):
        for number in range(SUITS):
            belief.seat[seat].candidates[number] = table.held[seat]


@routine
def form_belief(view: InfoState, belief: Belief) -> None:
    start_belief(view.start, belief)
    go_through(view, belief, note_play, note_stuck)
