"""The strongest player here."""

from dominosim._engine.layout import Record
from dominosim._engine.rng import Rng
from dominosim._engine.state import View
from dominosim._lineup.definition import compiled_agent
from dominosim._lineup.parameters import parameter

from ._judgement.network import FILES
from ._judgement.policy import POLICIES, Judges, load_judges
from ._judgement.stakes import new_stakes, set_stakes
from ._search.choice import MAX_BUDGET, best_valued
from ._search.endgame import solve_endgame
from ._search.race import new_race, run_race


class Settings(Record):
    samples: int = parameter(256, "worlds to play each move out in", low=1, high=MAX_BUDGET)
    policy: int = parameter("learned", "", choices=POLICIES)
    opponents: int = parameter("learned", "", choices=POLICIES)
    horizon: int = parameter(1, "", low=0, high=200)
    drop: float = parameter(2.5, "", low=0, high=100)
    tries: int = parameter(12, "", low=1, high=1000)
    grabbers: float = parameter(0.5, "", low=0, high=1)
    nodes: int = parameter(100_000, "", low=0, high=MAX_BUDGET)
    judges: Judges


@compiled_agent(load_judges, FILES)
def expert(view: View, rng: Rng, params: Settings) -> int:
    """Monte Carlo with a learned evaluation, that reads opponents' plays and solves endgames."""
    stakes, race = new_stakes(), new_race()
    set_stakes(stakes, view.table, params.judges.network)
    if not solve_endgame(view, stakes, params.nodes, rng):
        race.samples, race.drop, race.tries = params.samples, params.drop, params.tries
        race.style.policy, race.style.opponents = params.policy, params.opponents
        race.style.horizon = params.horizon
        race.grabbers = params.grabbers
        run_race(view, stakes, params.judges, race, rng)
    return best_valued(view, rng)
