"""The fixed yardstick. Other agents are measured against it, so it must never get smarter."""

from dominosim._engine.greed import greediest
from dominosim._engine.records import InfoState, Params
from dominosim._engine.rng import Rng
from dominosim._players.definition import compiled_agent


@compiled_agent(version=1, lane_policy="greedy")
def greedy(view: InfoState, rng: Rng, params: Params) -> int:
    """Takes the most points now, then the heaviest tile, and breaks ties at random."""
    return greediest(view.table, view.moves, rng)
