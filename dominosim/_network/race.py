"""The game's score: the odds that it gives by itself, and the inputs that all families share.

A network's output is a margin, in spreads, that is added to the seat's lead. So it need not learn
what a point is worth, and only corrects these odds.
"""

import math

from dominosim._engine.records import NOBODY, Table
from dominosim._engine.rules import MAX_PLAYERS, NO_TARGET
from dominosim._engine.tiles import partner, side_count, turn_order
from dominosim._inference.suggested.model import RowCounter
from dominosim._jit.decorators import inline
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record
from dominosim._network.network import TRAITS, Inputs, Scales, feed, feed_between, squashed

_NEAR = 16  # steps of score, within which a side's distance from the target has a row of its own
_EXACT_STEPS, _KNOTS = 24, 9

_rows = RowCounter()
ALWAYS, _ODDS, _SLOPE, _BUNCHING = _rows(), _rows(), _rows(), _rows()
_OWN_NEED, _RIVAL_NEED = _rows(_NEAR), _rows(_NEAR)
_WENT_OUT, _LED = _rows(MAX_PLAYERS + 1), _rows(MAX_PLAYERS)
FORMAT_1_RACE_ROWS = _rows.count
TRAIT = _rows(TRAITS)
_LEAD, _ROUNDS_LEFT, _RANK = _rows(_KNOTS), _rows(3), _rows(MAX_PLAYERS)
_ROUNDS_TO_GO, _TO_HIT, _SCORELESS = _rows(2 * _KNOTS), _rows(2 * _EXACT_STEPS), _rows(2)
RACE_ROWS = _rows.count


class Odds(Record):
    """The log odds of winning are `base + slope * output`."""

    base: float
    slope: float
    rival: int  # the score of the best other side
    ahead: int  # how many sides are ahead
    bunching: float  # how far the best other side is ahead of the others' mean, in spreads


new_odds = on_stack(Odds)


@inline
def _exponential(power: float) -> float:
    """Of a power that is not negative. Unlike the C library's, it has the same bits everywhere."""
    part = min(power, 60.0) / 16
    result = 1 + part * (1 + part * (1 / 2 + part * (1 / 6)))
    for _ in range(4):
        result *= result
    return result


@inline
def logarithm(number: float) -> float:
    """Of a number from 1 to 8."""
    root = math.sqrt(number)
    step = (root - 1) / (root + 1)
    return 4 * step * (1 + step * step * (1 / 3 + step * step / 5))


@inline
def logistic(log_odds: float) -> float:
    against = _exponential(abs(log_odds))
    return (against if log_odds > 0 else 1.0) / (1 + against)


@inline
def is_rival(table: Table, seat: int, other: int) -> bool:
    return other != seat and other != partner(table, seat)


@inline
def _crowd(table: Table, seat: int, rival: int, per_point: float) -> float:
    """The log of the odds against all the rivals, over those against the best of them."""
    odds = 0.0
    for other in range(table.rules.players):
        if other != seat:
            odds += 1 / _exponential(abs(rival - table.score[other]) * per_point)
    return logarithm(odds)


@inline
def set_odds(scales: Scales, table: Table, seat: int, this_round: float, odds: Odds) -> None:
    """`this_round` is how much of a round's luck is still to come in the present one."""
    rules, own = table.rules, table.score[seat]
    least, leads, rivals, ahead = 1 << 30, 0, 0, 0
    for other in range(rules.players):
        if is_rival(table, seat, other):
            lead = (own - table.score[other]) * rules.sign
            least, leads, rivals, ahead = (
                min(least, lead),
                leads + lead,
                rivals + 1,
                ahead + (lead < 0),
            )
    odds.rival, odds.ahead = own - least * rules.sign, ahead
    odds.bunching = (leads / rivals - least) / scales.spread
    to_target = max(rules.target - max(own, odds.rival), 0) / scales.pace + 0.3
    rounds = max(min(rules.rounds - table.round - 1 + this_round, to_target), 0.3)
    odds.slope = scales.steepness / math.sqrt(rounds)
    odds.base = odds.slope * least / scales.spread
    if not scales.pooled:
        odds.base += odds.slope * odds.bunching / 2
    elif side_count(table) > 2:
        odds.base -= _crowd(table, seat, odds.rival, odds.slope / scales.spread)


@inline
def _feed_need(scales: Scales, table: Table, rival: bool, score: int, inputs: Inputs) -> None:
    rules = table.rules
    if rules.entry and not score:
        feed(inputs, _SCORELESS + rival, 1.0)
    if rules.target == NO_TARGET:
        return
    need, step = (
        max(rules.target - score - 1, 0),
        5 if rules.multiple == 5 or rules.target >= 100 else 1,
    )
    if need < _NEAR * step:
        feed(inputs, (_RIVAL_NEED if rival else _OWN_NEED) + need // step, 1.0)
    if need < 4 * scales.pace + scales.spread:
        nearness = 2 * squashed(need + 1, scales.pace) - 1
        feed_between(inputs, _ROUNDS_TO_GO + rival * _KNOTS, _KNOTS, nearness)
    if rules.exact and need < _EXACT_STEPS:
        feed(inputs, _TO_HIT + rival * _EXACT_STEPS + need, 1.0)


@inline
def describe_race(
    scales: Scales, table: Table, seat: int, this_round: float, inputs: Inputs, odds: Odds
) -> None:
    set_odds(scales, table, seat, this_round, odds)
    feed(inputs, _ODDS, squashed(odds.base, 2))
    feed_between(inputs, _LEAD, _KNOTS, squashed(odds.base, 2))
    feed(inputs, _SLOPE, odds.slope / 2)
    if side_count(table) > 2:
        feed(inputs, _BUNCHING, min(odds.slope * odds.bunching, 4.0) / 2)
        feed(inputs, _RANK + odds.ahead, 1.0)
    left = table.rules.rounds - table.round - 1
    if left < 3:
        feed(inputs, _ROUNDS_LEFT + left, 1.0)
    _feed_need(scales, table, False, table.score[seat], inputs)
    _feed_need(scales, table, True, odds.rival, inputs)


@inline
def describe_interval(table: Table, seat: int, inputs: Inputs) -> None:
    """Between rounds, all that is left is the score and what decides the next lead."""
    out = 0 if table.went_out == NOBODY else 1 + turn_order(table, table.went_out, seat)
    feed(inputs, _WENT_OUT + out, 1.0)
    feed(inputs, _LED + turn_order(table, table.first, seat), 1.0)
