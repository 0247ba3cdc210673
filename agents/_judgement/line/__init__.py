"""Judging line games. To refit the weights, run `python experiments/fit_heuristic.py`."""

from functools import partial

from dominosim._players.definition import parameter

_weight = partial(parameter, family="line")


class LineWeights:
    """The heuristic's parameters. A point scored now is worth 1."""

    reply: float = _weight(-1.28, "each point that the next player can expect to score")
    fatal_reply: float = _weight(-24.6, "a reply that reaches the target")
    block: float = _weight(15.4, "leaving the next player with no move, if there is an award")
    lets_out: float = _weight(-8.73, "leaving the next player able to go out, if there is an award")
    mobility: float = _weight(0.487, "each tile in hand that fits, if there is an award")
    last_tile: float = _weight(4.17, "a fit for the hand's last tiles")
    private_end: float = _weight(1.2, "each end that only this hand fits")
    follow_up: float = _weight(0.303, "each point to be scored if the next player is stuck")
    answers: float = _weight(2.7, "having a scoring answer to any count")
    repeat: float = _weight(2.64, "being able to score again if the next player scores")
    repeater: float = _weight(0.957, "each tile kept that leaves a score a score, such as 0-5")
    variety: float = _weight(0.459, "each different number in hand")
    doubles: float = _weight(-2.78, "each double in hand, if there is an award")
    count: float = _weight(0.168, "each point of the count")
    pips: float = _weight(-0.102, "each pip in hand, if there is an award")


WEIGHTS = LineWeights
