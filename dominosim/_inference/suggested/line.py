"""A move of a line game as the policy's features. Stored networks go by these rows."""

import numpy as np

from dominosim._engine.contract import points_of, show_play
from dominosim._engine.line.rules import BOTH
from dominosim._engine.line.scoring import scoring_halves
from dominosim._engine.records import Table, new_table
from dominosim._engine.rules import SUITS
from dominosim._engine.tiles import is_double, make_move, next_seat, partner, showing, touching
from dominosim._inference.suggested.model import (
    FAMILY_ROWS,
    KEY_ENDS,
    MODEL_ROWS,
    Features,
    RowCounter,
    off_table,
    weight_grade,
)
from dominosim._inference.suggested.tells import Tells, stance
from dominosim._inference.unseen import open_numbers
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE
from dominosim._jit.intrinsics import clear, copy, lowest_bit, popcount, without_lowest

GRADES = 8  # of a move: no points, six amounts, and reaching the target
_GRADE = np.array(  # by multiple and points
    [[min(-(-n // (m % BOTH or 1)), GRADES - 2) for n in range(64)] for m in range(BOTH + 2)],
    np.uint8,
)
_ORDINARY, _LEAD, _LATE = range(3)
_DANGERS, _COUNTS = 12, 48

_rows = RowCounter(FAMILY_ROWS)
_POINTS, _WEIGHT = _rows(3 * 2 * GRADES), _rows(3 * 2 * 13)
_SHOWN, _COVERED, _ENDS = _rows(54), _rows(54), _rows(3 * 8 * 4)
_TILE, _COUNT, _DANGER = _rows(2 * SUITS * SUITS), _rows(4 * _COUNTS), _rows(_DANGERS * 4 * 3)
_REPLIES_HELD, _FITS_HELD = _rows(_DANGERS * 5 * 4), _rows(3 * 8 * 4)
assert _rows.count <= MODEL_ROWS


@inline
def grade_of_points(table: Table, points: int) -> int:
    return int(_GRADE[table.rules.multiple & 7, min(points, 63) & 63])


@inline
def grade_of(table: Table, move: int) -> int:
    points = points_of(table, move)
    wins = points >= table.rules.target - table.score[table.turn]
    return GRADES - 1 if wins else grade_of_points(table, points)


@inline
def _stances(table: Table, tells: Tells, number: int) -> int:
    """Those of the next seat, a partner, the seat before and the mover, as one number."""
    seat, players = table.turn, table.rules.players
    ahead = stance(tells, next_seat(table, seat), number)
    across = stance(tells, partner(table, seat), number) if table.rules.teams else 0
    behind = stance(tells, seat - 1 if seat else players - 1, number) if players > 2 else 0
    return ((ahead * 3 + across) * 3 + behind) * 2 + (tells.seat[seat].shown >> number & 1)


@inline
def _describe_replies(after: Table, features: Features) -> None:
    """Where plays score, the key tiles are those that would score next."""
    keys, places, listed, replies, danger = features.keys, after.playable, 0, 0, 0
    while places and listed < KEY_ENDS:
        place = lowest_bit(places)
        places, end = without_lowest(places), after.layout.end[place]
        halves = scoring_halves(after, place) & off_table(after, end)
        keys.number[listed], keys.halves[listed] = end, halves
        listed += halves != 0
        while halves:
            danger += grade_of(after, make_move(place, end, lowest_bit(halves)))
            halves, replies = without_lowest(halves), replies + 1
    danger = min(danger if danger < 6 else 3 + (danger >> 1), _DANGERS - 1)
    their_hand = min(max(after.held[after.turn] - 1, 0) >> 1, 2)
    keys.row = _REPLIES_HELD + (danger * 5 + min(replies, 4)) * 4
    features.row[7] = _DANGER + (danger * 4 + min(replies, 3)) * 3 + their_hand


@inline
def _describe_fits(after: Table, ends: int, held: int, features: Features) -> None:
    """Elsewhere they are those that fit the ends."""
    keys = features.keys
    keys.row = _FITS_HELD + ((min(popcount(ends), 3) - 1) * 8 + min(held, 7)) * 4
    for index in range(min(popcount(ends), KEY_ENDS)):
        end, ends = lowest_bit(ends), without_lowest(ends)
        keys.number[index], keys.halves[index] = end, off_table(after, end) & ~ends


@routine
def describe_move(table: Table, tells: Tells, move: int, features: Features) -> None:
    after, seat, double, leads = new_table(), table.turn, is_double(move), table.layout.laid == 0
    copy(after, table)
    show_play(after, move)
    clear(features)
    fewest = table.held[seat]
    for other in range(table.rules.players):
        fewest = min(fewest, table.held[other])
    features.kind = _LEAD if leads else _LATE if fewest <= 2 else _ORDINARY
    kind, row, ends = features.kind * 2 + double, features.row, open_numbers(after)
    row[0] = _POINTS + kind * GRADES + grade_of(table, move)
    row[1] = _WEIGHT + kind * 13 + weight_grade(table, move)
    row[2] = _TILE + leads * SUITS * SUITS + (move & BYTE)
    row[3] = _SHOWN + _stances(table, tells, showing(move))
    row[4] = _COVERED + _stances(table, tells, touching(move))
    shuts_next = ends & ~tells.seat[next_seat(table, seat)].lacks == 0
    shuts_partner = table.rules.teams and ends & ~tells.seat[partner(table, seat)].lacks == 0
    shape = (min(popcount(ends), 3) - 1) * 8 + min(popcount(off_table(after, showing(move))), 7)
    row[5] = _ENDS + shape * 4 + 2 * shuts_next + shuts_partner
    if table.rules.multiple:
        places = min(after.layout.places >> 1, 2) - 1 + 2 * (after.layout.spinners > 0)
        row[6] = _COUNT + places * _COUNTS + min(after.layout.count, _COUNTS - 1)
        _describe_replies(after, features)
    else:
        _describe_fits(after, ends, after.held[seat], features)
