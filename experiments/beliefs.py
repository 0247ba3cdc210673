"""How good `view.beliefs()` is, against the hands that were really held.

    python experiments/beliefs.py [RULES:AGENT ...] [--deals 600] [--seed 9000]

At a fifth of the turns with a choice in the first two rounds, it scores the chance of each unseen
tile in each other hand. The figure is its Brier score over that of counting every world alike.
"""

import argparse

import numpy as np
import pandas as pd

import dominosim

TABLES = [
    f"{rules}:{agent}"
    for rules in ("muggins", "dominican", "mexican-train")
    for agent in ("neural", "heuristic", "random")
]


def guesses(rules: str, agent: str, seed: int, samples: int) -> pd.DataFrame:
    """A row for each unseen tile and other seat, at some of one game's turns."""
    game, rng, rows = dominosim.Game(rules, seed=seed), np.random.default_rng(seed), []
    while not game.over and game.round < 2:
        if len(game.moves) > 1 and rng.random() < 0.2:
            view = game.view(game.turn)
            read, even = (view.beliefs(reads=reads, samples=samples) for reads in (True, False))
            for seat in read.columns[:-1]:
                held = read.index.isin([*map(str, game.hands[seat])])
                rows.append(np.column_stack([read[seat], even[seat], held]))
        game.play(game.ask(agent))
    return pd.DataFrame(
        np.concatenate(rows or [np.zeros((0, 3))]), columns=["read", "even", "held"]
    ).assign(deal_id=seed)


def report(table: str, deals: range, samples: int) -> None:
    rules, _, agent = table.partition(":")
    rows = pd.concat([guesses(rules, agent, seed, samples) for seed in deals])
    errors = (
        (rows[["read", "even"]].sub(rows.held, axis=0) ** 2).groupby(rows.deal_id.to_numpy()).sum()
    )
    ratio = errors.read.sum() / errors.even.sum()
    margin = 1.96 * (errors.read - ratio * errors.even).sem() / errors.even.mean()
    rows = rows.assign(tenth=np.minimum(rows.read * 10, 9).astype(int), off=rows.held - rows.read)
    tenths = dominosim.estimate(rows, "off", by="tenth")
    offs = " ".join(
        f"{100 * each.off:+.1f}±{50 * (each.high - each.low):.1f}" for each in tenths.itertuples()
    )
    print(
        f"{table}: {ratio:.3f} ± {margin:.3f}. The truth less each tenth, in points: {offs}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("tables", nargs="*", default=TABLES, metavar="RULES:AGENT")
    parser.add_argument("--deals", type=int, default=600)
    parser.add_argument("--seed", type=int, default=9000)
    parser.add_argument("--samples", type=int, default=2000)
    args = parser.parse_args()
    for table in args.tables:
        report(table, range(args.seed, args.seed + args.deals), args.samples)


if __name__ == "__main__":
    main()
