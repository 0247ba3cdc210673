"""A move of a train game as the policy's features. Stored networks go by these rows."""

from dominosim._engine.records import Table
from dominosim._engine.tiles import is_double, next_seat, place_of, showing, touching
from dominosim._inference.suggested.model import (
    FAMILY_ROWS,
    MODEL_ROWS,
    MOVE_KINDS,
    Features,
    RowCounter,
    off_table,
    weight_grade,
)
from dominosim._inference.suggested.tells import Tells, stance
from dominosim._jit.decorators import routine
from dominosim._jit.intrinsics import clear, popcount

_OPENING, _OWN, _OWN_MARKED, _ELSEWHERE = range(MOVE_KINDS)
_NEXT_TRAIN, _SHARED_TRAIN, _PLACES = range(MOVE_KINDS, MOVE_KINDS + 3)

_rows = RowCounter(FAMILY_ROWS)
_PLACE, _WEIGHT = _rows(_PLACES * 2 * 8), _rows(MOVE_KINDS * 3 * 13)
_OWNER, _NEXT, _HAND = _rows(6 * 3 * 8), _rows(2 * 3 * 6), _rows(_PLACES * 2 * 8)
_OWN_FITS = _rows(MOVE_KINDS * 2 * 4)
assert _rows.count <= MODEL_ROWS


@routine
def describe_move(table: Table, tells: Tells, move: int, features: Features) -> None:
    layout, seat, train, double = table.layout, table.turn, place_of(move), is_double(move)
    following, fewest = next_seat(table, seat), table.held[seat]
    for other in range(table.rules.players):
        fewest = min(fewest, table.held[other])
    own = _OPENING if layout.unopened else _OWN + (layout.marked >> seat & 1)
    place = kind = own if train == seat else _ELSEWHERE
    place = _SHARED_TRAIN if train == table.rules.players else place
    place = _NEXT_TRAIN if train == following else place
    clear(features)
    features.kind, row = kind, features.row
    left = min(popcount(off_table(table, showing(move))) - 1, 7)
    lateness = (fewest <= 2) + (fewest <= 5)
    row[0] = _PLACE + (place * 2 + double) * 8 + left
    row[1] = _WEIGHT + (kind * 3 + lateness) * 13 + weight_grade(table, move)
    row[2] = _HAND + (place * 2 + double) * 8 + min(table.held[seat], 7)
    shown = double * 3 + stance(tells, following, showing(move))
    row[3] = _NEXT + shown * 6 + min(table.held[following], 5)
    if train != seat and train < table.rules.players:
        owner = min(table.held[train], 5) * 3 + stance(tells, train, showing(move))
        row[4] = _OWNER + owner * 8 + left
    # The key tiles are those that would go on the mover's own train next.
    keys, end = features.keys, showing(move) if train == seat else layout.end[seat]
    spent = (end == touching(move)) << showing(move) | (end == showing(move)) << touching(move)
    keys.row = _OWN_FITS + (kind * 2 + double) * 4
    keys.number[0], keys.halves[0] = end, off_table(table, end) & ~spent
