"""How well `analyze`, `ladder` and the bot's human slips do their jobs, on one thread.

    python experiments/player_levels.py [skill] [win-rate] [ranking] [speed] [ladder] [blunders]

The sizes and seeds are fixed in advance. All of it takes about ten minutes.
"""

import argparse
import subprocess
import sys
import time
import warnings
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.stats import binom, binomtest
from slip_audit import audit

import dominosim

SEED = 909_000
GAMES = 30
SKILLS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
OPPONENTS = ("random", "greedy", "neural")
TRIALS = 50  # for each skill and opponent
QUIET: dict[str, Any] = {"threads": 1, "progress": False}
# A child's `ru_maxrss` would count its parent's memory.
MEASURED = """
import atexit, re, time
from dominosim._cli.app import main
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) >> 10
atexit.register(lambda: print(f"{time.process_time():.1f} CPU seconds, {peak()} MiB"))
main()
"""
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
    near, covered, errors = [], [], []
    for index, true in enumerate(SKILLS):
        for seed, opponent in enumerate(OPPONENTS, SEED + 10 * index):
            found = people(scratch, "muggins", [f"bot:skill={true}", opponent], TRIALS, seed)
            near += list(abs(found.skill - true) <= 0.1)
            errors += list(abs(found.skill - true))
            covered += list((found.skill_low <= true) & (true <= found.skill_high))
        last = slice(-TRIALS * len(OPPONENTS), None)
        print(f"skill {true}: within 0.1 {share(near[last])}, covered {share(covered[last])}")
    print(f"all: within 0.1 {share(near)}, covered {share(covered)}")
    print(f"nine errors in ten are under {np.quantile(errors[: last.start], 0.9):.3f}, below 0.8")


def win_rate(_scratch: Path) -> None:
    """The games from which on the win rate is between its neighbours' nine times in ten."""
    rates = {}
    for each in (0.1, *SKILLS):
        lineup = [f"bot:skill={each}", "greedy"]
        played = dominosim.run("muggins", lineup, games=20_000, seed=SEED, **QUIET)
        rates[each] = played.players.win_rate[0]
    games, skills = np.arange(1, 5000), list(rates)
    for lower, true, upper in zip(skills, skills[1:], skills[2:], strict=False):
        wins = binom(games, rates[true])
        near = wins.cdf(games * rates[upper]) - wins.cdf(np.ceil(games * rates[lower]) - 1)
        needed = games[near < 0.9].max() + 1
        print(f"skill {true}: wins {rates[true]:.1%}, and needs {needed} games")


def ranking(scratch: Path) -> None:
    agents = ("random", "greedy", "heuristic", "expert")
    for preset, others, trials in (("muggins", 1, 10), ("mexican-train", 3, 20)):
        found = [
            people(scratch, preset, [agent, *["heuristic"] * others], trials, seed)
            for seed, agent in enumerate(agents, SEED + 100)
        ]
        for column, sign in (("loss", -1), ("skill", 1)):
            levels = [sign * each[column].to_numpy() for each in found]
            print(f"{preset}, mean {column}:", *(f"{abs(each.mean()):.4f}" for each in levels))
            for (low, high), pair in zip(pairwise(levels), pairwise(agents), strict=True):
                print(f"  {pair[1]} above {pair[0]}: {share(high > low)}")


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


def blunders(_scratch: Path) -> None:
    human = [f"bot:skill={each},slips=human" for each in (0, 0.25, 0.5, 0.75, 1)]
    for agent, games in [("beginner", 2000), ("medium", 2000), *((bot, 20_000) for bot in human)]:
        print(f"{agent}, in both seats of {games:,} games: {audit('muggins', agent, games, SEED)}")


def main() -> None:
    every = (skill, win_rate, ranking, speed, ladder, blunders)
    parts = {part.__name__.replace("_", "-"): part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    warnings.filterwarnings("ignore", ".*`dominosim learn`")
    for name in parser.parse_args().parts:
        with TemporaryDirectory() as scratch:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
