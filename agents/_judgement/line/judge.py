"""How line games are judged, as `contract.py` asks."""

from dominosim._facade import TARGET, Belief, Table, Tiles, inline

from ..layers import Wide, hidden_layer
from ..weights import Weights
from .features import describe_line, new_line_features


@inline
def finish_turn(table: Table, hand: Tiles) -> None:
    """A turn lays one tile."""


@inline
def is_decisive(table: Table) -> bool:
    return table.ending == TARGET  # the award is the same wherever a last tile goes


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
    return value


@inline
def first_layer(
    network: int, table: Table, belief: Belief, seat: int, hand: Tiles, out: Wide
) -> int:
    seen = new_line_features()
    describe_line(table, belief, seat, hand, seen)
    return hidden_layer(network, seen, out)


@inline
def spread(table: Table) -> float:
    return table.rules.highest * 4.5  # a side also scores about that much in a round


@inline
def playout_cost(table: Table) -> int:
    return 1


@inline
def may_repeat_worlds(table: Table) -> bool:
    return True
