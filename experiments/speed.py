"""How fast dominosim plays and starts, beside other programs.

    python experiments/speed.py [--seconds 1] [--repeats 5]

Run it on a quiet machine, with the `bench` extra. It stores its figures in results/speed.csv, and
rewrites their table in docs/reference/performance.md.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from statistics import median

import env_speed
import pandas as pd
from self_play import Figure, Pairing, against_c, against_itself, timer

ROOT = Path(__file__).parents[1]
STORED, PAGE = ROOT / "results/speed.csv", ROOT / "docs/reference/performance.md"
HEADING = "| games of | a second | beside | a second | ratio |"


def dominoes_game() -> None:
    game = import_module("dominoes").Game.new()
    while game.result is None:
        game.make_move(*random.choice(game.valid_moves))


def peer_rate(game: Callable[[], object], games: int) -> float:
    start = time.process_time()
    for _ in range(games):
        game()
    return games / (time.process_time() - start)


def against_peers() -> Iterator[Pairing]:
    """The peers store nothing."""
    peers: dict[str, tuple[int, Callable[[], object]]] = {
        "OpenSpiel's": (2, env_speed.openspiel_episode(observe=False)),
        "`dominoes`": (4, dominoes_game),
    }
    with timer({}) as own:
        for name, (players, game) in peers.items():
            ours = own("block", agents=["random"] * players)
            what = f"random `block`, {players} players"
            yield Pairing(what, name, ours, partial(peer_rate, game))


def _rounded(number: float, digits: int) -> str:
    return f"{float(f'{number:.{digits}g}'):,.10g}"


def row_of(figure: Figure) -> str:
    ratios = [figure.ratio, figure.low, figure.high]
    if figure.ratio < 0.5:
        shown = [f"1/{_rounded(1 / each, 3 if each < 0.01 else 2)}" for each in ratios]
    else:
        shown = [f"{each:.2f}" if each < 10 else _rounded(each, 2) for each in ratios]
    cells = [figure.what, _rounded(figure.rate, 2), figure.beside, _rounded(figure.other_rate, 2)]
    return f"| {' | '.join(cells)} | {shown[0]} ({shown[1]} to {shown[2]}) |"


def with_stored_table(page: str) -> str:
    rows = [row_of(Figure(*row)) for row in pd.read_csv(STORED).itertuples(index=False)]
    table = "\n".join([HEADING, "|---" * 5 + "|", *rows])
    return re.sub(re.escape(HEADING) + r"(\n\|.*)+", lambda _: table, page)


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
    parser.add_argument("--seconds", type=float, default=1.0, help="for each turn")
    parser.add_argument("--repeats", type=int, default=5)
    given, figures = parser.parse_args(), []
    for pairing in chain(against_c(), against_itself(), against_peers()):
        figures.append(pairing.measure(given.seconds, given.repeats))
        print(row_of(figures[-1]), flush=True)
    pd.DataFrame(figures).to_csv(STORED, index=False, float_format="%.4g")
    PAGE.write_text(with_stored_table(PAGE.read_text("utf-8")), "utf-8")
    start_up()


if __name__ == "__main__":
    main()
