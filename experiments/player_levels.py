"""How well `analyze`, `tune`, `ladder` and the bot do their jobs, on one thread.

    python experiments/player_levels.py [skill] [top] [person] [speed] [ladder] [manners]

The sizes and seeds are fixed in advance. All of it takes about a quarter of an hour.
"""

import argparse
import subprocess
import sys
import time
from itertools import count, pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from manners import DUTIES, audit
from scipy.stats import binomtest

import dominosim
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import resolve_rules
from dominosim_agents.bot import CHARACTERS

SEED = 909_000
GAMES = 30
SKILLS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
OPPONENTS = ("random", "greedy", "neural")
TRIALS = 8  # for each character, skill and opponent
QUIET: dict[str, Any] = {"threads": 1, "progress": False}
# A child's `ru_maxrss` would count its parent's memory.
MEASURED = """
import atexit, re, time
from dominosim._cli.app import main
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) >> 10
atexit.register(lambda: print(f"{time.process_time():.1f} CPU seconds, {peak()} MiB"))
main()
"""
PEOPLE = [
    ("muggins", 2, "greedy", 0.4, 20_000),
    ("muggins", 4, "greedy", 0.3, 10_000),
    ("dominican", 4, "heuristic", 0.6, 20_000),
    ("mexican-train", 4, "greedy", 0.3, 20_000),
    ("mexican-train-standard", 4, "heuristic", 0.4, 5000),
]
LADDERS: list[tuple[str, int, dict[str, object]]] = [
    ("muggins", 2, {"multiple": 3, "target": 150}),
    ("five-up", 4, {"teams": True, "hand": 6, "spinners": "first"}),
    ("block", 3, {"hand": 6}),
    ("mexican-train", 3, {"set": 9, "hand": 10, "rounds": 3}),
]


def share(hits: Any) -> str:
    low, high = binomtest(int(sum(hits)), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits)} of {len(hits)} ({low:.1%} to {high:.1%})"


def named_moves(folder: Path, preset: str, agents: list[str], games: int, seed: int) -> Any:
    """A log in which the first agent is another person in every `GAMES` games."""
    dominosim.run(preset, agents, games=games, seed=seed, log="moves", out=folder, **QUIET)
    run = dominosim.load(folder)
    seats = run.games.assign(name=(run.games.game_id // GAMES).where(run.games.player == 0, -1))
    return run.moves.merge(seats[["game_id", "seat", "name"]], how="left").fillna({"name": -1})


def people(scratch: Path, preset: str, agents: list[str], trials: int, seed: int) -> Any:
    moves = named_moves(scratch / f"{preset}-{seed}", preset, agents, trials * GAMES, seed)
    moves[moves.game_id < trials * GAMES].astype({"name": int}).to_parquet(scratch / "log")
    found = dominosim.analyze(scratch / "log", rules=preset, progress=False).players
    return found[found.name != "-1"].sort_values("name")


def skill(scratch: Path) -> None:
    seeds = count(SEED)
    for character in CHARACTERS:
        errors, covered = [], []
        for true, opponent in product(SKILLS, OPPONENTS):
            lineup = [f"bot:skill={true},slips={character}", opponent]
            found = people(scratch, "muggins", lineup, TRIALS, next(seeds))
            errors += list(found.skill - true)
            covered += list((found.skill_low <= true) & (true <= found.skill_high))
        print(
            f"{character}: within 0.1 {share(np.abs(errors) <= 0.1)}, covered {share(covered)}, "
            f"mean error {np.mean(errors):+.3f}, largest {np.abs(errors).max():.3f}",
            flush=True,
        )


def top(scratch: Path) -> None:
    """Whether the intervals hold the skills that the judge cannot see above."""
    for preset, others in (("muggins", 1), ("mexican-train", 3), ("dominican", 1)):
        for seed, (agent, true) in enumerate((("neural", 0.8), ("expert", 1)), SEED + 100):
            lineup = [agent, *["neural"] * others] * (1 + (preset == "dominican"))
            found = people(scratch, preset, lineup, 6, seed)
            covered = (found.skill_low <= true) & (true <= found.skill_high)
            print(f"{preset}, {agent}: {share(covered)}, from {found.skill_low.mean():.2f} up")


def person(_scratch: Path) -> None:
    for preset, players, agent, target, games in PEOPLE:
        table: dict[str, Any] = {"games": games, **QUIET}
        bot = dominosim.tune(preset, person=agent, win_rate=target, players=players, **table).agent
        found = dominosim.run(preset, [agent, *[bot] * (players - 1)], seed=SEED, **table).players
        rates = "{win_rate:.1%} ({low:.1%} to {high:.1%})".format(**found.iloc[0])
        print(f"{preset} for {players}, {agent} at {target:.0%}: {bot}, {rates}", flush=True)


def speed(scratch: Path) -> None:
    for games in (2500, 10_000):
        folder, file = scratch / str(games), scratch / f"{games}.csv"
        lineup = ["bot", "greedy"]
        dominosim.run("muggins", lineup, games=games, seed=SEED, log="moves", out=folder, **QUIET)
        for number, rows in enumerate(dominosim.load(folder).batches("moves")):
            rows.to_csv(file, index=False, mode="a", header=not number)
        for source in ([folder], [file, "--rules=muggins"]):
            words = ["analyze", *map(str, source), "--out", f"{source[0]}-analysis"]
            said = subprocess.check_output([sys.executable, "-c", MEASURED, *words], text=True)
            print(f"{source[0]}: {said.splitlines()[-1]}")


def ladder(_scratch: Path) -> None:
    for preset, players, options in LADDERS:
        table: dict[str, Any] = {"players": players, "options": options, **QUIET}
        started = time.process_time()
        fitted = dominosim.ladder(preset, **table)
        seconds, agents = time.process_time() - started, list(fitted.levels.agent)
        games = fitted.games // 10  # five levels have ten tables
        check = dominosim.tournament(preset, agents, games=games, seed=SEED, **table).head_to_head
        gaps = check.set_index(["opponent", "agent"]).loc[[*pairwise(agents)]]
        steps, reach = gaps.rating_gap, (gaps.rating_gap_high - gaps.rating_gap).max()
        print(
            f"{preset} {players} {options}: {seconds:.0f} CPU seconds. {fitted.answer} Again, in "
            f"{games:,} a table: {steps.round(1).tolist()} ± {reach:.1f}, the most "
            f"{steps.max() / steps.min() - 1:.1%} above the least"
        )


def manners(_scratch: Path) -> None:
    """100,000 games, over every preset, character and tenth of skill that does not search."""
    totals = np.zeros((2, len(DUTIES), 2), int)
    bots = [*product(range(9), CHARACTERS)]
    for seed, (preset, (tenth, character)) in enumerate(product(PRESETS, bots), SEED):
        bot = f"bot:skill={tenth / 10},slips={character}"
        totals[int(tenth >= 3)] += [*audit(resolve_rules(preset), bot, 232, seed).values()]
    for duty, (low, high) in zip(DUTIES, totals.swapaxes(0, 1), strict=True):
        print(f"{duty}: fails {low[0]} of {low[1]:,} below 0.3, and {high[0]} of {high[1]:,} above")


def main() -> None:
    every = (skill, top, person, speed, ladder, manners)
    parts = {part.__name__.replace("_", "-"): part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    for name in parser.parse_args().parts:
        with TemporaryDirectory() as scratch:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
