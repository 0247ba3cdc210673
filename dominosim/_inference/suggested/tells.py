"""What each seat has let slip, as a player at the table would remember it."""

from typing import Annotated

from dominosim._engine.records import DRAW, Table
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._engine.tiles import showing, touching
from dominosim._inference.unseen import open_numbers
from dominosim._jit.decorators import inline
from dominosim._jit.fields import U16
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record

LACKS, SHOWED = 1, 2


class SeatTells(Record):
    """Masks of numbers."""

    lacks: U16  # it was stuck on these, and has drawn nothing since
    shown: U16  # its plays left these showing
    covered: U16  # and were laid on these
    last_shown: U16


class Tells(Record):
    seat: Annotated[list[SeatTells], MAX_PLAYERS]


new_tells = on_stack(Tells)


@inline
def tell_play(tells: Tells, table: Table, move: int) -> None:
    """Call before the play is shown."""
    own = tells.seat[table.turn]
    own.last_shown = 1 << showing(move)
    own.shown |= own.last_shown
    own.covered |= 1 << touching(move)


@inline
def tell_stuck(tells: Tells, table: Table, action: int) -> None:
    """Call before `show_stuck`."""
    own = tells.seat[table.turn]
    own.lacks = 0 if action == DRAW else own.lacks | open_numbers(table)


@inline
def stance(tells: Tells, seat: int, number: int) -> int:
    """LACKS, SHOWED, or 0 if the seat has told nothing of the number."""
    own = tells.seat[seat]
    return LACKS if own.lacks >> number & 1 else SHOWED * (own.shown >> number & 1)
