"""Who won a round of a line game, and what that pays."""

from dominosim._engine.line.rules import (
    AWARD_ALL,
    AWARD_DIFFERENCE,
    AWARD_NET,
    AWARD_POINT,
    AWARD_TOTAL,
    BLOCKER_OR_NEXT,
    LIGHTEST_HAND,
    TIE_BLOCKER,
    TIE_NOBODY,
)
from dominosim._engine.records import BLOCKED, NOBODY, Leftovers, RuleSet, Table
from dominosim._engine.tiles import next_seat, partner, side_count, side_of
from dominosim._jit.decorators import inline
from dominosim._jit.intrinsics import lowest_bit, on_stack, without_lowest
from dominosim._jit.records import Record

NO_CONTEST = 1 << 30  # as the pips of a side that cannot win the block


class Award(Record):
    """Each step from the hands to the points. Only `winner` is set if that is NOBODY."""

    winner: int  # a seat of the side
    own_pips: int
    other_pips: int
    amount: int  # what the rule `award` makes of those
    rounded: int
    capicua: int
    points: int  # the last two together, unless they would pass an exact target


new_award = on_stack(Award)


@inline
def blocker(table: Table) -> int:
    """The seat that laid the last tile."""
    return table.layout.last_player - 1


@inline
def _side_pips(table: Table, left: Leftovers, seat: int) -> int:
    return left.pips[seat] + (left.pips[partner(table, seat)] if table.rules.teams else 0)


@inline
def block_pips(table: Table, left: Leftovers, side: int) -> int:
    """The pips with which a side contests a block."""
    if table.rules.block_winner == LIGHTEST_HAND:
        return min(left.pips[side], left.pips[partner(table, side)])
    if table.rules.block_winner == BLOCKER_OR_NEXT:
        seat = blocker(table)
        if side_of(table, seat) != side:
            seat = next_seat(table, seat)
        return left.pips[seat] if side_of(table, seat) == side else NO_CONTEST
    return _side_pips(table, left, side)


@inline
def _block_winner(table: Table, left: Leftovers) -> int:
    fewest, lightest_sides = NO_CONTEST, 0
    for side in range(side_count(table)):
        pips = block_pips(table, left, side)
        if pips < fewest:
            fewest, lightest_sides = pips, 0
        lightest_sides |= (pips == fewest) << side
    if not without_lowest(lightest_sides):
        return lowest_bit(lightest_sides)
    if table.rules.tie_winner == TIE_NOBODY:
        return NOBODY
    side = side_of(table, blocker(table) if table.rules.tie_winner == TIE_BLOCKER else table.first)
    return side if lightest_sides >> side & 1 else NOBODY


@inline
def _amount(table: Table, own_pips: int, other_pips: int) -> int:
    award = table.rules.award
    if award == AWARD_DIFFERENCE:
        return max(0, other_pips - (side_count(table) - 1) * own_pips)
    if award == AWARD_TOTAL:
        return other_pips
    if award == AWARD_NET:
        return max(0, other_pips - own_pips)
    if award == AWARD_ALL:
        return other_pips + own_pips
    return int(award == AWARD_POINT)


@inline
def _rounded(rules: RuleSet, amount: int) -> int:
    if rules.award == AWARD_POINT:
        return amount
    if rules.multiple == 5:
        return (amount + 2) // 5 * 5
    return (amount + 1) // 3 * 3 if rules.multiple == 3 else amount


@inline
def find_award(table: Table, left: Leftovers, award: Award) -> None:
    """Work it out for a round that has ended and has not been paid."""
    rules = table.rules
    winner = _block_winner(table, left) if table.ending == BLOCKED else table.went_out
    award.winner = winner
    if winner == NOBODY:
        return
    all_pips = 0
    for seat in range(rules.players):
        all_pips += left.pips[seat]
    award.own_pips = _side_pips(table, left, winner)
    award.other_pips = all_pips - award.own_pips
    award.amount = _amount(table, award.own_pips, award.other_pips)
    award.rounded = _rounded(rules, award.amount)
    award.capicua = rules.capicua * table.layout.capicua
    points = award.rounded + award.capicua
    award.points = 0 if rules.exact and table.score[winner] + points > rules.target else points
