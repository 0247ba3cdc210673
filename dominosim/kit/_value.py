"""What a trained network makes of a view or a world."""

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.reading import _checked, player_count
from dominosim._engine.records import InfoState
from dominosim._engine.rounds import game_over, win_share
from dominosim._inference.clues import form_clues, new_clues
from dominosim._jit.decorators import routine
from dominosim._jit.owned import allocating
from dominosim._network.judge import (
    Chances,
    chance_between_rounds,
    judge_moves,
    new_chances,
    new_outlook,
)
from dominosim._network.network import Network


@routine
def _judge(network: Network, view: InfoState, chances: Chances) -> int:
    """Count the moves that were judged."""
    if view.moves.count:
        clues = new_clues()
        form_clues(view, clues)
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
