"""One ply on a trained network."""

from dominosim._engine.records import InfoState
from dominosim._engine.rng import Rng
from dominosim._jit.records import Record
from dominosim._players.definition import compiled_agent

from ._judgement.judge import Judges, form_opinion, load_judges, network_parameter, new_opinion
from ._search.choice import best_valued


class NeuralSettings(Record):
    network: int = network_parameter()
    judges: Judges


@compiled_agent(version=2, setup=load_judges)
def neural(view: InfoState, rng: Rng, params: NeuralSettings) -> int:
    """Takes the move after which a network trained by self-play gives it the best chance."""
    form_opinion(view, params.judges, view.table.turn, new_opinion())
    return best_valued(view, rng)
