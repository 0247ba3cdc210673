"""The records in which the kernels note a round's points. `_render/explain` has their meaning."""

from typing import Annotated

from dominosim._engine.records import MAX_EVENTS, Hidden
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._jit.fields import I16
from dominosim._jit.records import Record


class EffectEntry(Record):
    new_count: I16
    for_count: I16
    pass_bonus: I16
    below_entry: bool
    past_target: bool
    marker: I16


class AwardEntry(Record):
    winner: int
    own_pips: int
    other_pips: int
    amount: int
    rounded: int
    capicua: int
    points: int


class CostEntry(Record):
    pips: int
    doubles: int
    blank: int


class Ledger(Record):
    hidden: Hidden  # the hands that the round ended with
    effects: Annotated[list[EffectEntry], MAX_EVENTS]
    award: AwardEntry
    contenders: int  # a bit for each side that contested a block
    block_pips: Annotated[list[int], MAX_PLAYERS]
    blocker: int
    costs: Annotated[list[CostEntry], MAX_PLAYERS]
