"""A train position as a network's inputs, as `contract.py` asks.

One number is much like another here, so the rows say how a number stands, and not which it is.
Stored networks go by these rows. To change them, raise the format of network files.
"""

from typing import Annotated

import numpy as np

from dominosim._engine.records import NO_TILE, NOBODY, Table, Tiles, new_tiles
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES, WHOLE_SUIT, Rules
from dominosim._engine.tiles import next_seat, turn_order, up_to
from dominosim._engine.train.plan import ChainPlan, find_spares, finish_chain, new_plan, plan_chain
from dominosim._engine.train.play import penalty
from dominosim._inference.suggested.clues import Clues
from dominosim._inference.suggested.model import RowCounter
from dominosim._inference.unseen import none_of, numbers_at, unseen_count, unseen_suit
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import clear, lowest_bit, on_stack, popcount, without_lowest
from dominosim._jit.records import Record
from dominosim._network.network import Inputs, Survey, feed, feed_between, squashed
from dominosim._network.race import RACE_ROWS

# A network that was trained for one set of rules plays only under those that share these.
MUST_AGREE = ("set", "hand", "shared", "cover")
FORMAT_1_PIPS = 48
READS = False  # few plays are a real choice, and reading them all would double a move's cost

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
FORMAT_1_ROWS = _rows.count - RACE_ROWS
_KNOTS, _STAGES = 7, 3
_COST, _SPARE_COST, _COST_LEAD = _rows(_STAGES), _rows(_STAGES), _rows(_STAGES * _KNOTS)
_TEMPO, _SPARE_TEMPO, _FEWEST, _MARKED = _rows(13), _rows(13), _rows(8), _rows(_FEW * _FEW)
_RIVAL, _THREAT = _rows(6 * 2 * _FEW), _rows(2)
_SPARE_WEIGHT, _DEAD, _PLAYABLE = _rows(6), _rows(_FEW), _rows(_FEW * 2 * 2)
_DRAW_FITS, _ALL_STUCK = _rows(2), _rows(2)


def row_count(rules: Rules, by_tile: bool) -> int:
    return _rows.count


def general_network(rules: Rules) -> str:
    """The name of the shipped network whose training covers these rules."""
    return "train-round" if rules.options["rounds"] == 1 else "train-game"


def pips_score(rules: Rules) -> bool:
    return True


def traits(rules: Rules, spread: float) -> list[float]:
    options = rules.options
    return [
        *(rules.players > players for players in range(2, MAX_PLAYERS)),
        *(options["opening"] == opening for opening in ("longest", "single")),
        *(options["cover"] == cover for cover in ("self", "free")),
        options["engine"] == "countdown",
        options["finish"] == "lap",
        options["doubles"] == "twice",
        rules.fields["shared"],
        min(rules.fields["blank"] / spread, 2),
    ]


@inline
def describe_hands(table: Table, clues: Clues, survey: Survey, inputs: Inputs) -> None:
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


class _Weights(Record):
    of: Annotated[list[int], 6]


_new_weights = on_stack(_Weights)


@inline
def _describe_spares(
    table: Table, hand: Tiles, spare: Tiles, linked: int, closed: int, public: int, inputs: Inputs
) -> None:
    """The masks are of the numbers on two spare tiles, at others' trains, and at public ones."""
    weights, dead = _new_weights(), 0
    clear(weights)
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
            weights.of[max(one, two)] += high + low
            dead += not (one | two | unseen_suit(table, hand, high) | unseen_suit(table, hand, low))
    for kind in range(6):
        feed(inputs, _SPARE_WEIGHT + kind, weights.of[kind] / (3 * table.rules.highest))
    if dead:
        feed(inputs, _DEAD + min(dead, _FEW) - 1, 1.0)


@inline
def _describe_numbers(
    table: Table, seat: int, hand: Tiles, spare: Tiles, chain_end: int, inputs: Inputs
) -> float:
    """Return the mean weight of the unseen tiles."""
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
    unseen_weight = unseen_pips / max(unseen_count(table, seat), 1)
    feed(inputs, _UNSEEN_WEIGHT, unseen_weight / 4 - 3)
    _describe_spares(table, hand, spare, linked, closed, public, inputs)
    return unseen_weight


@inline
def _run_from(spare: Tiles, number: int) -> int:
    """About how many spare tiles could be chained from a number: up to three."""
    halves, run = spare.suit[number] & ~(1 << number) & WHOLE_SUIT, 0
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
            suit = spare.suit[number] & WHOLE_SUIT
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
    all_stuck, threat, near_threat = 1.0, 0.0, 0.0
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
        stuck, left = none_of(fits * per_candidate), popcount(unseen_suit(table, hand, end))
        all_stuck *= stuck
        threat, near_threat = (
            threat + (1 - stuck) * (held == 1),
            near_threat + (1 - stuck) * (held == 2),
        )
        feed(inputs, _STUCK + few, stuck)
        feed(inputs, _RIVAL + (min(held, 5) * 2 + marked) * _FEW + min(left, _FEW - 1), 1.0)
        feed(inputs, _OWN_TRAIN + 2 * few + marked, 1 - none_of(own_fits * per_candidate))
    feed(inputs, _THREAT, threat)
    feed(inputs, _THREAT + 1, near_threat)
    feed(inputs, _ALL_STUCK + (table.boneyard == 0), all_stuck)


@inline
def _describe_outlets(
    table: Table, seat: int, hand: Tiles, plan: ChainPlan, inputs: Inputs
) -> None:
    """The ways for the hand onto the table: others' trains, and a lucky draw."""
    layout, marked = table.layout, table.layout.marked & ~(1 << seat)
    numbers, fits = numbers_at(table, marked | table.rules.shared_train), 0
    while numbers:
        fits, numbers = fits + popcount(hand.suit[lowest_bit(numbers)]), without_lowest(numbers)
    kind = (min(fits, _FEW - 1) * 2 + (plan.length > 0)) * 2 + (layout.marked >> seat & 1)
    spares = min(table.held[seat] - plan.length >> 1, _FEW - 1)
    feed(inputs, _PLAYABLE + kind, 1.0)
    feed(inputs, _MARKED + min(popcount(marked), _FEW - 1) * _FEW + spares, 1.0)
    if table.boneyard:
        wanted = popcount(unseen_suit(table, hand, plan.path.number[plan.length]))
        feed(inputs, _DRAW_FITS + (plan.length > 0), 4 * wanted / unseen_count(table, seat))


@inline
def _describe_standing(
    table: Table, survey: Survey, plan: ChainPlan, cost: int, unseen_weight: float, inputs: Inputs
) -> None:
    """The hand beside the shortest of the others, and what it would cost if the round ended."""
    seat, fewest = survey.seat, MAX_TILES
    for other in range(table.rules.players):
        if other != seat:
            fewest = min(fewest, table.held[other])
    stage = 2 if table.boneyard == 0 else int(table.boneyard <= 8 or fewest <= 2)
    behind = table.held[seat] - fewest
    lead = squashed(fewest * unseen_weight - cost, 2 * table.rules.highest)
    feed(inputs, _COST + stage, cost * survey.scales.pip_worth)
    feed(inputs, _SPARE_COST + stage, (cost - plan.pips) * survey.scales.pip_worth)
    feed_between(inputs, _COST_LEAD + stage * _KNOTS, _KNOTS, lead)
    feed(inputs, _FEWEST + min(fewest, 7), 1.0)
    feed(inputs, _TEMPO + min(max(behind, -6), 6) + 6, 1.0)
    feed(inputs, _SPARE_TEMPO + min(max(behind - plan.length, -6), 6) + 6, 1.0)


@routine
def describe_table(
    table: Table, clues: Clues, survey: Survey, hand: Tiles, laid: int, inputs: Inputs
) -> None:
    layout, seat, plan, spare = table.layout, survey.seat, new_plan(), new_tiles()
    plan_chain(hand, layout.end[seat], plan)
    find_spares(hand, plan, spare)
    cost, chain_end = penalty(table, hand), plan.path.number[plan.length]
    feed(inputs, _PIPS, cost / survey.scales.pips)
    feed(inputs, _SPARE_PIPS, (cost - plan.pips) / survey.scales.pips)
    feed(inputs, _BONEYARD + min((table.boneyard + 3) >> 2, 7), 1.0)
    _describe_chain(table, seat, plan, inputs)
    unseen_weight = _describe_numbers(table, seat, hand, spare, chain_end, inputs)
    _describe_trains(table, clues, seat, hand, spare, plan.length, inputs)
    _describe_groups(table, spare, inputs)
    _describe_opponents(table, clues, seat, hand, inputs)
    _describe_outlets(table, seat, hand, plan, inputs)
    _describe_standing(table, survey, plan, cost, unseen_weight, inputs)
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
