"""The moves that could come next, as inputs: the seat's own, and the next player's replies."""

from typing import Annotated

import numpy as np

from dominosim._engine.contract import points_of
from dominosim._engine.line.play import MAX_COUNT, count_after, score_of
from dominosim._engine.line.rules import BOTH, points_for_count
from dominosim._engine.line.scoring import REMAINDER
from dominosim._engine.records import Table, Tiles
from dominosim._engine.rules import MAX_PLACES, WHOLE_SUIT
from dominosim._engine.tiles import make_move, next_seat, place_of, showing
from dominosim._inference.suggested.guesses import Guess
from dominosim._inference.suggested.line import GRADES, grade_of, grade_of_points
from dominosim._inference.unseen import unseen_suit
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE
from dominosim._jit.intrinsics import clear, copy, highest_bit, lowest_bit, on_stack, without_lowest
from dominosim._jit.records import Record
from dominosim._network.line.rows import (
    ANSWER_POINTS,
    BEST_REPLY,
    CORNERED,
    DRAWN_REPLY,
    NEXT_MOVE,
    OWN_BEST,
    OWN_MOVE,
    OWN_POINTS,
    QUIET_REPLY,
    REPLY_POINTS,
    SCORING_REPLY,
    SECOND_STUCK,
    move_row,
)
from dominosim._network.network import Inputs, Survey, feed

_NO_CHANGE = 32  # the bit for a move that leaves the count as it is
# By multiple and the count's remainder, the changes that make it score.
_SCORING_CHANGES = np.array(
    [
        [
            sum(1 << bit for bit in range(63) if points_for_count(m, n + bit - _NO_CHANGE + 60 * m))
            for n in range(15)
        ]
        for m in range(BOTH + 1)
    ]
)


class OwnMoves(Record):
    count: int
    places: int  # a bit for each that the hand fits
    # For each place, a bit for each change to the count by a move there; and by a move elsewhere.
    changes: Annotated[list[int], MAX_PLACES]
    elsewhere: Annotated[list[int], MAX_PLACES]


class _Replies(Record):
    """Those that score, or those that do not. Each counts by the chance that its tile is held."""

    none: float  # the chance of holding none
    no_block: float  # and of holding none that leaves the seat stuck
    tiles: float
    grades: float
    points: float
    answers: float
    answer_points: float
    unanswered: float
    blocking: float
    shutting: float  # of those that leave the player after the next one stuck


class _ByGrade(Record):
    none: Annotated[list[float], GRADES]


new_own_moves, _new_replies, _new_by_grade = (
    on_stack(OwnMoves),
    on_stack(_Replies),
    on_stack(_ByGrade),
)


@inline
def describe_own_moves(
    table: Table, survey: Survey, hand: Tiles, own: OwnMoves, inputs: Inputs
) -> None:
    """What the seat could do if everyone else passed."""
    layout, mover, best, most = table.layout, table.turn, -1, 0
    table.turn, own.count, own.places, earlier, later = survey.seat, 0, 0, 0, 0
    for place in range(layout.places):
        end = layout.end[place]
        halves = hand.suit[end] & WHOLE_SUIT
        own.places |= (halves != 0) << place
        own.changes[place], own.elsewhere[place] = 0, earlier
        while halves:
            move, halves = make_move(place, end, lowest_bit(halves)), without_lowest(halves)
            own.changes[place] |= 1 << _NO_CHANGE + count_after(layout, move) - layout.count
            own.count += 1
            if table.playable >> place & 1:
                grade = grade_of(table, move)
                best, most = max(best, grade), max(most, points_of(table, move))
                if survey.scales.by_tile:
                    feed(inputs, move_row(move, grade) + OWN_MOVE, 1.0)
        earlier |= own.changes[place]
    for place in range(layout.places - 1, -1, -1):
        own.elsewhere[place] |= later
        later |= own.changes[place]
    table.turn = mover
    if best >= 0:
        feed(inputs, OWN_BEST + best, 1.0)
        feed(inputs, OWN_POINTS, most / survey.scales.spread)


@inline
def _most_points(table: Table, count: int, changes: int) -> int:
    multiple = table.rules.multiple & 7
    changes &= _SCORING_CHANGES[multiple, REMAINDER[multiple, count & MAX_COUNT]]
    best: int = score_of(table, count + highest_bit(changes) - _NO_CHANGE) * (changes != 0)
    while multiple == BOTH and changes:  # there a higher count may score less
        best = max(best, score_of(table, count + lowest_bit(changes) - _NO_CHANGE))
        changes = without_lowest(changes)
    return best


@inline
def _best_answer(table: Table, hand: Tiles, own: OwnMoves, reply: int) -> int:
    """The most that the seat could score after a reply."""
    place, end = place_of(reply), showing(reply)
    halves = hand.suit[end] & WHOLE_SUIT
    worths = halves & ~(1 << end) | (halves >> end & 1) << 2 * end
    return max(
        _most_points(table, count_after(table.layout, reply), own.elsewhere[place]),
        _most_points(table, table.layout.count - table.layout.worth[place], worths << _NO_CHANGE),
    )


@inline
def _count_points(table: Table, kind: _Replies, chance: float, reply: int, answer: int) -> None:
    kind.points += chance * points_of(table, reply)
    kind.answers += chance * grade_of_points(table, answer)
    kind.answer_points += chance * answer
    kind.unanswered -= chance * (answer != 0)


@inline
def _count_reply(kind: _Replies, chance: float, grade: int, blocks: bool, shuts: float) -> None:
    kind.none *= 1 - chance
    kind.tiles += chance
    kind.grades += chance * grade
    kind.unanswered += chance
    kind.blocking += chance * blocks
    kind.no_block *= 1 - chance * blocks
    kind.shutting += chance * shuts


@inline
def _feed_replies(kind: _Replies, row: int, chance: float, inputs: Inputs) -> float:
    """`chance` is that of the next player's making one of this kind. Return it for each tile."""
    if chance <= 0:
        return 0.0
    each = chance / kind.tiles
    feed(inputs, row, chance)
    feed(inputs, row + 1, each * kind.grades)
    feed(inputs, row + 2, each * kind.answers)
    feed(inputs, row + 3, each * kind.unanswered)
    feed(inputs, row + 4, each * kind.blocking)
    return each


@inline
def _lacks_the_rest(table: Table, guess: Guess, place: int) -> float:
    """The chance that a seat fits none of the places but one."""
    lacks, seen = 1.0, 0
    for other in range(table.layout.places):
        end = table.layout.end[other]
        if other != place and not seen >> end & 1:
            lacks, seen = lacks * guess.lacks[end], seen | 1 << end
    return lacks


@inline
def _feed_best_reply(by_grade: _ByGrade, inputs: Inputs) -> None:
    none_better = 1.0
    for grade in range(GRADES - 1, 0, -1):
        feed(inputs, BEST_REPLY + grade, none_better * (1 - by_grade.none[grade]))
        none_better *= by_grade.none[grade]


@routine
def describe_replies(
    table: Table, survey: Survey, hand: Tiles, own: OwnMoves, inputs: Inputs
) -> None:
    """The next player's moves, and what the seat could do after each."""
    guesses, rules, places, drawable = survey.guesses, table.rules, table.playable, 0
    guess, second = guesses.seat[table.turn], guesses.seat[next_seat(table, table.turn)]
    scoring, quiet, by_grade = _new_replies(), _new_replies(), _new_by_grade()
    clear(scoring)
    scoring.none = scoring.no_block = 1.0
    copy(quiet, scoring)
    for grade in range(GRADES):
        by_grade.none[grade] = 1.0
    while places:
        place = lowest_bit(places)
        places, end = without_lowest(places), table.layout.end[place]
        halves, cornered = unseen_suit(table, hand, end), own.places & ~(1 << place) == 0
        elsewhere = _lacks_the_rest(table, second, place) if rules.players > 2 else 0.0
        while halves:
            move, halves = make_move(place, end, lowest_bit(halves)), without_lowest(halves)
            grade, chance = grade_of(table, move), guess.chance[move & BYTE]
            kind, drawable = scoring if grade else quiet, drawable + grade
            if survey.scales.by_tile:
                feed(inputs, move_row(move, grade) + NEXT_MOVE, chance)
            shuts = elsewhere * second.lacks[showing(move)] if elsewhere else 0.0
            _count_reply(kind, chance, grade, cornered & (hand.suit[showing(move)] == 0), shuts)
            if rules.multiple:
                by_grade.none[grade] *= 1 - chance
                _count_points(table, kind, chance, move, _best_answer(table, hand, own, move))
    scores = _feed_replies(scoring, SCORING_REPLY, 1 - scoring.none, inputs)
    rests = _feed_replies(quiet, QUIET_REPLY, scoring.none * (1 - quiet.none), inputs)
    feed(inputs, CORNERED, 1 - scoring.no_block * quiet.no_block)
    feed(inputs, SECOND_STUCK + rules.teams, scores * scoring.shutting + rests * quiet.shutting)
    if rules.draws and drawable:
        feed(inputs, DRAWN_REPLY, 4 * scoring.none * quiet.none * drawable / guesses.count)
    if rules.multiple:
        per_point = 2 / survey.scales.spread
        _feed_best_reply(by_grade, inputs)
        feed(inputs, REPLY_POINTS, scores * scoring.points * per_point)
        feed(inputs, ANSWER_POINTS, scores * scoring.answer_points * per_point)
        feed(inputs, ANSWER_POINTS + 1, rests * quiet.answer_points * per_point)
