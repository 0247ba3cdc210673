"""The learned model of players: a table of log odds, whose rows stand for features of a move."""

from typing import Annotated

import numpy as np

from dominosim._engine.records import Table
from dominosim._engine.tiles import up_to, weight
from dominosim._jit.decorators import inline
from dominosim._jit.fields import I16, U8, U16
from dominosim._jit.intrinsics import at_address, on_stack
from dominosim._jit.records import Record

MODEL_ROWS = 1 << 12
NAT = 32  # the table's units in one unit of log odds
_REACH = 12 * NAT

# Repeated products, unlike the C library's exp, give the same bits everywhere.
_RISING = np.cumprod([1.0, *[1.0317434074991028] * _REACH])  # exp(1 / NAT)
_ODDS = np.concatenate([1 / _RISING[:0:-1], _RISING]).astype(np.float32)

PUBLIC_FEATURES, KEY_ENDS = 8, 4


class RowCounter:
    """Numbers the rows of a table: each call takes so many, and gives the first."""

    def __init__(self, start: int = 0) -> None:
        self.count = start

    def __call__(self, count: int = 1) -> int:
        self.count += count
        return self.count - count


MOVE_KINDS = 4
_rows = RowCounter(1)  # row 0 stands for a feature that does not apply
# The policy's, by kind of move, double, tiles of the number off the table, tiles held, its double.
SHOWN_SUIT, COVERED_SUIT = _rows(MOVE_KINDS * 2 * 8 * 4 * 2), _rows(MOVE_KINDS * 8 * 4 * 2)
# The clues'.
PASSED_OVER, PASSED_OVER_LEAD, SUITED = _rows(256), _rows(64), _rows(128)
FAMILY_ROWS = _rows.count


class Model(Record):
    log_odds: Annotated[list[I16], MODEL_ROWS]


class KeyTiles(Record):
    """Tiles that a move makes it good or bad to hold: those of some halves, at a few numbers."""

    row: U16  # for holding none. Those for one, two and more follow
    halves: Annotated[list[U16], KEY_ENDS]
    number: Annotated[list[U8], KEY_ENDS]


class Features(Record):
    """What everyone can see of a move."""

    kind: int
    row: Annotated[list[U16], PUBLIC_FEATURES]
    keys: KeyTiles


model_at, new_features = at_address(Model), on_stack(Features)


@inline
def odds_of(log_odds: int) -> float:
    return float(_ODDS[min(max(log_odds, -_REACH), _REACH) + _REACH])


@inline
def off_table(table: Table, number: int) -> int:
    """The other halves of a number's tiles that have not been laid."""
    return up_to(table.rules.highest) ^ table.layout.tiles.suit[number]


@inline
def weight_grade(table: Table, move: int) -> int:
    """From 0 to 12, whatever the set."""
    return 6 * weight(move) // table.rules.highest
