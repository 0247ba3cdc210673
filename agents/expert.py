"""The strongest player here."""

from dominosim._engine.records import NOBODY, InfoState
from dominosim._engine.rng import Rng
from dominosim._jit.records import Record
from dominosim._players.definition import compiled_agent, parameter

from ._judgement.judge import Judges, form_opinion, load_judges, network_parameter, new_opinion
from ._search.choice import MAX_BUDGET, best_valued, budget_of
from ._search.endgame import nodes_parameter, solve_endgame
from ._search.flat import drop_parameter, new_flat_search, search_flat
from ._search.playout import LEARNED, horizon_parameter, set_style


class ExpertSettings(Record):
    samples: int = parameter(
        1500,
        "the most worlds to play a move out in; a quarter as many in train games",
        low=1,
        high=MAX_BUDGET,
    )
    horizon: int = horizon_parameter(2)
    drop: float = drop_parameter(2.5)
    reads: bool = parameter(True, "in line games, favour worlds that explain opponents' plays")
    nodes: int = nodes_parameter(100_000)
    network: int = network_parameter()
    judges: Judges


@compiled_agent(version=3, setup=load_judges)
def expert(view: InfoState, rng: Rng, params: ExpertSettings) -> int:
    """A deeper Monte Carlo search, that reads the opponents' plays."""
    judges, opinion, search = params.judges, new_opinion(), new_flat_search()
    form_opinion(view, judges, NOBODY, opinion)
    if not solve_endgame(view, judges, opinion.clues, params.nodes, rng):
        search.samples = budget_of(view, params.samples)
        search.drop, search.reads = params.drop, params.reads
        set_style(search.style, view.table.turn, LEARNED, LEARNED, params.horizon)
        search_flat(view, judges, opinion, search, rng)
    return best_valued(view, rng)
