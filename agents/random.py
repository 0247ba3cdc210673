"""The floor of every ranking."""

from dominosim._engine.records import InfoState, Params
from dominosim._engine.rng import Rng, below
from dominosim._players.definition import compiled_agent


@compiled_agent(version=1, lane_policy="random")
def random(view: InfoState, rng: Rng, params: Params) -> int:
    """Plays any of the distinct legal moves, each as likely."""
    return below(rng, view.moves.count)
