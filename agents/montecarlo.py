"""Flat Monte Carlo search."""

from dominosim._engine.layout import Record
from dominosim._engine.rng import Rng
from dominosim._engine.state import View
from dominosim._lineup.definition import compiled_agent
from dominosim._lineup.parameters import parameter

from ._judgement.network import FILES
from ._judgement.policy import POLICIES, Judges, load_judges
from ._judgement.stakes import new_stakes, set_stakes
from ._search.choice import MAX_BUDGET, best_valued
from ._search.race import new_race, run_race


class Settings(Record):
    samples: int = parameter(128, "worlds to play each move out in", low=1, high=MAX_BUDGET)
    policy: int = parameter("heuristic", "how everyone plays in a playout", choices=POLICIES)
    horizon: int = parameter(
        1, "own turns before the network judges a playout; 0 plays the round out", low=0, high=200
    )
    drop: float = parameter(
        2.5, "standard errors behind at which a move is dropped; 0 keeps all", low=0, high=100
    )
    judges: Judges


@compiled_agent(load_judges, FILES)
def montecarlo(view: View, rng: Rng, params: Settings) -> int:
    """Samples the hidden tiles, and plays every move out on the same samples."""
    stakes, race = new_stakes(), new_race()
    set_stakes(stakes, view.table, params.judges.network)
    race.samples, race.drop, race.tries, race.grabbers = params.samples, params.drop, 1, 0.0
    race.style.policy = race.style.opponents = params.policy
    race.style.horizon = params.horizon
    run_race(view, stakes, params.judges, race, rng)
    return best_valued(view, rng)
