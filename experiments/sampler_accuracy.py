"""How far the sampler of hidden tiles is from the exact distribution, on small sets.

Run as `python experiments/sampler_accuracy.py`. It prints a Markdown table of total variation
distances over the opponents' hands. Exact means that every deal and order of draws that fits the
public history is equally likely; the tests' brute force counts them. Noise is the distance of as
many independent samples from the exact distribution itself. Each position is from its own deal,
and has more than one possible world.
"""

import argparse
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy import stats

from dominosim._engine.rules import Rules

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import positions  # type: ignore[import-not-found]
import worlds  # type: ignore[import-not-found]


def measure(rules: Rules, deals: int, samples: int, seed: int) -> list[str]:
    rng, rows = np.random.default_rng(seed), []
    moments = positions.moments(rules, deals, seed)
    for _, group in groupby(moments, key=lambda moment: moment.past[0][0]):
        options = list(group)
        moment = options[rng.integers(len(options))]
        exact = worlds.exact_worlds(moment)
        if len(exact) == 1:
            continue
        hidden = worlds.sample_hidden(moment.view, samples, seed=int(rng.integers(2**62)))
        sampled = worlds.sampled_worlds(moment.view, hidden)
        noise = worlds.distance(exact, worlds.perfect_sample(exact, samples, rng))
        impossible = sum(n for world, n in sampled.items() if world not in exact) / samples
        rows.append((worlds.distance(exact, sampled), noise, impossible))
    distances, noises, impossibles = np.array(rows).T
    excess = distances - noises
    reach = stats.t.ppf(0.975, len(rows) - 1) * stats.sem(excess)
    return [
        str(len(rows)),
        f"{distances.mean():.4f}",
        f"{noises.mean():.4f}",
        f"{excess.mean():z.4f} ± {reach:.4f}",
        f"{excess.max():.4f}",
        f"{impossibles.mean():.1%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=30)
    parser.add_argument("--samples", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("| game | positions | distance | noise | excess | worst excess | impossible worlds |")
    print("|---" * 7 + "|")
    for name, rules in worlds.SMALL_GAMES.items():
        cells = measure(rules, arguments.deals, arguments.samples, arguments.seed)
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
