"""The chance of winning the game: from a trained network, or else from the general evaluation."""

import warnings
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from dominosim._engine.records import InfoState, Moves, Table, Tiles, new_table, new_tiles
from dominosim._engine.rounds import game_over, win_share
from dominosim._engine.rules import Rules
from dominosim._engine.tiles import partner
from dominosim._inference.clues import Clues, form_clues
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import (
    Chances,
    chance_between_rounds,
    chance_of_passer,
    judge_moves,
    new_outlook,
)
from dominosim._network.network import Network
from dominosim._network.race import logistic, new_odds, set_odds
from dominosim._players.definition import Seating, Setting
from dominosim._players.networks import NetworkFile, NetworkParameter, TrainedNetwork, shipped_for

from .contract import spread
from .general import chance_with, general_chance, general_network
from .ply import load_weights, try_move
from .weights import Weights

# A finished game is worth its share of the win, give or take this much for the margin.
_FOR_MARGIN = 1e-5
SURE_WIN = 1 - 3 * _FOR_MARGIN

# About how far each evaluation errs on the difference between two moves, in spreads.
NETWORK_ERROR, GENERAL_ERROR = 0.05, 0.1


class Judges(Record):
    network: Network  # with no weights if none fits
    general: int  # the address of that evaluation's weights
    error: float
    weights: Weights  # the heuristic's


def network_parameter() -> Any:
    return NetworkParameter("", "a file from `dominosim learn`; by default, the shipped one")


@lru_cache(maxsize=256)
def _nearest(rules: Rules) -> TrainedNetwork | None:
    """Cached, so that it says this once."""
    shipped = shipped_for(rules)
    cure = "`dominosim learn` trains one for them."
    if not shipped:
        warnings.warn(
            f"No shipped network fits these rules, so a weaker evaluation is used. {cure}",
            stacklevel=1,
        )
    elif shipped.rules.options != rules.options:
        warnings.warn(
            f"These rules borrow the network of {shipped.rules.preset}. {cure}",
            stacklevel=1,
        )
    return shipped


def load_judges(record: Any, params: Mapping[str, Setting], seating: Seating) -> object:
    """The set-up of an agent that has a field `judges` and a parameter `network`."""
    judges, file, rules = record.judges, params["network"], seating.rules
    trained = file.for_rules(rules) if isinstance(file, NetworkFile) else _nearest(rules)
    load_weights(judges.weights)
    if trained:
        trained.fill(judges.network)
    else:
        judges.general = general_network(rules.family).ctypes.data
    judges.error = NETWORK_ERROR if trained else GENERAL_ERROR
    return trained


@routine
def _judge_generally(
    judges: Judges, table: Table, clues: Clues, hand: Tiles, moves: Moves, chances: Chances
) -> None:
    after, rest = new_table(), new_tiles()
    for index in range(moves.count):
        try_move(table, hand, moves.move[index], after, rest)
        chances.of[index] = general_chance(
            judges.general, judges.network, after, clues.belief, table.turn, rest
        )


@routine
def judge_choice(
    judges: Judges, table: Table, clues: Clues, hand: Tiles, moves: Moves, chances: Chances
) -> None:
    """The mover's chance after each move."""
    if judges.network.weights:
        judge_moves(judges.network, table, clues, hand, moves, chances)
    else:
        _judge_generally(judges, table, clues, hand, moves, chances)


@routine
def judge_pass(judges: Judges, table: Table, clues: Clues, seat: int, hand: Tiles) -> float:
    """Just after the seat has passed, in a round that goes on."""
    if judges.network.weights:
        return chance_of_passer(judges.network, table, clues, seat, hand, new_outlook())
    return general_chance(judges.general, judges.network, table, clues.belief, seat, hand)


@routine
def judge_settled(judges: Judges, table: Table, seat: int) -> float:
    """For a round that has ended and been settled."""
    if game_over(table):
        odds = new_odds()
        set_odds(judges.network, table, seat, 0.0, odds)
        by_margin = logistic(odds.base / odds.slope / 2)
        return win_share(table, seat) * (1 - 2 * _FOR_MARGIN) + 2 * _FOR_MARGIN * by_margin
    if judges.network.weights:
        return chance_between_rounds(judges.network, table, seat, new_outlook())
    return chance_with(judges.network, table, seat, 0.0, 0.0)


class Opinion(Record):
    """What the evaluation alone makes of an agent's choice."""

    best: int
    worth: float  # what a spread of margin adds to the chance, about there
    clues: Clues
    chances: Chances


new_opinion = on_stack(Opinion)


@routine
def form_opinion(view: InfoState, judges: Judges, opinion: Opinion) -> None:
    """It fills `view.values` too."""
    table, chances, odds, best = view.table, opinion.chances.of, new_odds(), 0
    if not judges.network.weights:
        judges.network.spread = judges.network.pace = spread(table)
    form_clues(view, opinion.clues)
    judge_choice(judges, table, opinion.clues, view.hand, view.moves, opinion.chances)
    for index in range(view.moves.count):
        view.values[index] = chances[index]
        best = index if chances[index] > chances[best] else best
    set_odds(judges.network, table, table.turn, 0.5, odds)
    opinion.best, opinion.worth = best, odds.slope * chances[best] * (1 - chances[best])


@inline
def on_side_of(table: Table, seat: int, other: int) -> bool:
    return other == seat or other == partner(table, seat)
