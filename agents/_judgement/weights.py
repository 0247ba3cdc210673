"""The heuristic: a weighted sum of a few features, in points.

To refit the defaults, run `python experiments/fit_heuristic.py`.
"""

from dominosim._engine.jit import inline, routine
from dominosim._engine.layout import Record
from dominosim._engine.state import OUT, PLAYING, Table, Tiles
from dominosim._lineup.parameters import parameter

from .._knowledge.clues import Clues, new_table, new_tiles
from .afterstate import try_move
from .line import LineFeatures, describe_line, new_line_features
from .train import TrainFeatures, describe_train, new_train_features

_DECISIVE = 1000.0


def _line(default: float, summary: str) -> float:
    return parameter(default, summary, family="line")  # type: ignore[no-any-return]


def _train(default: float, summary: str) -> float:
    return parameter(default, summary, family="train")  # type: ignore[no-any-return]


class Weights(Record):
    """In line games a point scored now is worth 1; in train games a tile in hand is worth -10."""

    reply: float = _line(-1.28, "each point that the next player can expect to score")
    fatal_reply: float = _line(-24.6, "a reply that reaches the target")
    block: float = _line(15.4, "leaving the next player with no move, if there is an award")
    lets_out: float = _line(-8.73, "leaving the next player able to go out, if there is an award")
    mobility: float = _line(0.487, "each tile in hand that fits, if there is an award")
    last_tile: float = _line(4.17, "a fit for the hand's last tiles")
    private_end: float = _line(1.2, "each end that only this hand fits")
    follow_up: float = _line(0.303, "each point to be scored if the next player is stuck")
    answers: float = _line(2.7, "having a scoring answer to any count")
    repeat: float = _line(2.64, "being able to score again if the next player scores")
    repeater: float = _line(0.957, "each tile kept that leaves a score a score, such as 0-5")
    variety: float = _line(0.459, "each different number in hand")
    doubles: float = _line(-2.78, "each double in hand, if there is an award")
    count: float = _line(0.168, "each point of the count")
    pips: float = _line(-0.102, "each pip in hand, if there is an award")

    penalty: float = _train(-0.046, "each pip in hand")
    late_penalty: float = _train(0.0479, "each pip again, as opponents near going out")
    carried_penalty: float = _train(-0.287, "each pip again, in a game of several rounds")
    chain: float = _train(2.5, "each tile in the best chain for its own train")
    safe_chain: float = _train(2.38, "each such tile again, if its train is unmarked")
    marker: float = _train(-0.587, "its own train being marked")
    spare_double: float = _train(-5.62, "each double outside that chain")
    spare_variety: float = _train(-0.202, "each different number outside that chain")
    loner: float = _train(-1.52, "each spare tile that shares no number with another")
    dead_weight: float = _train(0.434, "spare tiles whose numbers are running out")
    outlet: float = _train(0.378, "each public train that a spare tile fits")
    open_double: float = _train(0.667, "an open double")
    cover: float = _train(4.14, "holding a tile that covers it")
    second_go: float = _train(5.74, "covering it at once, in a second go")
    stall: float = _train(5.23, "leaving the opponents with no move")
    threat: float = _train(-34.4, "leaving a move to an opponent who is about to go out")


@inline
def _weigh_line(weights: Weights, seen: LineFeatures) -> float:
    # Without an award, going out first pays nothing, so nor do the terms that race for it.
    return (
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


@inline
def _weigh_train(weights: Weights, seen: TrainFeatures, several_rounds: bool) -> float:
    per_pip = weights.penalty + weights.late_penalty / seen.leader_tiles
    return (
        -10.0 * seen.tiles
        + (per_pip + weights.carried_penalty * several_rounds) * seen.pips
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


@routine
def weigh_move(weights: Weights, table: Table, clues: Clues, hand: Tiles, move: int) -> float:
    seat, after, rest = table.turn, new_table(), new_tiles()
    points = try_move(table, hand, move, after, rest)
    if after.ending == OUT and not table.rules.train:
        return points  # the award is the same wherever the last tile goes
    if after.ending != PLAYING:
        return points + _DECISIVE
    if table.rules.train:
        train_features = new_train_features()
        describe_train(after, clues, seat, rest, train_features)
        return _weigh_train(weights, train_features, table.rules.rounds > 1)
    line_features = new_line_features()
    describe_line(after, clues, seat, rest, line_features)
    return points + _weigh_line(weights, line_features)
