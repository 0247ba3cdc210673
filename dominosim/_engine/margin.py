"""How far ahead a side is."""

from dominosim._engine.records import Table
from dominosim._jit.decorators import inline


@inline
def margin_of(table: Table, seat: int) -> float:
    """The points by which a seat's side does better than the mean of the other sides."""
    total, own_seats = 0, 1 + table.rules.teams
    for other in range(table.rules.players):
        total += table.score[other]
    others = (total - own_seats * table.score[seat]) / (table.rules.players - own_seats)
    return table.rules.sign * (table.score[seat] - others)
