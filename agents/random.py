"""The floor of every ranking."""

from dominosim._engine.rng import Rng, below
from dominosim._engine.state import Params, View
from dominosim._lineup.definition import compiled_agent


@compiled_agent(version=1)
def random(view: View, rng: Rng, params: Params) -> int:
    """Plays any of the distinct legal moves, each as likely."""
    return below(rng, view.moves.count)
