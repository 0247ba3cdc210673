"""The one-ply player. Each family's weights are in its folder of `_judgement`."""

from dominosim._engine.records import InfoState
from dominosim._engine.rng import Rng
from dominosim._inference.proved.voids import form_belief, new_belief
from dominosim._players.definition import compiled_agent

from ._judgement.ply import best_valued, weigh_move
from ._judgement.weights import Weights


@compiled_agent(version=1)
def heuristic(view: InfoState, rng: Rng, params: Weights) -> int:
    """Weighs the position after each move: points, the reply, blocking, its chain, its pips."""
    belief = new_belief()
    form_belief(view, belief)
    for index in range(view.moves.count):
        move = view.moves.move[index]
        view.values[index] = weigh_move(params, view.table, belief, view.hand, move)
    return best_valued(view, rng)
