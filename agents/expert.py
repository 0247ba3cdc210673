"""The strongest player here."""

from dominosim._facade import InfoState, Record, Rng, compiled_agent, parameter

from ._judgement.contract import playout_cost
from ._judgement.policy import LEARNED, Judges, load_judges
from ._judgement.utility import new_utility, set_utility
from ._search.choice import MAX_BUDGET, best_searched
from ._search.endgame import solve_endgame
from ._search.flat import drop_parameter, new_flat_search, search_flat
from ._search.playout import horizon_parameter

_TRIES = 16


class ExpertSettings(Record):
    samples: int = parameter(
        3000,
        "worlds to play each move out in; an eighth as many in train games",
        low=1,
        high=MAX_BUDGET,
    )
    horizon: int = horizon_parameter(2)
    drop: float = drop_parameter(2.5)
    reads: bool = parameter(True, "favour the worlds that explain the opponents' plays")
    grabbers: float = parameter(
        0.6, "the chance, before any play, that the opponents are greedy", low=0, high=1
    )
    nodes: int = parameter(
        100_000, "the most positions to visit in solving an endgame", low=0, high=MAX_BUDGET
    )
    judges: Judges


@compiled_agent(version=1, setup=load_judges)
def expert(view: InfoState, rng: Rng, params: ExpertSettings) -> int:
    """Monte Carlo with a learned evaluation, that reads opponents' plays and solves endgames."""
    utility, search = new_utility(), new_flat_search()
    set_utility(utility, view.table, params.judges.network)
    if not solve_endgame(view, utility, params.nodes, rng):
        search.samples = params.samples // playout_cost(view.table)
        search.drop, search.grabbers = params.drop, params.grabbers
        search.tries = _TRIES if params.reads else 1
        search.style.policy = search.style.opponents = LEARNED
        search.style.horizon = params.horizon
        search_flat(view, utility, params.judges, search, rng)
    return best_searched(view, rng)
