"""What a train game notes in the ledger."""

from dominosim._engine.records import Leftovers, Table
from dominosim._engine.train.play import blank_cost, doubles_cost
from dominosim._game.replays.reckoning.ledger import EffectEntry, Ledger
from dominosim._jit.decorators import inline


@inline
def note_play(table: Table, move: int, effect: EffectEntry) -> None:
    """No play scores."""


@inline
def note_ending(table: Table, left: Leftovers, ledger: Ledger) -> None:
    for seat in range(table.rules.players):
        ledger.costs[seat].doubles = doubles_cost(table, left.doubles[seat])
        ledger.costs[seat].blank = blank_cost(table, left.doubles[seat])
