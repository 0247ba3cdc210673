"""A line position as a network's inputs, as `value/judge.py` asks.

Stored networks go by these rows. To change them, raise the format of network files.
"""

from typing import Annotated

import numpy as np

from dominosim._engine.line.play import count_after, points_of, score_of, tip_worth
from dominosim._engine.line.rules import BOTH
from dominosim._engine.records import NO_TILE, PLAYING, Table, Tiles
from dominosim._engine.rules import SUITS, Rules, tiles_in_set
from dominosim._engine.tiles import (
    make_move,
    next_seat,
    place_of,
    showing,
    touching,
    turn_order,
    up_to,
    weight,
)
from dominosim._inference.belief import unseen_suit
from dominosim._inference.clues import Clues
from dominosim._inference.guesses import Guesses, guess_hands
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I8
from dominosim._jit.intrinsics import clear, copy, lowest_bit, on_stack, popcount, without_lowest
from dominosim._jit.records import Record
from dominosim._network.network import Inputs, RowCounter, feed
from dominosim._network.race import RACE_ROWS

# A network is of use only under rules that agree with its own on these.
KEY_OPTIONS = ("set", "hand", "teams", "multiple", "award", "spinners", "exact")

_OTHERS, _HELD, _COUNTS = 3, 12, 48
_GRADES = 8  # of a move: no points, six amounts, and reaching the target

_rows = RowCounter(RACE_ROWS)
_HAND_SIZE, _BONEYARD = _rows((_OTHERS + 1) * _HELD), _rows(16)
_SHOWN, _COVERED = _rows(_OTHERS * SUITS), _rows(_OTHERS * SUITS)
_PIPS = _rows(_OTHERS + 1)
_TIP, _COUNT, _SUIT = _rows(4 * SUITS), _rows(_COUNTS), _rows(4 * 7)
_OWN_BEST, _SCORING_REPLY, _QUIET_REPLY = _rows(_GRADES), _rows(5), _rows(5)
_DRAWN_REPLY = _rows()
_STUCK, _GOES_OUT, _BLOCKED = _rows(_OTHERS), _rows(_OTHERS), _rows()
_PASSED, _NO_SPINNER = _rows(), _rows()

# Then each tile has these. A move's row also depends on which half it leaves showing.
_per_tile = RowCounter()
_HOLDER, _OWN_MOVE, _NEXT_MOVE = (
    _per_tile(_OTHERS + 1),
    _per_tile(2 * _GRADES),
    _per_tile(2 * _GRADES),
)
_TILE_ROW = np.array(
    [
        _rows.count + _per_tile.count * (tiles_in_set(max(a, b) - 1) + min(a, b))
        for a in range(SUITS)
        for b in range(SUITS)
    ],
    np.int32,
)
_GRADE = np.array(  # by multiple and points
    [[min(-(-n // (m % BOTH or 1)), _GRADES - 2) for n in range(64)] for m in range(BOTH + 1)],
    np.uint8,
)


class _OwnMoves(Record):
    count: int
    places: int  # a bit for each that the hand fits
    place: Annotated[list[I8], 64]
    change: Annotated[list[I8], 64]  # to the count


class _Replies(Record):
    """Those that score, or those that do not. Each counts by the chance that its tile is held."""

    none: float  # the chance of holding none
    no_block: float  # and of holding none that leaves the seat stuck
    tiles: float
    grades: float
    answers: float
    unanswered: float
    blocking: float


_new_own_moves, _new_replies = on_stack(_OwnMoves), on_stack(_Replies)


def row_count(rules: Rules) -> int:
    return _rows.count + _per_tile.count * rules.fields["tiles"]


@inline
def _row_of(tile: int) -> int:
    return int(_TILE_ROW[tile & 255])


@inline
def _feed_numbers(inputs: Inputs, row: int, numbers: int) -> None:
    while numbers:
        feed(inputs, row + lowest_bit(numbers), 1.0)
        numbers = without_lowest(numbers)


@routine
def describe_hands(
    table: Table, clues: Clues, seat: int, hand: Tiles, guesses: Guesses, inputs: Inputs
) -> None:
    guess_hands(table, clues, seat, hand, guesses)
    own_pips = 0
    for high in range(table.rules.highest + 1):
        lows = hand.suit[high] & up_to(high)
        while lows:
            tile, lows = make_move(0, high, lowest_bit(lows)), without_lowest(lows)
            feed(inputs, _row_of(tile) + _HOLDER, 1.0)
            own_pips += weight(tile)
    feed(inputs, _PIPS, own_pips / 32)
    feed(inputs, _BONEYARD + min(table.boneyard, 15), 1.0)
    other = seat
    for later in range(1, table.rules.players):
        other, pips = next_seat(table, other), 0.0
        for index in range(guesses.count):
            tile = guesses.unseen[index & 255]
            chance = guesses.seat[other].chance[tile]
            feed(inputs, _row_of(tile) + _HOLDER + later, chance)
            pips += chance * weight(tile)
        feed(inputs, _PIPS + later, pips / 32)
        feed(inputs, _HAND_SIZE + later * _HELD + min(table.held[other], _HELD - 1), 1.0)
        if not table.rules.multiple:  # where plays score, they say little about a player's suits
            _feed_numbers(inputs, _SHOWN + (later - 1) * SUITS, clues.seat[other].shown)
            _feed_numbers(inputs, _COVERED + (later - 1) * SUITS, clues.seat[other].covered)


@inline
def _grade(table: Table, move: int) -> int:
    points = points_of(table, move)
    wins = points >= table.rules.target - table.score[table.turn]
    return _GRADES - 1 if wins else int(_GRADE[table.rules.multiple & 7, min(points, 63) & 63])


@inline
def _move_row(move: int, grade: int) -> int:
    return _row_of(move) + 2 * grade + (touching(move) < showing(move))


@inline
def _describe_own_moves(
    table: Table, seat: int, hand: Tiles, own: _OwnMoves, inputs: Inputs
) -> None:
    """What the seat could do if everyone else passed."""
    layout, mover, best = table.layout, table.turn, -1
    table.turn, own.count, own.places = seat, 0, 0
    for place in range(layout.places):
        end = layout.end[place]
        halves = hand.suit[end] & 0xFFFF
        own.places |= (halves != 0) << place
        while halves:
            move, halves = make_move(place, end, lowest_bit(halves)), without_lowest(halves)
            change = count_after(layout, move) - layout.count
            own.place[own.count & 63], own.change[own.count & 63] = place, change
            own.count += 1
            if table.playable >> place & 1:
                grade = _grade(table, move)
                best = max(best, grade)
                feed(inputs, _move_row(move, grade) + _OWN_MOVE, 1.0)
    table.turn = mover
    if best >= 0:
        feed(inputs, _OWN_BEST + best, 1.0)


@inline
def _best_answer(table: Table, hand: Tiles, own: _OwnMoves, reply: int) -> int:
    """The grade of the most that the seat could score after a reply."""
    place, count, best = place_of(reply), count_after(table.layout, reply), 0
    for index in range(min(own.count, 64)):
        best = max(best, score_of(table, count + own.change[index]) * (own.place[index] != place))
    rest, end = table.layout.count - table.layout.worth[place], showing(reply)
    halves = hand.suit[end] & 0xFFFF
    while halves:
        best = max(best, score_of(table, rest + tip_worth(end, lowest_bit(halves))))
        halves = without_lowest(halves)
    return int(_GRADE[table.rules.multiple & 7, min(best, 63) & 63])


@inline
def _count_reply(kind: _Replies, chance: float, grade: int, answer: int, blocks: bool) -> None:
    kind.none *= 1 - chance
    kind.tiles += chance
    kind.grades += chance * grade
    kind.answers += chance * answer
    kind.unanswered += chance * (answer == 0)
    kind.blocking += chance * blocks
    kind.no_block *= 1 - chance * blocks


@inline
def _feed_replies(kind: _Replies, row: int, chance: float, inputs: Inputs) -> None:
    """`chance` is that of the next player's making one of this kind."""
    if chance > 0:
        each = chance / kind.tiles
        feed(inputs, row, chance)
        feed(inputs, row + 1, each * kind.grades)
        feed(inputs, row + 2, each * kind.answers)
        feed(inputs, row + 3, each * kind.unanswered)
        feed(inputs, row + 4, each * kind.blocking)


@inline
def _describe_replies(
    table: Table, hand: Tiles, own: _OwnMoves, guesses: Guesses, inputs: Inputs
) -> None:
    """The next player's moves, and what the seat could do after each."""
    guess, places, scoring, quiet = (
        guesses.seat[table.turn],
        table.playable,
        _new_replies(),
        _new_replies(),
    )
    clear(scoring)
    scoring.none = scoring.no_block = 1.0
    copy(quiet, scoring)
    drawable = 0
    while places:
        place = lowest_bit(places)
        places, end = without_lowest(places), table.layout.end[place]
        halves, cornered = unseen_suit(table, hand, end), own.places & ~(1 << place) == 0
        while halves:
            move, halves = make_move(place, end, lowest_bit(halves)), without_lowest(halves)
            grade, chance = _grade(table, move), guess.chance[move & 255]
            drawable += grade
            feed(inputs, _move_row(move, grade) + _NEXT_MOVE, chance)
            answer = _best_answer(table, hand, own, move) if table.rules.multiple else 0
            blocks = cornered & (hand.suit[showing(move)] == 0)
            _count_reply(scoring if grade else quiet, chance, grade, answer, blocks)
    _feed_replies(scoring, _SCORING_REPLY, 1 - scoring.none, inputs)
    _feed_replies(quiet, _QUIET_REPLY, scoring.none * (1 - quiet.none), inputs)
    feed(inputs, _BLOCKED, 1 - scoring.no_block * quiet.no_block)
    if table.rules.draws and drawable:
        feed(inputs, _DRAWN_REPLY, 4 * scoring.none * quiet.none * drawable / guesses.count)


@inline
def _describe_blocking(
    table: Table, seat: int, hand: Tiles, guesses: Guesses, ends: int, inputs: Inputs
) -> None:
    for other in range(table.rules.players):
        if other == seat:
            continue
        stuck, fits, numbers, guess = 1.0, 0.0, ends, guesses.seat[other]
        while numbers:
            end = lowest_bit(numbers)
            numbers = without_lowest(numbers)
            halves = unseen_suit(table, hand, end) & ~numbers  # a tile may fit two ends
            while halves:
                chance = guess.chance[end << 4 | lowest_bit(halves) & 15]
                stuck, fits, halves = stuck * (1 - chance), fits + chance, without_lowest(halves)
        later = turn_order(table, other, seat) - 1
        feed(inputs, _STUCK + later, stuck)
        if table.held[other] == 1:
            feed(inputs, _GOES_OUT + later, fits)


@routine
def describe_table(
    table: Table, clues: Clues, seat: int, hand: Tiles, laid: int, guesses: Guesses, inputs: Inputs
) -> None:
    layout, ends = table.layout, 0
    if laid == NO_TILE:
        feed(inputs, _PASSED, 1.0)
    else:
        feed(inputs, _row_of(laid) + _HOLDER, -1.0)
        feed(inputs, _PIPS, -weight(laid) / 32)
    feed(inputs, _HAND_SIZE + min(table.held[seat], _HELD - 1), 1.0)
    if table.ending != PLAYING:
        return
    for place in range(layout.places):
        end = layout.end[place]
        feed(inputs, _TIP + layout.tip[place], 1.0)
        if not ends >> end & 1:
            held, unseen = popcount(hand.suit[end]), popcount(unseen_suit(table, hand, end))
            feed(inputs, _SUIT + min(unseen, 6) * 4 + min(held, 3), 1.0)
        ends |= 1 << end
    if table.rules.multiple:
        feed(inputs, _COUNT + min(layout.count, _COUNTS - 1), 1.0)
    if layout.spinners < table.rules.spinners:
        feed(inputs, _NO_SPINNER, 1.0)
    own = _new_own_moves()
    _describe_own_moves(table, seat, hand, own, inputs)
    _describe_replies(table, hand, own, guesses, inputs)
    _describe_blocking(table, seat, hand, guesses, ends, inputs)


@inline
def finish_turn(table: Table, hand: Tiles) -> None:
    """A turn lays one tile."""
