"""The strongest player here."""

from dominosim._engine.records import InfoState
from dominosim._engine.rng import Rng
from dominosim._jit.intrinsics import clear
from dominosim._jit.records import Record
from dominosim._network.scrutiny import FOR_SEARCH
from dominosim._players.definition import compiled_agent, parameter

from ._judgement.evaluators import Judges, load_judges
from ._judgement.opinion import network_parameter
from ._search.choice import MAX_BUDGET, budget_of, train_share_parameter
from ._search.endgame import nodes_parameter
from ._search.flat import drop_parameter, new_flat_search, search_flat
from ._search.worlds import EVALUATOR, READ, horizon_parameter, reads_parameter, set_style


class ExpertSettings(Record):
    samples: int = parameter(500, "the most worlds to play a move out in", low=1, high=MAX_BUDGET)
    train_share: float = train_share_parameter()
    horizon: int = horizon_parameter(2)
    drop: float = drop_parameter(2.0)
    reads: bool = reads_parameter()
    nodes: int = nodes_parameter(100_000)
    network: int = network_parameter()
    judges: Judges


@compiled_agent(version=3, setup=load_judges)
def expert(view: InfoState, rng: Rng, params: ExpertSettings) -> int:
    """A deeper `montecarlo` on the network, which reads what kind of players the others are."""
    search = new_flat_search()
    clear(search)
    search.samples = budget_of(view.table, params.samples, params.train_share)
    search.prior, search.drop, search.nodes = True, params.drop, params.nodes
    set_style(search.style, params.reads, EVALUATOR, READ, params.horizon)
    search.style.looseness = FOR_SEARCH
    return search_flat(view, params.judges, search, rng)
