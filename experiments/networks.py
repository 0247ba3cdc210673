"""Train the shipped networks, each with `dominosim learn PRESET --games N --seed 1500`.

    python experiments/networks.py [PRESET ...] [--scale 1] [--threads N]

All of them take about half an hour of CPU time. The work is kept under results/runs/, and resumes.
"""

import argparse
import shutil

import dominosim
from dominosim._players.networks import SHIPPED

SEED = 1500
GAMES = {
    "muggins": 1_600_000,
    "five-up": 150_000,
    "all-fives": 150_000,
    "block": 1_200_000,
    "draw": 120_000,
    "partnership": 120_000,
    "dominican": 90_000,
    "cuban": 90_000,
    "jamaican": 60_000,
    "fives-and-threes": 120_000,
    "mexican-train": 600_000,
    "mexican-train-standard": 48_000,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("presets", nargs="*", default=list(GAMES), metavar="PRESET")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of games")
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    for preset in args.presets:
        result = dominosim.learn(
            preset,
            games=round(GAMES[preset] * args.scale),
            seed=SEED,
            threads=args.threads,
            out=f"results/runs/network-{preset}",
        )
        shutil.copyfile(result.network, SHIPPED / f"{preset}.npz")
        print(f"{preset}: {result.answer}", flush=True)


if __name__ == "__main__":
    main()
