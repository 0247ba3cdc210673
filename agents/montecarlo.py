"""Flat Monte Carlo search."""

from dominosim._facade import InfoState, Record, Rng, compiled_agent, parameter

from ._judgement.policy import Judges, load_judges
from ._judgement.utility import new_utility, set_utility
from ._search.choice import MAX_BUDGET, best_searched
from ._search.flat import drop_parameter, new_flat_search, search_flat
from ._search.playout import horizon_parameter, policy_parameter


class MonteCarloSettings(Record):
    samples: int = parameter(128, "worlds to play each move out in", low=1, high=MAX_BUDGET)
    policy: int = policy_parameter("learned", "its own side")
    opponents: int = policy_parameter("greedy", "the others")
    horizon: int = horizon_parameter(1)
    drop: float = drop_parameter(2.5)
    judges: Judges


@compiled_agent(version=1, setup=load_judges)
def montecarlo(view: InfoState, rng: Rng, params: MonteCarloSettings) -> int:
    """Samples the hidden tiles, and plays every move out on the same samples."""
    utility, search = new_utility(), new_flat_search()
    set_utility(utility, view.table, params.judges.network)
    search.samples, search.drop, search.tries, search.grabbers = params.samples, params.drop, 1, 0.0
    search.style.policy, search.style.opponents = params.policy, params.opponents
    search.style.horizon = params.horizon
    search_flat(view, utility, params.judges, search, rng)
    return best_searched(view, rng)
