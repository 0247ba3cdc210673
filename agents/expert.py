"""The strongest player here."""

from dominosim._engine.layout import Record
from dominosim._engine.rng import Rng
from dominosim._engine.state import View
from dominosim._lineup.definition import compiled_agent
from dominosim._lineup.parameters import parameter

from ._judgement.policy import LEARNED, Judges, load_judges
from ._judgement.stakes import new_stakes, set_stakes
from ._search.choice import MAX_BUDGET, best_searched
from ._search.endgame import solve_endgame
from ._search.playout import horizon_parameter
from ._search.race import drop_parameter, new_race, run_race

_TRIES = 16
_TRAIN_SHARE = 8  # playouts of train games are longer, and fewer of their moves can be dropped


class Settings(Record):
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
def expert(view: View, rng: Rng, params: Settings) -> int:
    """Monte Carlo with a learned evaluation, that reads opponents' plays and solves endgames."""
    stakes, race = new_stakes(), new_race()
    set_stakes(stakes, view.table, params.judges.network)
    if not solve_endgame(view, stakes, params.nodes, rng):
        race.samples = params.samples // (_TRAIN_SHARE if view.table.rules.train else 1)
        race.drop, race.grabbers = params.drop, params.grabbers
        race.tries = _TRIES if params.reads else 1
        race.style.policy = race.style.opponents = LEARNED
        race.style.horizon = params.horizon
        run_race(view, stakes, params.judges, race, rng)
    return best_searched(view, rng)
