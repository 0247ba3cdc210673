"""A train position as a network's inputs, as `value/judge.py` asks.

One number is much like another here, so the rows say how a number stands, and not which it is.
Stored networks go by these rows. To change them, raise the format of network files.
"""

import numpy as np

from dominosim._engine.records import NO_TILE, NOBODY, Table, Tiles, new_tiles
from dominosim._engine.rules import MAX_PLAYERS, Rules
from dominosim._engine.tiles import next_seat, turn_order, up_to
from dominosim._engine.train.plan import ChainPlan, find_spares, finish_chain, new_plan, plan_chain
from dominosim._engine.train.play import penalty
from dominosim._inference.belief import none_of, numbers_at, unseen_count, unseen_suit
from dominosim._inference.clues import Clues
from dominosim._inference.guesses import Guesses
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import lowest_bit, popcount, without_lowest
from dominosim._network.network import Inputs, RowCounter, feed
from dominosim._network.race import RACE_ROWS

# A network is of use only under rules that agree with its own on these.
KEY_OPTIONS = ("set", "hand", "shared", "cover")

_HELD, _FEW, _OTHERS = 16, 4, MAX_PLAYERS - 1
_UNSEEN = np.array([0, 1, 2, 3, 3, 4, 4, 4, *[5] * 9], np.uint8)  # a grade for each count
_GRADES = 6
NO_END, CLOSED_END, PUBLIC_END, OWN_END = range(4)

_rows = RowCounter(RACE_ROWS)
_HAND_SIZE, _CHAIN, _SPARES = _rows(_HELD), _rows(2 * _HELD), _rows(2 * _HELD)
_PIPS, _SPARE_PIPS, _UNSEEN_WEIGHT, _TILES = _rows(), _rows(), _rows(), _rows()
_CHAIN_DOUBLE = _rows(2 * _FEW)  # by how soon it comes, and whether the chain covers it
_NUMBER = _rows(4 * _FEW * 3 * _GRADES)
_SPARE_TILE, _SPARE_DOUBLE = _rows(6 * 6), _rows(6 * _GRADES)
_OPPONENT, _STUCK = _rows(_OTHERS * 2 * _HELD), _rows(_OTHERS * _FEW)
_OWN_TRAIN, _UNOPENED = _rows(_OTHERS * _FEW * 2), _rows(_OTHERS)
_DOUBLE_DUE = _rows(2 * 3 * _GRADES)
_RUN = _rows(3 * 2 * _FEW)  # by whose train it is, its marker, and the spare tiles that fit it
_GROUP, _TRAILS = _rows(8 * _FEW * 3), _rows(8)
_LASTING_RUN, _LASTING_CHAIN, _NO_MOVE = _rows(_FEW), _rows(_FEW), _rows(_FEW)
_BONEYARD, _PASSED, _LAST_LAP = _rows(8), _rows(), _rows()


def row_count(rules: Rules) -> int:
    return _rows.count


@inline
def describe_hands(
    table: Table, clues: Clues, seat: int, hand: Tiles, guesses: Guesses, inputs: Inputs
) -> None:
    """Any move can change the best chain, and so what every tile is worth."""


@inline
def _unseen_grade(table: Table, hand: Tiles, number: int) -> int:
    return int(_UNSEEN[popcount(unseen_suit(table, hand, number))])


@inline
def _describe_chain(table: Table, seat: int, plan: ChainPlan, inputs: Inputs) -> None:
    marked, held, path = table.layout.marked >> seat & 1, table.held[seat], plan.path.number
    feed(inputs, _HAND_SIZE + min(held, _HELD - 1), 1.0)
    feed(inputs, _TILES, held / 8)
    feed(inputs, _CHAIN + 2 * min(plan.length, _HELD - 1) + marked, 1.0)
    feed(inputs, _SPARES + 2 * min(held - plan.length, _HELD - 1) + marked, 1.0)
    for step in range(plan.length):
        if path[step] == path[step + 1]:
            feed(inputs, _CHAIN_DOUBLE + 2 * min(step, _FEW - 1) + (step + 1 < plan.length), 1.0)


@inline
def _describe_numbers(
    table: Table, seat: int, hand: Tiles, spare: Tiles, chain_end: int, inputs: Inputs
) -> None:
    layout, others = table.layout, up_to(table.layout.places - 1) & ~(1 << seat)
    public = numbers_at(table, (layout.marked | table.rules.shared_train) & others)
    closed, linked, unseen_pips = numbers_at(table, others), 0, 0
    for number in range(table.rules.highest + 1):
        unseen, spares = unseen_suit(table, hand, number), popcount(spare.suit[number])
        unseen_pips += number * (popcount(unseen) + (unseen >> number & 1))
        linked |= (spares > 1) << number
        end = max(closed >> number & 1, PUBLIC_END * (public >> number & 1))
        end = OWN_END if number == layout.end[seat] else end
        in_chain = 2 if number == chain_end else int(hand.suit[number] != spare.suit[number])
        if end or hand.suit[number]:
            kind = (end * _FEW + min(spares, _FEW - 1)) * 3 + in_chain
            feed(inputs, _NUMBER + kind * _GRADES + _unseen_grade(table, hand, number), 1.0)
    feed(inputs, _UNSEEN_WEIGHT, unseen_pips / max(unseen_count(table, seat), 1) / 4 - 3)
    for high in range(table.rules.highest + 1):
        lows = spare.suit[high] & up_to(high)
        while lows:
            low, lows = lowest_bit(lows), without_lowest(lows)
            one = (linked >> high & 1) + 2 * ((closed >> high & 1) + (public >> high & 1))
            two = (linked >> low & 1) + 2 * ((closed >> low & 1) + (public >> low & 1))
            if low == high:
                feed(inputs, _SPARE_DOUBLE + one * _GRADES + _unseen_grade(table, hand, low), 1.0)
            else:
                feed(inputs, _SPARE_TILE + 6 * max(one, two) + min(one, two), 1.0)


@inline
def _run_from(spare: Tiles, number: int) -> int:
    """About how many spare tiles could be chained from a number: up to three."""
    halves, run = spare.suit[number] & ~(1 << number) & 0xFFFF, 0
    while halves:
        half, halves = lowest_bit(halves), without_lowest(halves)
        onward = spare.suit[half] & ~(1 << number)
        run = max(run, 1 + (onward >> half & 1) + (onward & ~(1 << half) != 0))
    return min(run + (spare.suit[number] >> number & 1), _FEW - 1)


@inline
def _untouched(table: Table, clues: Clues, seat: int, hand: Tiles, train: int) -> float:
    """About the chance that no opponent who may play on a train has a tile for it."""
    end, takers = table.layout.end[train], 0.0
    public = (table.layout.marked | table.rules.shared_train) >> train & 1
    for other in range(table.rules.players):
        takers += (
            (other != seat) * (public | (other == train)) * clues.belief.seat[other].candidates[end]
        )
    return none_of(
        takers * popcount(unseen_suit(table, hand, end)) / max(unseen_count(table, seat), 1)
    )


@inline
def _describe_trains(
    table: Table, clues: Clues, seat: int, hand: Tiles, spare: Tiles, chain: int, inputs: Inputs
) -> None:
    layout, no_move = table.layout, 1.0
    for train in range(layout.places):
        marked = (layout.marked | table.rules.shared_train) >> train & 1
        run = min(chain, _FEW - 1) if train == seat else _run_from(spare, layout.end[train])
        if train != seat:
            kind = 2 if train == table.rules.players else int(train == next_seat(table, seat))
            feed(inputs, _RUN + (2 * kind + marked) * _FEW + run, 1.0)
        if train == seat or marked:
            lasts = _untouched(table, clues, seat, hand, train)
            feed(inputs, (_LASTING_CHAIN if train == seat else _LASTING_RUN) + run, lasts)
            no_move *= 1 - lasts * (hand.suit[layout.end[train]] != 0)
    feed(inputs, _NO_MOVE + min(table.held[seat] >> 1, _FEW - 1), no_move)


@inline
def _describe_groups(table: Table, spare: Tiles, inputs: Inputs) -> None:
    """The spare tiles fall into groups that share no number. Each needs a way onto the table."""
    layout, left, trails = table.layout, 0, 0
    public = numbers_at(table, layout.marked | table.rules.shared_train)
    ends = numbers_at(table, up_to(layout.places - 1))
    for number in range(table.rules.highest + 1):
        left |= (spare.suit[number] != 0) << number
    while left:
        group = frontier = 1 << lowest_bit(left)
        halves = odd = 0
        while frontier:
            number = lowest_bit(frontier)
            suit = spare.suit[number] & 0xFFFF
            degree = popcount(suit) + (suit >> number & 1)
            halves, odd = halves + degree, odd + (degree & 1)
            frontier, group = without_lowest(frontier) | suit & ~group, group | suit
        left &= ~group
        trails += max(odd >> 1, 1)  # it takes so many chains to lay them all
        kind = min((halves >> 1) - 1, 7) * _FEW + min(odd >> 1, _FEW - 1)
        feed(inputs, _GROUP + 3 * kind + (group & ends != 0) + (group & public != 0), 1.0)
    feed(inputs, _TRAILS + min(trails, 7), 1.0)


@inline
def _describe_opponents(table: Table, clues: Clues, seat: int, hand: Tiles, inputs: Inputs) -> None:
    layout, unseen, other = table.layout, unseen_count(table, seat), seat
    due, public = layout.doubles & table.playable, layout.marked | table.rules.shared_train
    for later in range(table.rules.players - 1):
        other = next_seat(table, other)
        held, candidates = table.held[other], clues.belief.seat[other].candidates
        if layout.unopened >> other & 1:
            feed(inputs, _UNOPENED + later, 1.0)
            continue
        marked, few = layout.marked >> other & 1, later * _FEW + min(max(held, 1), _FEW) - 1
        feed(inputs, _OPPONENT + (later * _HELD + min(held, _HELD - 1)) * 2 + marked, 1.0)
        numbers, fits = numbers_at(table, due or public | 1 << other), 0.0
        while numbers:
            number, numbers = lowest_bit(numbers), without_lowest(numbers)
            fits += popcount(unseen_suit(table, hand, number)) * candidates[number]
        per_candidate, end = 1 / max(unseen - 0.5 * held, 0.5), layout.end[other]
        own_fits = popcount(unseen_suit(table, hand, end)) * candidates[end]
        feed(inputs, _STUCK + few, none_of(fits * per_candidate))
        feed(inputs, _OWN_TRAIN + 2 * few + marked, 1 - none_of(own_fits * per_candidate))


@routine
def describe_table(
    table: Table, clues: Clues, seat: int, hand: Tiles, laid: int, guesses: Guesses, inputs: Inputs
) -> None:
    layout, plan, spare = table.layout, new_plan(), new_tiles()
    plan_chain(hand, layout.end[seat], plan)
    find_spares(hand, plan, spare)
    pips = penalty(table, hand)
    feed(inputs, _PIPS, pips / 48)
    feed(inputs, _SPARE_PIPS, (pips - plan.pips) / 48)
    feed(inputs, _BONEYARD + min((table.boneyard + 3) >> 2, 7), 1.0)
    _describe_chain(table, seat, plan, inputs)
    _describe_numbers(table, seat, hand, spare, plan.path.number[plan.length], inputs)
    _describe_trains(table, clues, seat, hand, spare, plan.length, inputs)
    _describe_groups(table, spare, inputs)
    _describe_opponents(table, clues, seat, hand, inputs)
    due = layout.doubles & table.playable
    if due:
        number, again = layout.end[lowest_bit(due)], turn_order(table, table.turn, seat) == 0
        kind = again * 3 + min(popcount(hand.suit[number]), 2)
        feed(inputs, _DOUBLE_DUE + kind * _GRADES + _unseen_grade(table, hand, number), 1.0)
    if laid == NO_TILE:
        feed(inputs, _PASSED, 1.0)
    if table.went_out != NOBODY and (table.layout.unopened or not table.held[seat]):
        feed(inputs, _LAST_LAP, 1.0)


@inline
def finish_turn(table: Table, hand: Tiles) -> None:
    finish_chain(table, hand)
