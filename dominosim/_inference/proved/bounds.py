"""The most tiles of each number that a hand can hold, as the environments observe it."""

from typing import Annotated

from dominosim._engine.records import DRAW, PLAY, Table
from dominosim._engine.rules import MAX_PLAYERS, SUITS
from dominosim._engine.tiles import showing, touching
from dominosim._inference.unseen import open_numbers
from dominosim._jit.decorators import inline
from dominosim._jit.fields import I16
from dominosim._jit.records import Record


class Bounds(Record):
    """For each seat and number, the most tiles with that number that the seat can hold."""

    most: Annotated[list[I16], MAX_PLAYERS * SUITS]


@inline
def start_bounds(table: Table, bounds: Bounds) -> None:
    for index in range(table.rules.players * SUITS):
        bounds.most[index] = table.held[index // SUITS]


@inline
def tighten_bounds(bounds: Bounds, table: Table, action: int, move: int) -> None:
    """Update the mover's bounds for an action that they are about to take."""
    own, lacked = table.turn * SUITS, 0 if action == PLAY else open_numbers(table)
    for number in range(SUITS):
        most = bounds.most[own + number] * (~lacked >> number & 1) + (action == DRAW)
        if action == PLAY:
            most -= number == touching(move) or number == showing(move)
            most = min(most, table.held[table.turn] - 1)
        bounds.most[own + number] = most
