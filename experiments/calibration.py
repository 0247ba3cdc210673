"""How often positions that an agent values at about 70% are won, when it plays every seat.

    python experiments/calibration.py PRESET AGENT [--games 2000]

Positions of one game are not independent, so the interval is over games.
"""

import argparse

import numpy as np

from dominosim import Game

SEED = 777_001
LOW, HIGH = 0.65, 0.75


def in_the_band(preset: str, agent: str, deal: int) -> tuple[int, float, float]:
    """For one game: the number of such positions, and the sums of their values and their wins."""
    game, found = Game(preset, seed=SEED, deal=deal), []
    while not game.over:
        values = game.values(agent)
        move, value = next(iter(values.items()), (game.moves[0], 0.0))
        if LOW <= value <= HIGH:
            found.append((game.turn, value))
        game.play(move)
    wins = game.wins or ()
    return len(found), sum(v for _, v in found), sum(wins[seat or 0] for seat, _ in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("preset")
    parser.add_argument("agent")
    parser.add_argument("--games", type=int, default=2000)
    args = parser.parse_args()
    games = [in_the_band(args.preset, args.agent, deal) for deal in range(args.games)]
    counts, valued, won = np.array(games).T
    rate = won.sum() / counts.sum()
    error = np.sqrt(np.sum((won - rate * counts) ** 2)) / counts.sum()
    print(
        f"{args.preset}, {args.agent}: {counts.sum():,.0f} positions valued at "
        f"{valued.sum() / counts.sum():.1%} on average; won {rate:.1%} ± {196 * error:.1f}"
    )


if __name__ == "__main__":
    main()
