"""CPU time and peak memory of a long run against one a tenth as long, and of analysing each.

    python experiments/scale.py [--games 100M] [--threads N] [--folder DIR]

Each figure is of a whole `dominosim` process, start-up included. Needs Linux or macOS, and at
100 million games about 2 GB of disk, which is freed afterwards.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from dominosim._base.inputs import parse_games
from dominosim._base.text import format_table

# The moves table has about a hundred rows for each one in the games table.
MOVES_SHARE = 100
# `advantage` plays its own games, since it needs the rounds table.
LEAD_SHARE = 20


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(*arguments: object) -> Cost:
    command = [sys.executable, "-m", "dominosim", *map(str, arguments)]
    print("dominosim", *arguments, file=sys.stderr)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("That command failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def costs(games: int, folder: Path, flags: list[str]) -> dict[str, tuple[int, Cost]]:
    """Return the number of games and the cost of each task."""
    run = ["run", "muggins", "greedy", "greedy", *flags]
    played = [*run, "--games", games, "--out", folder / "run"]
    logged = [*run, "--games", games // MOVES_SHARE, "--log", "moves", "--out", folder / "moves"]
    lead = ["advantage", "muggins", "greedy", *flags, "--out", folder / "lead"]
    lead += ["--games", games // LEAD_SHARE]
    return {
        "run": (games, measure(*played)),
        "run, already stored": (games, measure(*played)),
        "report on it": (games, measure("report", folder / "run")),
        "run --log moves": (games // MOVES_SHARE, measure(*logged)),
        "advantage": (games // LEAD_SHARE, measure(*lead)),
        "advantage, already stored": (games // LEAD_SHARE, measure(*lead)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=parse_games, default="100M", help="the longer run")
    parser.add_argument("--threads")
    parser.add_argument("--folder", help="where to store the runs meanwhile")
    given = parser.parse_args()
    flags = ["--threads", given.threads] if given.threads else []
    with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
        # Compiling would count against the first run alone.
        measure("run", "muggins", "greedy", "greedy", "--games", 1, "--out", Path(scratch, "warm"))
        short = costs(given.games // 10, Path(scratch, "short"), flags)
        long = costs(given.games, Path(scratch, "long"), flags)
    rows = []
    for task, (games, cost) in long.items():
        tenth = short[task][1]
        rows.append(
            {
                "task": task,
                "games": f"{games:,}",
                "CPU seconds": f"{cost.seconds:.1f}",
                "at a tenth": f"{tenth.seconds:.1f}",
                "time ratio": f"{cost.seconds / tenth.seconds:.2f}",
                "peak MB": f"{cost.megabytes:.0f}",
                "MB at a tenth": f"{tenth.megabytes:.0f}",
                "memory ratio": f"{cost.megabytes / tenth.megabytes:.2f}",
            }
        )
    print(format_table(rows))


if __name__ == "__main__":
    main()
