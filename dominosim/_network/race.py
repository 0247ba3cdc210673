"""The game's score: the odds that it gives by itself, and the inputs that all families share.

A network's output is a margin, in spreads, that is added to the seat's lead. So it need not learn
what a point is worth, and only corrects these odds.
"""

import math

from dominosim._engine.records import NOBODY, Table
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._engine.tiles import partner, turn_order
from dominosim._jit.decorators import inline
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record
from dominosim._network.network import Inputs, Network, RowCounter, feed

_LOGISTIC = 1.7  # log odds for each standard deviation
_NEAR = 16  # steps of score, within which a side's distance from the target has a row of its own

_rows = RowCounter()
ALWAYS, _ODDS, _SLOPE, _BUNCHING = _rows(), _rows(), _rows(), _rows()
_OWN_NEED, _RIVAL_NEED = _rows(_NEAR), _rows(_NEAR)
_WENT_OUT, _LED = _rows(MAX_PLAYERS + 1), _rows(MAX_PLAYERS)
RACE_ROWS = _rows.count


class Odds(Record):
    """The log odds of winning are `base + slope * output`."""

    base: float
    slope: float
    rival: int  # the score of the best other side
    bunching: float  # how far that is ahead of the others' mean, in spreads


new_odds = on_stack(Odds)


@inline
def logistic(log_odds: float) -> float:
    """In plain arithmetic, which unlike the C library's exp gives the same bits everywhere."""
    part = min(abs(log_odds), 60.0) / 16
    against = 1 + part * (1 + part * (1 / 2 + part * (1 / 6)))
    for _ in range(4):
        against *= against
    return (against if log_odds > 0 else 1.0) / (1 + against)


@inline
def is_rival(table: Table, seat: int, other: int) -> bool:
    return other != seat and other != partner(table, seat)


@inline
def _feed_need(table: Table, row: int, score: int, inputs: Inputs) -> None:
    step = 5 if table.rules.multiple == 5 or table.rules.target >= 100 else 1
    need = max(table.rules.target - score - 1, 0)
    if need < _NEAR * step:
        feed(inputs, row + need // step, 1.0)


@inline
def set_odds(network: Network, table: Table, seat: int, this_round: float, odds: Odds) -> None:
    """`this_round` is how much of a round's luck is still to come in the present one."""
    rules, own = table.rules, table.score[seat]
    least, leads, rivals = 1 << 30, 0, 0
    for other in range(rules.players):
        if is_rival(table, seat, other):
            lead = (own - table.score[other]) * rules.sign
            least, leads, rivals = min(least, lead), leads + lead, rivals + 1
    odds.rival, odds.bunching = own - least * rules.sign, (leads / rivals - least) / network.spread
    to_target = max(rules.target - max(own, odds.rival), 0) / network.pace + 0.3
    rounds = max(min(rules.rounds - table.round - 1 + this_round, to_target), 0.3)
    odds.slope = _LOGISTIC / math.sqrt(rounds)
    odds.base = odds.slope * (least / network.spread + odds.bunching / 2)


@inline
def describe_race(
    network: Network, table: Table, seat: int, this_round: float, inputs: Inputs, odds: Odds
) -> None:
    set_odds(network, table, seat, this_round, odds)
    feed(inputs, ALWAYS, 1.0)
    feed(inputs, _ODDS, odds.base / (2 + abs(odds.base)))
    feed(inputs, _SLOPE, odds.slope / 2)
    if odds.bunching:
        feed(inputs, _BUNCHING, min(odds.slope * odds.bunching, 4.0) / 2)
    _feed_need(table, _OWN_NEED, table.score[seat], inputs)
    _feed_need(table, _RIVAL_NEED, odds.rival, inputs)


@inline
def describe_interval(table: Table, seat: int, inputs: Inputs) -> None:
    """Between rounds, all that is left is the score and what decides the next lead."""
    out = 0 if table.went_out == NOBODY else 1 + turn_order(table, table.went_out, seat)
    feed(inputs, _WENT_OUT + out, 1.0)
    feed(inputs, _LED + turn_order(table, table.first, seat), 1.0)
