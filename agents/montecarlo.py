"""Flat Monte Carlo search."""

from dominosim._engine.records import NOBODY, InfoState
from dominosim._engine.rng import Rng
from dominosim._jit.records import Record
from dominosim._players.definition import compiled_agent, parameter

from ._judgement.judge import Judges, form_opinion, load_judges, network_parameter, new_opinion
from ._search.choice import MAX_BUDGET, best_valued, budget_of
from ._search.endgame import nodes_parameter, solve_endgame
from ._search.flat import drop_parameter, new_flat_search, search_flat
from ._search.playout import horizon_parameter, policy_parameter, set_style


class MonteCarloSettings(Record):
    samples: int = parameter(
        128,
        "the most worlds to play a move out in; a quarter as many in train games",
        low=1,
        high=MAX_BUDGET,
    )
    policy: int = policy_parameter("learned", "its own side")
    opponents: int = policy_parameter("greedy", "the others")
    horizon: int = horizon_parameter(1)
    drop: float = drop_parameter(1.3)
    nodes: int = nodes_parameter(5000)
    network: int = network_parameter()
    judges: Judges


@compiled_agent(version=3, setup=load_judges)
def montecarlo(view: InfoState, rng: Rng, params: MonteCarloSettings) -> int:
    """Samples the hidden tiles, and plays the moves that are in doubt out on the same samples."""
    judges, opinion, search = params.judges, new_opinion(), new_flat_search()
    form_opinion(view, judges, NOBODY, opinion)
    if not solve_endgame(view, judges, opinion.clues, params.nodes, rng):
        search.samples, search.drop = budget_of(view, params.samples), params.drop
        search.reads = True
        set_style(search.style, view.table.turn, params.policy, params.opponents, params.horizon)
        search_flat(view, judges, opinion, search, rng)
    return best_valued(view, rng)
