"""How train games are judged, as `contract.py` asks."""

from dominosim._engine.records import NOBODY, PLAYING, Table, Tiles
from dominosim._engine.train.play import penalty
from dominosim._inference.proved.voids import Belief
from dominosim._jit.decorators import inline

from ..weights import Weights
from .features import describe_train, new_train_features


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
        -10.0 * seen.tiles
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
def playout_cost(table: Table) -> int:
    return 4  # its playouts are longer, and fewer of its moves can be dropped
