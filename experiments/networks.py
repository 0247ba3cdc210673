"""Train the shipped networks: the general ones over a mix of rules, and presets' own from those.

    python experiments/networks.py [NAME ...] [--scale 1] [--threads N]

The work is kept under results/runs/, and resumes. A larger `--scale` carries on from a smaller.
"""

import argparse
import time
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from rule_mix import every_table, random_rules

from dominosim._commands.learn.checkpoint import CHECKPOINT, resume, save_checkpoint
from dominosim._commands.learn.mix import RuleMix
from dominosim._commands.learn.trainer import Trainer, carried_over, untrained
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.rules import Rules
from dominosim._players.networks.files import SHIPPED, open_network
from dominosim._players.networks.formats import to_bytes
from dominosim._players.networks.trained import family_inputs

SEED = 2500
MIXED_RULES = 1200
PRESETS_SHARE = 0.3  # of a general network's training, for the presets at every table size

# Millions of positions. A general network's name says which rules it covers.
GENERAL = {
    "six-fives": ("line", 90),
    "six-plain": ("line", 45),
    "six-pairs": ("line", 80),
    "scoring": ("line", 50),
    "plain": ("line", 45),
    "train-round": ("train", 90),
    "train-game": ("train", 60),
}
OWN = {"muggins": 200, "mexican-train": 130}


def general_trainer(name: str, family: str) -> Trainer:
    def covered(rules: Rules) -> bool:
        return rules.family == family and family_inputs(rules).general_network(rules) == name

    mixed = islice(filter(covered, random_rules(SEED, family)), MIXED_RULES)
    presets = [*filter(covered, every_table())]
    shares = dict.fromkeys(presets, PRESETS_SHARE / len(presets))
    for rules in mixed:
        shares[rules] = shares.get(rules, 0) + (1 - PRESETS_SHARE) / MIXED_RULES
    start = replace(untrained(presets[0], SEED, by_tile=name.startswith("six-")), measure=None)
    return Trainer(RuleMix(shares), SEED, None, start)


def own_trainer(preset: str) -> Trainer:
    rules = resolve_rules(preset)
    general = open_network(str(SHIPPED / f"{family_inputs(rules).general_network(rules)}.npz"))
    return Trainer(RuleMix({rules: 1}), SEED, None, carried_over(general.network, rules))


def train(name: str, scale: float, threads: int) -> None:
    trainer = general_trainer(name, GENERAL[name][0]) if name in GENERAL else own_trainer(name)
    positions = 1e6 * scale * (GENERAL[name][1] if name in GENERAL else OWN[name])
    steps = round(positions / trainer.mix.positions / trainer.mix.step_games)
    checkpoint = Path(f"results/runs/network-{name}", CHECKPOINT)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    if not resume(trainer, checkpoint, steps, print):
        raise SystemExit(f"{checkpoint} is further on than that.")
    started = time.process_time()
    with closing(trainer):
        trainer.seat(threads)
        while trainer.step < steps:
            trainer.advance()
            if trainer.step % 1000 == 0 or trainer.step == steps:
                save_checkpoint(trainer, checkpoint)
    (SHIPPED / f"{name}.npz").write_bytes(to_bytes(trainer.network()))
    print(f"{name}: {trainer.games:,} games, {time.process_time() - started:.0f} CPU s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("names", nargs="*", default=[*GENERAL, *OWN], metavar="NAME")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of games")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    for name in args.names:
        train(name, args.scale, args.threads)


if __name__ == "__main__":
    main()
