"""Play the published studies, and write each one's tables and provenance to results/NAME/.

The games are kept under results/runs/studies/, so a study that is stopped carries on.
"""

import argparse
import json
import os
import sys
from functools import partial
from pathlib import Path

import best_response
import chains
import doubles
import leads
import passes
import peers
import points
import reading
from publish import PROVENANCE, Bench, Study, play_file, publish

import dominosim

HERE = Path(__file__).resolve().parent
RESULTS = HERE.parent.parent / "results"
QUICK_GAMES = 4
STUDIES: dict[str, Study] = {
    **{file.stem: partial(play_file, file) for file in sorted(HERE.glob("*.toml"))},
    **{
        module.__name__.replace("_", "-"): module.study
        for module in (leads, points, passes, doubles, chains, best_response, reading, peers)
    },
}


def cpu_minutes(name: str) -> float:
    """What a study took when it was last published."""
    record = RESULTS / name / PROVENANCE
    return json.loads(record.read_text())["cpu_seconds"] / 60 if record.exists() else 0.0


def forecast(names: list[str], threads: int) -> str:
    lines = [f"{cpu_minutes(name):7.1f}  {name}" for name in names]
    total = sum(map(cpu_minutes, names))
    return "\n".join(
        [
            "CPU minutes for each study from the start, on the machine that published it:",
            *lines,
            f"That is {total:.0f} CPU minutes, or about {total / threads:.0f} minutes on {threads} "
            f"thread{'s' * (threads > 1)}. Ctrl-C stops, and the same command carries on.",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python experiments/studies", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(STUDIES)}")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--games", type=int, help="the size of every run; needs --out")
    size.add_argument(
        "--quick", action="store_true", help=f"{QUICK_GAMES} games a run, into results/runs/quick/"
    )
    parser.add_argument("--out", type=Path, help="the folder to write to, in place of results/")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--time", action="store_true", help="only say how long it takes")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in STUDIES]:
        parser.error(f"there is no study '{unknown[0]}'. Choose from: {', '.join(STUDIES)}.")
    if arguments.games is not None and not arguments.out:
        parser.error("--games would replace the published results. Give a folder as --out.")
    for flag in ("games", "threads"):
        if (given := getattr(arguments, flag)) is not None and given < 1:
            parser.error(f"--{flag} must be 1 or more, not {given}.")
    names = arguments.names or [*STUDIES]
    games = QUICK_GAMES if arguments.quick else arguments.games
    out = arguments.out or (RESULTS / "runs" / "quick" if arguments.quick else RESULTS)
    if arguments.time or not games:
        print(forecast(names, arguments.threads or os.cpu_count() or 1), flush=True)
    if arguments.time:
        return
    for number, name in enumerate(names, 1):
        print(f"Study {number} of {len(names)}: {name}", file=sys.stderr)
        bench = Bench(out / "runs" / "studies" / name, games, arguments.threads)
        try:
            publish(STUDIES[name], bench, out / name)
        except KeyboardInterrupt:
            parser.exit(130, "\nStopped. Run the same command to carry on.\n")
        except dominosim.StorageError as error:
            parser.exit(2, f"{error}\nTo play this study anew, delete '{bench.folder}'.\n")
        except dominosim.DominosimError as error:
            parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
