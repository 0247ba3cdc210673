"""Checks from outside, by OpenSpiel's algorithms, on two-player `block`.

    python experiments/openspiel_checks.py cfr [--iterations N]
    python experiments/openspiel_checks.py ismcts [--iterations N] [--games N]

`cfr` solves the small game that `studies/small_game.py` solves by linear programming. `ismcts`
seats OpenSpiel's search against our textbook one, with both playing for the score difference.
"""

import argparse
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import dominosim
from dominosim.rl.openspiel import DominoGame, bot_agent

EXPLORATION = 30  # in points, as in our textbook search


def solve(iterations: int) -> None:
    rules = pyspiel.load_game("dominosim", {"rules": "block", "options": "set=3 hand=3"})
    game = pyspiel.load_game(f"cached_tree(game={rules})")  # visits each Python state once
    solver, start = pyspiel.CFRPlusSolver(game), game.new_initial_state()
    print("iterations  first seat wins  exploitability")
    for done in range(1, iterations + 1):
        solver.evaluate_and_update_policy()
        if done == iterations or done.bit_count() == 1:
            policy = solver.average_policy()
            wins = 0.5 + pyspiel.expected_returns(start, policy, -1, True)[0]
            print(f"{done:>10}  {wins:>15.3%}  {pyspiel.exploitability(game, policy):>14.3%}")


def match(iterations: int, games: int) -> None:
    def openspiel_ismcts(game: DominoGame, _seat: int, seed: int) -> Any:
        rng = np.random.RandomState(seed)
        playouts = mcts.RandomRolloutEvaluator(1, rng)
        best_mean = ismcts.ISMCTSFinalPolicyType.MAX_VALUE  # as ours chooses
        return ismcts.ISMCTSBot(
            game, playouts, EXPLORATION, iterations, random_state=rng, final_policy_type=best_mean
        )

    theirs = bot_agent(openspiel_ismcts, reward="points")
    ours = f"ismcts:evaluator=score,iterations={iterations}"
    print(dominosim.run("block", [theirs, ours], games=games, threads=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["cfr", "ismcts"])
    parser.add_argument("--iterations", type=int, default=32)
    parser.add_argument("--games", type=int, default=600)
    asked = parser.parse_args()
    if asked.check == "cfr":
        solve(asked.iterations)
    else:
        match(asked.iterations, asked.games)
