"""Train games. Train k belongs to seat k, and the shared train comes after them."""

from typing import Annotated

from dominosim._engine.rules import MAX_PLAYERS
from dominosim._jit.fields import I32, U8


class TrainLayout:
    """What a train game adds to the table's `Layout`. A set of trains has a bit for each."""

    engine: I32
    marked: I32
    doubles: I32  # ends in a double that may still be open
    unopened: I32  # its owner's opening chain is not over
    free_go: bool  # the mover has laid a double, and need not cover it
    laid_at: Annotated[list[U8], MAX_PLAYERS + 1]  # the tiles down, as of each one's double
