"""One ply on a trained network."""

from dominosim._engine.records import InfoState
from dominosim._engine.rng import Rng
from dominosim._jit.records import Record
from dominosim._network.network import Network
from dominosim._players.definition import compiled_agent

from ._judgement.opinion import ask_network, load_network, network_parameter, new_opinion
from ._judgement.ply import best_valued


class NeuralSettings(Record):
    network: int = network_parameter()
    fitted: Network


@compiled_agent(version=2, setup=load_network)
def neural(view: InfoState, rng: Rng, params: NeuralSettings) -> int:
    """Takes the move after which a network trained by self-play gives it the best chance."""
    ask_network(view, params.fitted, view.table.turn, new_opinion())
    return best_valued(view, rng)
