"""What the round's history suggests about each hand, beyond what the `Belief` proves."""

from typing import Annotated

from dominosim._engine.contract import points_of
from dominosim._engine.line.scoring import scoring_halves
from dominosim._engine.records import DRAW, InfoState, Table, Tiles
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._engine.tiles import contains, make_move, showing, touching, up_to
from dominosim._inference.belief import (
    Belief,
    candidates_for,
    go_through,
    note_play,
    note_stuck,
    start_belief,
)
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import F32, U16
from dominosim._jit.intrinsics import clear, lowest_bit, on_stack, without_lowest
from dominosim._jit.records import Record

DECLINING = 0.1  # about how often a good player passes over a move that scores more


class SeatClues(Record):
    declined: Tiles  # those that would have scored more than the seat's play did
    fresh: F32  # about how many of its tiles were drawn since
    shown: U16  # the numbers that its plays left showing
    covered: U16  # and those that they were laid on


class Clues(Record):
    belief: Belief
    seat: Annotated[list[SeatClues], MAX_PLAYERS]


new_clues = on_stack(Clues)


@inline
def start_clues(table: Table, clues: Clues) -> None:
    clear(clues)
    start_belief(table, clues.belief)


@inline
def _note_declined(own: SeatClues, table: Table, points: int) -> None:
    places = table.playable
    while places:
        place = lowest_bit(places)
        places, end = without_lowest(places), table.layout.end[place]
        halves = scoring_halves(table, place) & up_to(table.rules.highest)
        while halves:
            half, halves = lowest_bit(halves), without_lowest(halves)
            more = points_of(table, make_move(place, end, half)) > points
            own.declined.suit[end] |= more << half
            own.declined.suit[half] |= more << end


@routine
def clue_play(clues: Clues, table: Table, move: int) -> None:
    """Call before the play is shown."""
    own = clues.seat[table.turn]
    own.shown |= 1 << showing(move)
    own.covered |= 1 << touching(move)
    if table.drawn:  # the tile just drawn was the only one that could be played
        own.fresh = max(own.fresh - 1, 0.0)
    elif table.rules.multiple:
        own.fresh *= 0.5
        _note_declined(own, table, points_of(table, move))
    note_play(clues.belief, table, move)


@inline
def clue_stuck(clues: Clues, table: Table, action: int) -> None:
    """Call before `show_stuck`."""
    clues.seat[table.turn].fresh += action == DRAW
    note_stuck(clues.belief, table, action)


@routine
def form_clues(view: InfoState, clues: Clues) -> None:
    start_clues(view.start, clues)
    go_through(view, clues, clue_play, clue_stuck)


@inline
def likelihood(clues: Clues, seat: int, tile: int) -> float:
    """In proportion to the chance that a seat holds an unseen tile."""
    could_be, own = candidates_for(clues.belief.seat[seat], tile), clues.seat[seat]
    doubted = min(could_be, own.fresh + DECLINING * could_be)
    return doubted if contains(own.declined, tile) else could_be
