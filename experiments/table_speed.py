"""Measure the CPU time and the peak memory of loading a run and of deriving its tables.

Each measure has a process of its own. The runs are kept under results/runs/table-speed/.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import dominosim
from dominosim import Batches, StoredRun

FOLDER = Path(__file__).resolve().parent.parent / "results" / "runs" / "table-speed"
RUNS = {
    "first rounds": ("muggins", 2, 1_000_000, "games"),
    "muggins": ("muggins", 2, 100_000, "moves"),
    "train": ("mexican-train", 4, 20_000, "moves"),
    "full train": ("mexican-train-standard", 4, 2000, "moves"),
}


def read(table: Batches) -> str:
    return f"{sum(map(len, table)):,} rows"


def load(table: Batches) -> str:
    return f"{table.to_pandas().memory_usage(deep=True).sum() / 1e6:,.0f} MB of rows"


def write(table: Batches) -> str:
    with tempfile.TemporaryDirectory() as folder:
        return f"{table.to_parquet(Path(folder, 'rows.parquet')).stat().st_size / 1e6:,.0f} MB file"


def estimate(table: Batches) -> str:
    return f"{len(dominosim.estimate(table, 'win', by='tile'))} groups"


Table = Callable[..., Batches]
MEASURES: dict[str, tuple[str, Table, Callable[[Batches], str]]] = {
    "hands": ("first rounds", StoredRun.hands, load),
    "moves": ("muggins", lambda run, games: run.batches("moves", games=games), load),
    "choices": ("muggins", StoredRun.choices, read),
    "train-choices": ("train", StoredRun.choices, read),
    "full-train-choices": ("full train", StoredRun.choices, read),
    "choices-to-parquet": ("muggins", StoredRun.choices, write),
    "choices-estimate": ("muggins", StoredRun.choices, estimate),
}


def measure(name: str) -> None:
    run_name, table, use = MEASURES[name]
    run, games = dominosim.load(FOLDER / run_name), RUNS[run_name][2]
    use(table(run, games=2))  # loads the kernels
    started = time.process_time()
    made = use(table(run, games=games))
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"{name}: {seconds:.1f} s, {games / seconds:,.0f} games/s, peak {peak:,.0f} MB, {made}")


def main(names: list[str]) -> None:
    for name in names or MEASURES:
        run_name = MEASURES[name][0]
        rules, players, games, log = RUNS[run_name]
        play = ["run", rules, *["greedy"] * players, f"--games={games}", f"--log={log}"]
        command = [sys.executable, "-m", "dominosim", *play, f"--out={FOLDER / run_name}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        subprocess.run([sys.executable, __file__, "--one", name], check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        measure(sys.argv[2])
    else:
        main(sys.argv[1:])
