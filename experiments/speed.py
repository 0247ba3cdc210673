"""How fast dominosim plays and starts, beside other programs.

    python experiments/speed.py [--seconds 2] [--repeats 9] [--against PYTHON]

Run it on a quiet machine. It starts with `self_play.py`, whose flags these are. The peers come with
the `bench` extra.
"""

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
import self_play

import dominosim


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
    self_play.measure(self_play.arguments(__doc__))
    peers()
    for name, steps in env_speed.measure().items():
        print(f"environment, {name}: {steps:,.0f} steps a CPU second")
    start_up()


if __name__ == "__main__":
    main()
