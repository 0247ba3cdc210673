"""How line games are judged, as `contract.py` asks."""

from dominosim._engine.records import PLAYING, TARGET, Table, Tiles
from dominosim._inference.proved.voids import Belief
from dominosim._jit.decorators import inline

from ..weights import Weights
from .features import LineFeatures, describe_line, new_line_features, points_in_a_unit


@inline
def is_over_for(table: Table, seat: int) -> bool:
    return table.ending != PLAYING


@inline
def last_value(table: Table, seat: int, hand: Tiles, decisive: float) -> float:
    # The award is the same wherever a last tile goes.
    return decisive if table.ending == TARGET else 0.0


@inline
def unit(table: Table) -> float:
    return points_in_a_unit(table.rules)


@inline
def _bonuses(table: Table, seen: LineFeatures) -> float:
    """The points to expect from `pass_bonus` and `capicua`, on the seat's next play."""
    rules, all_pass = table.rules, 1.0
    for _ in range(rules.players - 1):
        all_pass *= seen.stuck  # the next player's chance stands for the others'
    both_ways = seen.tiles == 1 and seen.open_ends == 2
    return all_pass * (rules.pass_bonus * (seen.fits > 0) + rules.capicua * both_ways)


@inline
def weigh(weights: Weights, table: Table, belief: Belief, seat: int, hand: Tiles) -> float:
    seen = new_line_features()
    describe_line(table, belief, seat, hand, seen)
    # Without an award, going out first pays nothing, so nor do the terms that race for it.
    value: float = (
        weights.reply * seen.reply
        + weights.fatal_reply * seen.fatal_reply
        + weights.block * seen.stuck * seen.award
        + weights.lets_out * seen.goes_out * seen.award
        + weights.mobility * seen.fits * seen.award
        + weights.last_tile * seen.open_ends / (seen.tiles * (1 + seen.open_ends))
        + weights.private_end * seen.private_ends
        + weights.follow_up * seen.own_points * seen.stuck
        + weights.answers * seen.remainders
        + weights.repeat * seen.can_repeat * seen.reply_chance
        + weights.repeater * seen.repeaters
        + weights.variety * seen.numbers
        + weights.doubles * seen.doubles * seen.award
        + weights.count * seen.count * seen.plays_score
        + weights.pips * seen.pips * seen.award
    )
    if table.rules.pass_bonus or table.rules.capicua:
        value += _bonuses(table, seen) / unit(table)
    return value


@inline
def lead_in_hands(table: Table, seat: int, hand: Tiles) -> float:
    return 0.0


@inline
def rivals_burden(table: Table, seat: int) -> float:
    return 0.0


@inline
def has_long_lines(table: Table) -> bool:
    return False
