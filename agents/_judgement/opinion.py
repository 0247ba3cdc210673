"""What the network makes of a choice, which is all that `neural` and the bot go by."""

from collections.abc import Mapping
from typing import Any

from dominosim._engine.records import InfoState
from dominosim._inference.suggested.clues import Clues, form_clues
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import Chances, judge_moves, seats_read
from dominosim._network.network import Network
from dominosim._network.race import new_odds, set_odds
from dominosim._players.definition import Seating, Setting
from dominosim._players.networks.files import NetworkParameter, seat_network


class Opinion(Record):
    """An evaluator's own values of an agent's moves. The network's are chances of winning."""

    best: int
    worth: float  # what a spread of margin adds to the value, about there
    clues: Clues
    chances: Chances


new_opinion = on_stack(Opinion)


def network_parameter() -> Any:
    return NetworkParameter("", "a file from `dominosim learn`; by default, the shipped one")


def load_network(record: Any, params: Mapping[str, Setting], seating: Seating) -> object:
    """The set-up of an agent that has a parameter `network`, and a field `fitted` for it."""
    return seat_network(record.fitted, params["network"], seating.rules)


@inline
def show_opinion(view: InfoState, opinion: Opinion) -> None:
    """Fill `view.values`, and find the best."""
    chances, best = opinion.chances.of, 0
    for index in range(view.moves.count):
        view.values[index] = chances[index]
        best = index if chances[index] > chances[best] else best
    opinion.best = best


@routine
def ask_network(view: InfoState, network: Network, viewer: int, opinion: Opinion) -> None:
    """It fills `view.values` too. The clues will serve `viewer`, or with NOBODY every seat."""
    table, odds = view.table, new_odds()
    form_clues(view, network.weights, seats_read(network, viewer), opinion.clues)
    judge_moves(network, table, opinion.clues, view.hand, view.moves, opinion.chances)
    show_opinion(view, opinion)
    set_odds(network.scales, table, table.turn, 0.5, odds)
    chance = opinion.chances.of[opinion.best]
    opinion.worth = odds.slope * chance * (1 - chance)
