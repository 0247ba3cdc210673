"""The rows of a line network's first layer.

Stored networks go by these. To change them, raise the format of network files.
"""

from dominosim._engine.records import Table
from dominosim._engine.rules import SUITS
from dominosim._engine.tiles import showing, touching, turn_order
from dominosim._inference.suggested.line import GRADES
from dominosim._inference.suggested.model import RowCounter
from dominosim._inference.unseen import TILE_INDEX
from dominosim._jit.decorators import inline
from dominosim._jit.fields import BYTE
from dominosim._network.race import RACE_ROWS

OTHERS, HELD, COUNTS = 3, 12, 48
# What another seat is to the one that judges. With two players it is NEXT.
NEXT, ACROSS, PREVIOUS, PARTNER, ROLES = range(5)
KNOTS = 7

_rows = RowCounter(RACE_ROWS)
HAND_SIZE, BONEYARD_SIZE = _rows((OTHERS + 1) * HELD), _rows(16)
SHOWN, COVERED = _rows(OTHERS * SUITS), _rows(OTHERS * SUITS)
PIPS = _rows(OTHERS + 1)
TIP, COUNT, SUIT = _rows(4 * SUITS), _rows(COUNTS), _rows(4 * 7)
OWN_BEST, SCORING_REPLY, QUIET_REPLY = _rows(GRADES), _rows(5), _rows(5)
DRAWN_REPLY = _rows()
STUCK, GOES_OUT, CORNERED = _rows(OTHERS), _rows(OTHERS), _rows()
PASSED, NO_SPINNER = _rows(), _rows()
FORMAT_1_ROWS = _rows.count - RACE_ROWS

# These say how a number stands and not which it is, and count points in spreads.
ROLE_HAND, ROLE_PIPS, OWN_PIPS = _rows(ROLES * 9), _rows(ROLES), _rows()
DRAWABLE, UNDEALT, HOLDING = _rows(8), _rows(), _rows(4 * 6 * 3)
END, END_LACKED, END_TOLD = _rows(4 * 3 * 2), _rows(ROLES * 2), _rows(ROLES * 8)
ROLE_STUCK, ROLE_FITS, ROLE_SHUT_OUT = _rows(ROLES * 3), _rows(ROLES), _rows(ROLES)
OWN_FITS, VARIETY, TEMPO = _rows(5 * 4), _rows(8 * 8), _rows(9)
PIP_LEAD, ALL_PASS, BLOCK, BOTH_WAYS = _rows(KNOTS), _rows(3), _rows(3), _rows(2)
OWN_POINTS, BEST_REPLY, REPLY_POINTS, ANSWER_POINTS = _rows(), _rows(GRADES), _rows(), _rows(2)
SECOND_STUCK, AWARD, AWARD_REACHES = _rows(2), _rows(), _rows(2 * KNOTS)
COMMON_ROWS = _rows.count

# Then each tile may have these. A move's row also depends on which half it leaves showing.
_per_tile = RowCounter()
HOLDER, OWN_MOVE, NEXT_MOVE = _per_tile(OTHERS + 1), _per_tile(2 * GRADES), _per_tile(2 * GRADES)
TILE_ROWS = _per_tile.count


@inline
def tile_row(tile: int) -> int:
    return COMMON_ROWS + TILE_ROWS * int(TILE_INDEX[tile & BYTE])


@inline
def move_row(move: int, grade: int) -> int:
    return tile_row(move) + 2 * grade + (touching(move) < showing(move))


@inline
def role_of(table: Table, seat: int, other: int) -> int:
    later = turn_order(table, other, seat)
    if later == 1:
        return NEXT
    if later == table.rules.players - 1:
        return PREVIOUS
    return PARTNER if table.rules.teams else ACROSS
