"""How fast dominosim plays and starts, beside other programs.

    python experiments/speed.py [--reference PROGRAM] [--seconds 4] [--repeats 5]

Run it on a quiet machine. Programs that are compared take turns, and each figure is the median
of the repeats, so that a slow spell hits them alike. The peers come with the `bench` extra.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from statistics import median

import env_speed

import dominosim

# Each preset's players, and about how many games fill a second.
TABLES = {"muggins": (2, 150_000), "mexican-train": (4, 300_000)}


def timed_run(preset: str, games: int, threads: int) -> tuple[float, float]:
    """CPU and wall seconds of greedy self-play, with the games table written."""
    agents = ["greedy"] * TABLES[preset][0]
    with tempfile.TemporaryDirectory() as folder:
        cpu, wall = time.process_time(), time.perf_counter()
        dominosim.run(preset, agents, games=games, out=folder, threads=threads, progress=False)
        return time.process_time() - cpu, time.perf_counter() - wall


def self_play(preset: str, seconds: float, repeats: int, reference: str | None) -> None:
    games = int(TABLES[preset][1] * seconds)
    timed_run(preset, 1000, 1)
    rates, gains, others = [], [], []
    for _ in range(repeats):
        if reference:
            others.append(
                float(subprocess.check_output([reference, preset, str(games)]).split()[0])
            )
        cpu, wall = timed_run(preset, games, 1)
        rates.append(games / cpu)
        gains.append(2 * wall / timed_run(preset, 2 * games, 2)[1])
    print(
        f"{preset}: {median(rates):,.0f} games a CPU second; two threads give {median(gains):.2f}x"
    )
    if reference:
        ratios = sorted(rate / other for rate, other in zip(rates, others, strict=True))
        print(
            f"  the reference: {median(others):,.0f}; dominosim is {median(ratios):.2f} of it"
            f" ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        )


def own_tile_time(players: int) -> float:
    agents = ["random"] * players
    with tempfile.TemporaryDirectory() as folder:
        dominosim.run("block", agents, games=20_000, out=folder, log="rounds", progress=False)
        rounds = dominosim.load(folder).rounds
    tiles = players * (7 - rounds.tiles_left.mean())
    with tempfile.TemporaryDirectory() as folder:
        games, start = 1_000_000, time.process_time()
        dominosim.run("block", agents, games=games, out=folder, threads=1, progress=False)
        return float((time.process_time() - start) / games / tiles)


def dominoes_game() -> int:
    game, tiles = import_module("dominoes").Game.new(), 0
    while game.result is None:
        game.make_move(*random.choice(game.valid_moves))
        tiles += 1
    return tiles


def peer_tile_time(game: Callable[[], int]) -> float:
    tiles, start = 0, time.process_time()
    while (spent := time.process_time() - start) < 2:
        tiles += game()
    return spent / tiles


def peers() -> None:
    """Random block games, per tile placed. The peers store nothing."""
    games: dict[str, tuple[int, Callable[[], int]]] = {}
    if find_spec("pyspiel"):
        games["OpenSpiel"] = (2, env_speed.openspiel_episode(observe=False))
    if find_spec("dominoes"):
        games["dominoes"] = (4, dominoes_game)
    for name, (players, game) in games.items():
        own, theirs = own_tile_time(players), peer_tile_time(game)
        print(
            f"block, {players} players: {own * 1e9:,.0f} ns a tile;"
            f" {name} {theirs * 1e9:,.0f} ns, {theirs / own:,.0f} times as long"
        )


def command_seconds(arguments: str, cache: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "dominosim", *arguments.split()],
            cwd=folder,
            env=os.environ | {"NUMBA_CACHE_DIR": cache},
            capture_output=True,
            check=True,
        )
        return time.perf_counter() - start


def start_up() -> None:
    for agents in ("greedy random", "montecarlo expectimax"):
        with tempfile.TemporaryDirectory() as cache:
            first, *later = (
                command_seconds(f"run muggins {agents} --games 2", cache) for _ in range(4)
            )
        print(f"run with {agents}: {first:.1f} s the first time, then {median(later):.1f} s")
    print(f"--help: {median(command_seconds('--help', '') for _ in range(5)):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument(
        "--reference", help="a program that takes PRESET GAMES and first prints games a CPU second"
    )
    parser.add_argument("--seconds", type=float, default=4, help="about how long each timing is")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    for preset in TABLES:
        self_play(preset, args.seconds, args.repeats, args.reference)
    peers()
    for name, steps in env_speed.measure().items():
        print(f"environment, {name}: {steps:,.0f} steps a CPU second")
    start_up()


if __name__ == "__main__":
    main()
