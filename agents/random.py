"""The floor of every ranking."""

from dominosim._facade import InfoState, Params, Rng, compiled_agent
from dominosim.kit import below


@compiled_agent(version=1, lane_policy="random")
def random(view: InfoState, rng: Rng, params: Params) -> int:
    """Plays any of the distinct legal moves, each as likely."""
    return below(rng, view.moves.count)
