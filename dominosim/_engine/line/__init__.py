"""Line games, such as Muggins and Block: everyone plays on one layout that grows at its ends."""

from typing import Annotated

from dominosim._engine.rules import MAX_PLACES
from dominosim._jit.fields import I8, I32


class LineLayout:
    """What a line game adds to the table's `Layout`."""

    count: I32
    spinners: I32
    worth: Annotated[list[I8], MAX_PLACES]  # what each place adds to the count
    tip: Annotated[list[I8], MAX_PLACES]  # equal for places that are interchangeable
    last_player: I32  # one more than the seat that laid the last tile
    capicua: I8  # 1 if the tile that went out fitted both ways
    # After a block:
    lightest: I8  # the seat with the fewest pips, of those that `after_block` lets lead
    tied: bool  # nobody won it
