"""Turn order, sides and scores."""

from dominosim._engine.jit import inline
from dominosim._engine.state import Table


@inline
def next_seat(table: Table, seat: int) -> int:
    return seat + 1 if seat + 1 < table.rules.players else 0


@inline
def turn_order(table: Table, seat: int, first: int) -> int:
    return seat - first if seat >= first else seat - first + table.rules.players


@inline
def partner(table: Table, seat: int) -> int:
    """The other seat on the same side; without teams, the seat itself."""
    return seat ^ 2 if table.rules.teams else seat


@inline
def credit(table: Table, seat: int, points: int) -> None:
    total = table.score[seat] + points
    table.score[seat] = total
    table.score[partner(table, seat)] = total
