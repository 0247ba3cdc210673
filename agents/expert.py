"""The strongest player here."""

from dominosim._facade import InfoState, Record, Rng, compiled_agent, parameter

from ._judgement.contract import playout_cost
from ._judgement.judge import Judges, form_opinion, load_judges, network_parameter, new_opinion
from ._search.choice import MAX_BUDGET, best_valued
from ._search.endgame import nodes_parameter, solve_endgame
from ._search.flat import drop_parameter, new_flat_search, search_flat
from ._search.playout import LEARNED, horizon_parameter, policy_parameter, set_style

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
    nodes: int = nodes_parameter(100_000)
    network: int = network_parameter()
    opponents: int = policy_parameter("learned", "the others")
    tries: int = parameter(16, "")
    judges: Judges


@compiled_agent(version=2, setup=load_judges)
def expert(view: InfoState, rng: Rng, params: ExpertSettings) -> int:
    """A deeper Monte Carlo search, that reads the opponents' plays."""
    judges, opinion, search = params.judges, new_opinion(), new_flat_search()
    form_opinion(view, judges, opinion)
    if not solve_endgame(view, judges, opinion.clues, params.nodes, rng):
        search.samples = max(params.samples // playout_cost(view.table), 1)
        search.drop, search.grabbers, search.reads = params.drop, params.grabbers, params.reads
        search.tries = params.tries if params.reads else 1
        set_style(search.style, view.table.turn, LEARNED, params.opponents, params.horizon)
        search_flat(view, judges, opinion, search, rng)
    return best_valued(view, rng)
