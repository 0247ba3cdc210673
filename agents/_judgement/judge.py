"""The chance of winning the game: by a trained network."""

from collections.abc import Mapping
from typing import Any

from dominosim._engine.records import InfoState, Moves, Table, Tiles
from dominosim._engine.rounds import game_over, win_share
from dominosim._engine.tiles import partner
from dominosim._inference.suggested.clues import Clues, form_clues
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import (
    Chances,
    chance_between_rounds,
    chance_of_passer,
    judge_moves,
    new_outlook,
    seats_read,
)
from dominosim._network.network import Network
from dominosim._network.race import logistic, new_odds, set_odds
from dominosim._players.definition import Seating, Setting
from dominosim._players.networks.files import NetworkParameter, seat_network

from .ply import load_weights
from .weights import Weights

# A finished game is worth its share of the win, give or take this much for the margin.
_FOR_MARGIN = 1e-5
SURE_WIN = 1 - 3 * _FOR_MARGIN

# About how far the network errs on the difference between two moves, in spreads.
NETWORK_ERROR = 0.05


class Judges(Record):
    network: Network
    error: float
    weights: Weights  # the heuristic's


def network_parameter() -> Any:
    return NetworkParameter("", "a file from `dominosim learn`; by default, the shipped one")


def load_judges(record: Any, params: Mapping[str, Setting], seating: Seating) -> object:
    """The set-up of an agent that has a field `judges` and a parameter `network`."""
    load_weights(record.judges.weights)
    record.judges.error = NETWORK_ERROR
    return seat_network(record.judges.network, params["network"], seating.rules)


@routine
def judge_choice(
    judges: Judges, table: Table, clues: Clues, hand: Tiles, moves: Moves, chances: Chances
) -> None:
    """The mover's chance after each move."""
    judge_moves(judges.network, table, clues, hand, moves, chances)


@routine
def judge_pass(judges: Judges, table: Table, clues: Clues, seat: int, hand: Tiles) -> float:
    """Just after the seat has passed, in a round that goes on."""
    return chance_of_passer(judges.network, table, clues, seat, hand, new_outlook())


@routine
def judge_settled(judges: Judges, table: Table, seat: int) -> float:
    """For a round that has ended and been settled."""
    if game_over(table):
        odds = new_odds()
        set_odds(judges.network.scales, table, seat, 0.0, odds)
        by_margin = logistic(odds.base / odds.slope / 2)
        return win_share(table, seat) * (1 - 2 * _FOR_MARGIN) + 2 * _FOR_MARGIN * by_margin
    return chance_between_rounds(judges.network, table, seat, new_outlook())


class Opinion(Record):
    """What the evaluation alone makes of an agent's choice."""

    best: int
    worth: float  # what a spread of margin adds to the chance, about there
    clues: Clues
    chances: Chances


new_opinion = on_stack(Opinion)


@routine
def form_opinion(view: InfoState, judges: Judges, viewer: int, opinion: Opinion) -> None:
    """It fills `view.values` too. The clues will serve `viewer`, or with NOBODY every seat."""
    table, chances, odds, best = view.table, opinion.chances.of, new_odds(), 0
    form_clues(view, judges.network.weights, seats_read(judges.network, viewer), opinion.clues)
    judge_choice(judges, table, opinion.clues, view.hand, view.moves, opinion.chances)
    for index in range(view.moves.count):
        view.values[index] = chances[index]
        best = index if chances[index] > chances[best] else best
    set_odds(judges.network.scales, table, table.turn, 0.5, odds)
    opinion.best, opinion.worth = best, odds.slope * chances[best] * (1 - chances[best])


@inline
def on_side_of(table: Table, seat: int, other: int) -> bool:
    return other == seat or other == partner(table, seat)
