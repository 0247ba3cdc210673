"""Monte Carlo search. Try: dominosim compare muggins examples/python_search.py:search greedy"""

import numpy as np

from dominosim import Move, View


def search(view: View, rng: np.random.Generator, samples: int = 30) -> Move:
    """Plays every move out on the same sampled games, and takes the best mean margin."""
    sign = 1 if view.family == "line" else -1  # in a train game the lowest score wins
    totals = dict.fromkeys(view.moves, 0.0)
    for _ in range(samples):
        sampled = view.sample(rng)
        for move in totals:
            game = sampled.copy()
            game.play(move)
            if not game.finished_rounds:
                game.playout("greedy", until="round")
            scores = game.finished_rounds[0].scores
            totals[move] += sign * (scores[view.seat] - sum(scores) / len(scores))
    return max(totals, key=totals.__getitem__)
