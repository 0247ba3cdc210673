"""The fixed yardstick. Other agents are measured against it, so it must never get smarter."""

from dominosim._facade import InfoState, Params, Rng, compiled_agent, greediest


@compiled_agent(version=1, lane_policy="greedy")
def greedy(view: InfoState, rng: Rng, params: Params) -> int:
    """Takes the most points now, then the heaviest tile, and breaks ties at random."""
    return greediest(view.table, view.moves, rng)
