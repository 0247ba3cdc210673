"""What a position is worth to a seat: roughly its chance of winning the game.

Early in a game this is close to a straight line in the score. Near the end it bends, so that a
search protects a lead, and takes risks when behind.
"""

import math

from dominosim._facade import (
    Belief,
    Record,
    Table,
    Tiles,
    game_over,
    inline,
    on_stack,
    partner,
    routine,
    win_share,
)

from .contract import spread
from .layers import new_forecast
from .network import forecast

# What a round's spread of margin adds to the worth. It orders moves when the game is as good
# as decided, and steadies playouts, which win or lose by luck far more than by the move.
_MARGIN_WORTH = 0.02


class Utility(Record):
    """Whose worth a search is after."""

    seat: int
    network: int  # its address
    lead: float  # over the average opponent when the search began
    margin_worth: float  # for each point


new_utility = on_stack(Utility)


@inline
def _lead_over(table: Table, seat: int, other: int) -> int:
    return (table.score[seat] - table.score[other]) * table.rules.sign


@inline
def _is_rival(table: Table, seat: int, other: int) -> bool:
    """True for one seat of each other side."""
    return other == seat ^ 1 if table.rules.teams else other != seat


@inline
def mean_lead(table: Table, seat: int) -> float:
    total = 0
    for other in range(table.rules.players):
        total += _lead_over(table, seat, other) * _is_rival(table, seat, other)
    return total / (1 if table.rules.teams else table.rules.players - 1)


@inline
def on_own_side(utility: Utility, table: Table, seat: int) -> bool:
    return seat == utility.seat or seat == partner(table, utility.seat)


@inline
def rounds_to_come(table: Table, this_round: float) -> float:
    """About how many rounds are left, with `this_round` of the present one."""
    best = 0
    for seat in range(table.rules.players):
        best = max(best, table.score[seat])
    to_target = (table.rules.target - best) / spread(table)
    return min(table.rules.rounds - table.round - 1 + this_round, to_target + 0.1)


@inline
def set_utility(utility: Utility, table: Table, network: int) -> None:
    utility.seat, utility.network, utility.lead = table.turn, network, mean_lead(table, table.turn)
    utility.margin_worth = _MARGIN_WORTH / spread(table)
    if table.rules.rounds > 1:  # margin for its own sake fades as the end nears
        utility.margin_worth *= min(rounds_to_come(table, 0.5) / 3, 1.0)


@inline
def chance_with(table: Table, seat: int, margin: float, rounds: float) -> float:
    """The chance of ending ahead of every rival, given `margin` more and `rounds` of luck."""
    variance, chance = spread(table) ** 2 * rounds, 1.0
    for other in range(table.rules.players):
        if _is_rival(table, seat, other):
            lead = _lead_over(table, seat, other) + margin
            # Near the normal curve, but with tails that never go flat.
            chance *= 0.5 + 0.5 * lead / math.sqrt(1.3 * variance + lead * lead)
    return chance


@inline
def with_margin(utility: Utility, table: Table, chance: float, margin: float) -> float:
    gained = mean_lead(table, utility.seat) + margin - utility.lead
    return chance + utility.margin_worth * gained


@routine
def final_worth(utility: Utility, table: Table) -> float:
    """For a round that has ended and been settled."""
    if game_over(table):
        return with_margin(utility, table, win_share(table, utility.seat), 0.0)
    chance = chance_with(table, utility.seat, 0.0, rounds_to_come(table, 0.0))
    return with_margin(utility, table, chance, 0.0)


@routine
def judged_worth(utility: Utility, table: Table, belief: Belief, hand: Tiles) -> float:
    """For the position after the seat's own play or pass, in a round that goes on."""
    expected = new_forecast()
    forecast(utility.network, table, belief, utility.seat, hand, expected)
    if table.rules.rounds == 1 and table.rules.multiple == 0:
        chance = min(max(expected.win, 0.0), 1.0)
    else:
        chance = chance_with(table, utility.seat, expected.margin, rounds_to_come(table, 0.5))
    return with_margin(utility, table, chance, expected.margin)


@inline
def point_worth(utility: Utility, table: Table) -> float:
    """About what one more point of margin adds to the worth."""
    rounds = rounds_to_come(table, 0.5)
    gain = chance_with(table, utility.seat, 0.5, rounds) - chance_with(
        table, utility.seat, -0.5, rounds
    )
    return gain + utility.margin_worth


@inline
def worth_ceiling(utility: Utility, table: Table) -> float:
    """A worth that hardly any way for this round to go would pass."""
    margin, rounds = 2.5 * spread(table), rounds_to_come(table, 0.0)
    chance = 1.0 if rounds < 3 else chance_with(table, utility.seat, margin, rounds - 2)
    return with_margin(utility, table, chance, margin)
