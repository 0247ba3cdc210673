"""Judging train games. To refit the weights, run `python experiments/fit_heuristic.py`."""

from functools import partial

from dominosim._players.definition import parameter

_weight = partial(parameter, family="train")


class TrainWeights:
    """The heuristic's parameters. A tile in hand is worth -10."""

    penalty: float = _weight(-0.046, "each pip in hand")
    late_penalty: float = _weight(0.0479, "each pip again, as opponents near going out")
    carried_penalty: float = _weight(-0.287, "each pip again, in a game of several rounds")
    chain: float = _weight(2.5, "each tile in the best chain for its own train")
    safe_chain: float = _weight(2.38, "each such tile again, if its train is unmarked")
    marker: float = _weight(-0.587, "its own train being marked")
    spare_double: float = _weight(-5.62, "each double outside that chain")
    spare_variety: float = _weight(-0.202, "each different number outside that chain")
    loner: float = _weight(-1.52, "each spare tile that shares no number with another")
    dead_weight: float = _weight(0.434, "spare tiles whose numbers are running out")
    outlet: float = _weight(0.378, "each public train that a spare tile fits")
    open_double: float = _weight(0.667, "an open double")
    cover: float = _weight(4.14, "holding a tile that covers it")
    second_go: float = _weight(5.74, "covering it at once, in a second go")
    stall: float = _weight(5.23, "leaving the opponents with no move")
    threat: float = _weight(-34.4, "leaving a move to an opponent who is about to go out")


WEIGHTS = TrainWeights
