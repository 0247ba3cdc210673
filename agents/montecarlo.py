"""Flat Monte Carlo search."""

from collections.abc import Mapping

from dominosim._engine.lanes.playouts import LaneKit, fit_out
from dominosim._engine.records import InfoState
from dominosim._engine.rng import Rng
from dominosim._jit.intrinsics import copy
from dominosim._jit.records import Record
from dominosim._players.definition import Seating, Setting, compiled_agent, parameter

from ._judgement.evaluators import Judges, defaults_by_evaluator, evaluator_parameter, load_judges
from ._judgement.opinion import network_parameter
from ._search.choice import MAX_BUDGET, budget_of, train_share_parameter
from ._search.endgame import nodes_parameter
from ._search.flat import drop_parameter, new_flat_search, search_flat
from ._search.worlds import (
    GREEDY,
    horizon_parameter,
    policy_parameter,
    reads_parameter,
    set_style,
)

TEXTBOOK_PLAYOUTS: dict[str, Setting] = {
    "policy": "random",
    "opponents": "random",
    "horizon": 0,
    "reads": False,
    "drop": 0.0,
    "nodes": 0,
    "train_share": 1.0,
}
HEURISTIC_PLAYOUTS: dict[str, Setting] = {
    "policy": "evaluator",
    "opponents": "greedy",
    "reads": False,
}
OWN_PLAYOUTS: dict[str, Setting] = {"policy": "evaluator", "opponents": "greedy", "horizon": 1}


class MonteCarloSettings(Record):
    evaluator: int = evaluator_parameter()
    samples: int = parameter(32, "the most worlds to play a move out in", low=1, high=MAX_BUDGET)
    train_share: float = train_share_parameter()
    prior: bool = parameter(True, "start each move at the evaluator's own value of it")
    reads: bool = reads_parameter()
    policy: int = policy_parameter("learned", "its own side")
    opponents: int = policy_parameter("learned", "the others")
    horizon: int = horizon_parameter(1)
    drop: float = drop_parameter(0.7)
    nodes: int = nodes_parameter(5000)
    network: int = network_parameter()
    judges: Judges
    lanes: LaneKit


def _set_up(params: MonteCarloSettings, given: Mapping[str, Setting], seating: Seating) -> object:
    plain = max(params.policy, params.opponents) <= GREEDY and not params.horizon
    wanted = plain and seating.lanes
    return wanted and fit_out(params.lanes, seating.rules), load_judges(params, given, seating)


@compiled_agent(
    version=3,
    setup=_set_up,
    defaults=defaults_by_evaluator(
        score=TEXTBOOK_PLAYOUTS | {"prior": False, "samples": 128},
        heuristic=HEURISTIC_PLAYOUTS | {"drop": 2.0},
        own=OWN_PLAYOUTS,
    ),
)
def montecarlo(view: InfoState, rng: Rng, params: MonteCarloSettings) -> int:
    """Plays its moves out in sampled worlds, and judges by the network or another `evaluator`."""
    search = new_flat_search()
    search.samples = budget_of(view.table, params.samples, params.train_share)
    search.prior, search.drop, search.nodes = params.prior, params.drop, params.nodes
    set_style(search.style, params.reads, params.policy, params.opponents, params.horizon)
    copy(search.lanes, params.lanes)
    return search_flat(view, params.judges, search, rng)
