"""How train games are judged, as `contract.py` asks."""

from dominosim._engine.records import NOBODY, PLAYING, Table, Tiles, new_tiles
from dominosim._engine.train.play import penalty
from dominosim._inference.proved.voids import Belief
from dominosim._inference.unseen import unseen_count, unseen_suit
from dominosim._jit.decorators import inline
from dominosim._jit.intrinsics import clear

from ..weights import Weights
from .features import describe_train, new_train_features

_PER_TILE = 10.0


@inline
def is_over_for(table: Table, seat: int) -> bool:
    lapping = table.went_out != NOBODY and not table.layout.unopened >> seat & 1
    return table.ending != PLAYING or lapping


@inline
def last_value(table: Table, seat: int, hand: Tiles, decisive: float) -> float:
    if table.held[seat] == 0:
        return decisive
    return -penalty(table, hand)


@inline
def unit(table: Table) -> float:
    return 1.0


@inline
def weigh(weights: Weights, table: Table, belief: Belief, seat: int, hand: Tiles) -> float:
    seen = new_train_features()
    describe_train(table, belief, seat, hand, seen)
    per_pip = weights.penalty + weights.late_penalty / seen.leader_tiles
    value: float = (
        -_PER_TILE * seen.tiles
        + (per_pip + weights.carried_penalty * (table.rules.rounds > 1)) * seen.pips
        + weights.chain * seen.chain
        + weights.safe_chain * seen.safe_chain
        + weights.marker * seen.marked
        + weights.spare_double * seen.spare_doubles
        + weights.spare_variety * seen.spare_numbers
        + weights.loner * seen.loners
        + weights.dead_weight * seen.dead_weight
        + weights.outlet * seen.outlets
        + weights.open_double * seen.double_due
        + weights.cover * seen.can_cover
        + weights.second_go * seen.can_cover * seen.moves_again
        + weights.stall * seen.others_stuck
        + weights.threat * seen.threat
    )
    return value


@inline
def _rivals_tiles(table: Table, seat: int) -> float:
    """On average."""
    return (unseen_count(table, seat) - table.boneyard) / (table.rules.players - 1)


@inline
def lead_in_hands(table: Table, seat: int, hand: Tiles) -> float:
    unseen = new_tiles()
    clear(unseen)
    for number in range(table.rules.highest + 1):
        unseen.suit[number] = unseen_suit(table, hand, number)
    each = penalty(table, unseen) / max(unseen_count(table, seat), 1)
    return each * _rivals_tiles(table, seat) - penalty(table, hand)


@inline
def rivals_burden(table: Table, seat: int) -> float:
    return _PER_TILE * _rivals_tiles(table, seat)


@inline
def has_long_lines(table: Table) -> bool:
    return True
