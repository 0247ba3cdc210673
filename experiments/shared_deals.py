"""How many games shared deals save against independent ones, for the same interval.

Run as `python experiments/shared_deals.py`. It prints a Markdown table.
"""

import argparse
import tempfile

import dominosim
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import resolve_rules
from dominosim._stats.groups import Mean

PAIRS = (("greedy", "random"), ("heuristic", "greedy"), ("neural", "heuristic"))


def saving(preset: str, agent: str, opponent: str, games: int, seed: int) -> str:
    lineup = [agent, *[opponent] * (resolve_rules(preset).players - 1)]
    with tempfile.TemporaryDirectory() as folder:
        dominosim.run(preset, lineup, games=games, seed=seed, out=folder, progress=False)
        rows = dominosim.load(folder).games.query("player == 0")
    luck = rows["win"].astype(float) - rows["win"].mean()
    # A game on a deal of its own would vary just as much, but its luck would cancel nobody's.
    shared = luck.groupby(rows["deal_id"]).sum() ** 2
    independent = (luck**2).groupby(rows["deal_id"]).sum()
    needed = Mean.of(shared.to_numpy(), independent.to_numpy(), len(shared)).points(0)
    return f"{1 - needed.value:z.0%} ± {100 * needed.reach:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print("| preset |", " | ".join(f"`{a}` against `{b}`" for a, b in PAIRS), "|")
    print("|---" * (len(PAIRS) + 1) + "|")
    for preset in PRESETS:
        cells = [saving(preset, *pair, arguments.games, arguments.seed) for pair in PAIRS]
        print(f"| `{preset}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
