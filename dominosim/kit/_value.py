"""What a trained network makes of a view or a world."""

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.reading import _checked, move_count, player_count
from dominosim._engine.records import InfoState
from dominosim._engine.rounds import game_over, win_share
from dominosim._inference.suggested.clues import form_clues, new_clues
from dominosim._inference.suggested.model import model_at
from dominosim._inference.suggested.policy import MoveOdds, new_move_odds, weigh_moves
from dominosim._jit.decorators import routine
from dominosim._jit.owned import allocating
from dominosim._network.judge import (
    Chances,
    chance_between_rounds,
    judge_moves,
    new_chances,
    new_outlook,
    seats_read,
)
from dominosim._network.network import Network


@routine
def _judge(network: Network, view: InfoState, chances: Chances) -> int:
    """Count the moves that were judged."""
    if view.moves.count:
        clues = new_clues()
        form_clues(view, network.weights, seats_read(network, view.table.turn), clues)
        judge_moves(network, view.table, clues, view.hand, view.moves, chances)
    return view.moves.count


@allocating
def move_chances(network: Network, view: InfoState) -> NDArray[np.float64]:
    """For each move, the mover's chance of winning the game after it."""
    chances = new_chances()
    found = np.empty(_judge(network, view, chances))
    for index in range(len(found)):
        found[index] = chances.of[index]
    return found


@routine
def win_chance(network: Network, view: InfoState, seat: int) -> float:
    """A seat's chance of winning the game: at its own turn, or once a world's round has ended."""
    table, seat = view.table, _checked(seat, player_count(view))
    if not view.moves.count:
        if game_over(table):
            return win_share(table, seat)
        return chance_between_rounds(network, table, seat, new_outlook())
    if seat != table.turn:
        raise ValueError("while a round goes on, win_chance is only for the seat to move")
    chances, best = new_chances(), 0.0
    for index in range(_judge(network, view, chances)):
        best = max(best, chances.of[index])
    return best


@routine
def _weigh(network: Network, view: InfoState, odds: MoveOdds) -> float:
    clues = new_clues()
    form_clues(view, network.weights, 0, clues)
    return weigh_moves(
        model_at(network.weights), view.table, clues.tells, view.hand, view.moves, odds
    )


@allocating
def move_policy(network: Network, view: InfoState) -> NDArray[np.float64]:
    """For each move, about the chance that a good player would choose it."""
    odds, found = new_move_odds(), np.empty(move_count(view))
    total = _weigh(network, view, odds)
    for index in range(len(found)):
        found[index] = odds.of[index] / total
    return found
