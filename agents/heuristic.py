"""The one-ply player. Its weights and what they weigh are in `_judgement/weights.py`."""

from dominosim._engine.rng import Rng
from dominosim._engine.state import View
from dominosim._lineup.definition import compiled_agent

from ._judgement.weights import Weights, weigh_move
from ._knowledge.clues import gather_clues, new_clues
from ._search.choice import best_valued


@compiled_agent(version=1)
def heuristic(view: View, rng: Rng, params: Weights) -> int:
    """Weighs the position after each move: points, the reply, blocking, its chain, its pips."""
    clues = new_clues()
    gather_clues(view, clues)
    for index in range(view.moves.count):
        move = view.moves.move[index]
        view.values[index] = weigh_move(params, view.table, clues, view.hand, move)
    return best_valued(view, rng)
