"""Other people's programs as agents: the `dominoes` package's search, and OpenSpiel's IS-MCTS."""

import random
from importlib import import_module
from typing import Any

import numpy as np

from dominosim import Move, View
from dominosim.rl.openspiel import bot_agent

FIRST_SEARCHED, WORLDS = 12, 12
ITERATIONS, EXPLORATION = 100, 0.7  # a win and a loss are 1 apart


def their_game(view: View, rng: np.random.Generator) -> Any:
    """The other hands are made up. The search takes only their sizes and their union."""
    dominoes = import_module("dominoes")
    board, moves = dominoes.Board(), list[Any]()
    for event in view.history:
        if event.action == "play":
            tile = dominoes.Domino(event.a, event.b)
            moves.append((tile, not board or board.left_end() == event.a))
            board.add(*moves[-1])
        else:
            moves.append(None)
    hands = [
        dominoes.Hand([dominoes.Domino(*hand[index]) for index in rng.permutation(len(hand))])
        for hand in map(list, view.sample(rng).hands)
    ]
    ends = {board.right_end(): False, board.left_end(): True}
    valid = [(tile, left) for tile in hands[view.seat] for end, left in ends.items() if end in tile]
    return dominoes.Game(board, hands, moves, view.seat, tuple(valid), view.history[0].seat, None)


def alphabeta(view: View, rng: np.random.Generator) -> Move:
    """Until it searches, the package plays the first move of a shuffled hand."""
    if len(view.history) < FIRST_SEARCHED:
        return view.moves[rng.integers(len(view.moves))]
    game = their_game(view, rng)
    random.seed(int(rng.integers(1 << 62)))  # the package samples by Python's own generator
    import_module("dominoes").players.probabilistic_alphabeta(FIRST_SEARCHED, WORLDS)(game)
    tile, left = game.valid_moves[0]
    end = game.board.left_end() if left else game.board.right_end()
    return next(m for m in view.moves if m.a == end and {m.a, m.b} == {tile.first, tile.second})


def _ismcts(game: Any, _seat: int, seed: int) -> Any:
    ismcts, mcts = (import_module(f"open_spiel.python.algorithms.{m}") for m in ("ismcts", "mcts"))
    rng = np.random.RandomState(seed)
    playouts = mcts.RandomRolloutEvaluator(1, rng)
    return ismcts.ISMCTSBot(game, playouts, EXPLORATION, ITERATIONS, random_state=rng)


openspiel = bot_agent(_ismcts)
