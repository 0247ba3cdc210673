"""Train the shipped networks, each with `dominosim learn PRESET --games N --seed 1500`.

    python experiments/networks.py [PRESET ...] [--scale 1] [--threads N]

All of them take about an hour of CPU time. The work is kept under results/runs/, and resumes.
"""

import argparse
import shutil

import dominosim
from dominosim._players.networks import SHIPPED

SEED = 1500
GAMES = {
    "muggins": 2_000_000,
    "mexican-train": 2_000_000,
    "five-up": 500_000,
    "all-fives": 500_000,
    "block": 4_000_000,
    "mexican-train-standard": 60_000,
    "draw": 400_000,
    "partnership": 400_000,
    "dominican": 300_000,
    "cuban": 300_000,
    "jamaican": 200_000,
    "fives-and-threes": 400_000,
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
