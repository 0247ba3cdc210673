"""Play the published studies, and write each one's tables and provenance to results/NAME/.

The games are kept under results/runs/studies/, so a study that is stopped carries on.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import chains
import doubles
import leads
import points
from publish import Bench, Study, play_file, publish

import dominosim

HERE = Path(__file__).resolve().parent
RESULTS = HERE.parent.parent / "results"
STUDIES: dict[str, Study] = {
    **{file.stem: partial(play_file, file) for file in sorted(HERE.glob("*.toml"))},
    **{module.__name__: module.study for module in (leads, points, doubles, chains)},
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python experiments/studies", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(STUDIES)}")
    parser.add_argument("--games", type=int, help="the size of every run; needs --out")
    parser.add_argument("--out", type=Path, help="the folder to write to, in place of results/")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in STUDIES]:
        parser.error(f"there is no study '{unknown[0]}'. Choose from: {', '.join(STUDIES)}.")
    if arguments.games is not None and not arguments.out:
        parser.error("--games would replace the published results. Give a folder as --out.")
    out = arguments.out or RESULTS
    for name in arguments.names or STUDIES:
        print(f"Study: {name}", file=sys.stderr)
        bench = Bench(out / "runs" / "studies" / name, arguments.games, arguments.threads)
        try:
            publish(STUDIES[name], bench, out / name)
        except dominosim.StorageError as error:
            parser.exit(2, f"{error}\nTo play this study anew, delete '{bench.folder}'.\n")
        except dominosim.DominosimError as error:
            parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
