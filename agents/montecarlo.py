"""Flat Monte Carlo search."""

from dominosim._engine.layout import Record
from dominosim._engine.rng import Rng
from dominosim._engine.state import View
from dominosim._lineup.definition import compiled_agent
from dominosim._lineup.parameters import parameter

from ._judgement.policy import Judges, load_judges
from ._judgement.stakes import new_stakes, set_stakes
from ._search.choice import MAX_BUDGET, best_searched
from ._search.playout import horizon_parameter, policy_parameter
from ._search.race import drop_parameter, new_race, run_race


class Settings(Record):
    samples: int = parameter(128, "worlds to play each move out in", low=1, high=MAX_BUDGET)
    policy: int = policy_parameter("learned", "its own side")
    opponents: int = policy_parameter("greedy", "the others")
    horizon: int = horizon_parameter(1)
    drop: float = drop_parameter(2.5)
    judges: Judges


@compiled_agent(version=1, setup=load_judges)
def montecarlo(view: View, rng: Rng, params: Settings) -> int:
    """Samples the hidden tiles, and plays every move out on the same samples."""
    stakes, race = new_stakes(), new_race()
    set_stakes(stakes, view.table, params.judges.network)
    race.samples, race.drop, race.tries, race.grabbers = params.samples, params.drop, 1, 0.0
    race.style.policy, race.style.opponents = params.policy, params.opponents
    race.style.horizon = params.horizon
    run_race(view, stakes, params.judges, race, rng)
    return best_searched(view, rng)
