"""Points a round over the `dominoes` package's `probabilistic_alphabeta(12, 12)`.

    python experiments/peers.py [AGENT ...] [--games 200] [--seed 9300]

It needs the `bench` extra. The rules are `dominican` without its bonuses, as the package plays.
"""

import argparse
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import dominosim
from dominosim import Move, View

FIRST_SEARCHED, WORLDS = 12, 12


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
    import_module("dominoes").players.probabilistic_alphabeta(FIRST_SEARCHED, WORLDS)(game)
    tile, left = game.valid_moves[0]
    end = game.board.left_end() if left else game.board.right_end()
    return next(m for m in view.moves if m.a == end and {m.a, m.b} == {tile.first, tile.second})


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("agents", nargs="*", default=["neural", "expert"], metavar="AGENT")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=9300)
    args = parser.parse_args()
    for agent in args.agents:
        result = dominosim.run(
            "dominican",
            [agent, f"{Path(__file__)}:alphabeta"] * 2,
            options={"capicua": 0, "pass_bonus": 0},
            games=args.games,
            seed=args.seed,
            log="rounds",
            out=f"results/runs/peers-{agent}-{args.seed}",
            threads=1,
        )
        rounds = dominosim.load(result.folder or "").rounds
        rounds["margin"] = rounds.points.where(rounds.agent == agent, -rounds.points)
        margins = rounds[rounds.seat < 2].groupby(["deal_id", "game_id", "round_id"]).margin.sum()
        found = dominosim.estimate(margins.reset_index(), "margin").iloc[0]
        print(
            f"{agent}: {found.margin:.1f} ({found.low:.1f} to {found.high:.1f}) points a round, "
            f"over {found.rows:,.0f} rounds. It wins {result.players.win_rate[0]:.1%} of the games."
        )


if __name__ == "__main__":
    main()
