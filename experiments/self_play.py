"""The speed of self-play beside `baseline.c`, between the back ends, and on two threads.

    python experiments/self_play.py [--seconds 2] [--repeats 9] [--against PYTHON]

Programs that are compared take turns, and each figure is the median of those pairs, with their
quartiles, so that a slow spell hits both alike. `--against` names the interpreter of another
installation, such as an earlier release, to compare `--log moves` with.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import resolve_rules
from dominosim._jit.lanes import WIDTH

REFERENCE = Path(__file__).with_name("baseline.c")
# How to hold Numba and the C compiler to each set of instructions.
TARGETS = {
    "this processor": ({}, "native"),
    "AVX2": (
        {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+fma"},
        "x86-64-v3",
    ),
}
_FLAT, _PYTHON = (
    "montecarlo:evaluator=score,samples=64",
    f"{REFERENCE.with_name('first_move.py')}:agent",
)
COSTLY = [
    ("muggins", ["expectimax", "montecarlo"]),
    ("mexican-train", ["expectimax", "montecarlo"] * 2),
    ("muggins", [_FLAT, "greedy"]),
    ("mexican-train", [_FLAT, *["greedy"] * 3]),
    ("muggins", [_PYTHON] * 2),
]
# Each installation is timed in a process of its own, which answers one request a line.
_TIMER = """
import json, sys, tempfile, time, dominosim
for preset, players, how in map(json.loads, sys.stdin):
    agents = how.pop("agents", ["greedy"] * players)
    with tempfile.TemporaryDirectory() as out:
        cpu, wall = time.process_time(), time.perf_counter()
        dominosim.run(preset, agents, out=out, progress=False, **how)
        print(json.dumps([time.process_time() - cpu, time.perf_counter() - wall]), flush=True)
"""

Rate = Callable[[int], float]  # given a number of games: how many are played in a second


@contextmanager
def timer(python: str, variables: dict[str, str]) -> Iterator[Callable[..., Rate]]:
    """Give a way to time greedy self-play, with its tables written and summarised."""
    with subprocess.Popen(
        [python, "-P", "-c", _TIMER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | variables,
        text=True,
    ) as process:

        def rate(preset: str, clock: int, how: dict[str, object], games: int) -> float:
            assert process.stdin is not None
            assert process.stdout is not None
            request = [preset, usual_players(preset), {"threads": 1, "games": games} | how]
            print(json.dumps(request), file=process.stdin, flush=True)
            return games / float(json.loads(process.stdout.readline())[clock])

        yield lambda preset, wall=False, **how: partial(rate, preset, wall, how)


def usual_players(preset: str) -> int:
    return resolve_rules(preset).players


def reference_rate(program: Path, preset: str, games: int) -> float:
    return float(subprocess.check_output([str(program), preset, str(games)]).split()[0])


def side_by_side(name: str, one: Rate, other: Rate, given: argparse.Namespace) -> None:
    sizes = []
    for rate in (one, other):
        rate(8)  # this one compiles
        sizes.append(int(rate(int(rate(int(rate(200) / 10)) / 2)) * given.seconds))
    pairs = [(one(sizes[0]), other(sizes[1])) for _ in range(given.repeats)]
    low, middle, high = quantiles(first / second for first, second in pairs)
    first, second = map(median, zip(*pairs, strict=True))
    print(
        f"{name}: {first:,.0f} against {second:,.0f} games a second,"
        f" {middle:.2f} times ({low:.2f} to {high:.2f})",
        flush=True,
    )


def against_c(given: argparse.Namespace) -> None:
    targets = TARGETS if platform.machine() == "x86_64" else dict([*TARGETS.items()][:1])
    for target, (variables, architecture) in targets.items():
        with tempfile.TemporaryDirectory() as folder, timer(sys.executable, variables) as own:
            program = Path(folder, "baseline")
            flags = ["-O3", f"-march={architecture}", "-o", str(program)]
            subprocess.run([os.environ.get("CC", "cc"), *flags, str(REFERENCE)], check=True)
            for preset in ("muggins", "mexican-train"):
                reference = partial(reference_rate, program, preset)
                side_by_side(f"{preset}, {target}, against C", own(preset), reference, given)
            for preset, agents in () if variables else COSTLY:
                reference = partial(reference_rate, program, preset)
                name = f"{preset}, C against {' '.join(Path(each).name for each in agents)}"
                side_by_side(name, reference, own(preset, agents=agents), given)


def measure(given: argparse.Namespace) -> None:
    print(f"This processor has {WIDTH} lanes.")
    against_c(given)
    with timer(sys.executable, {}) as own:
        for preset in PRESETS:
            backends = (own(preset, backend=name) for name in ("lanes", "scalar"))
            side_by_side(f"{preset}, lanes against scalar", next(backends), next(backends), given)
        for log in ("games", "rounds", "moves"):
            two, one = (own("muggins", wall=True, log=log, threads=n) for n in (2, 1))
            side_by_side(f"muggins, --log {log}, two threads against one", two, one, given)
        side_by_side(
            "muggins, --log games against moves", own("muggins"), own("muggins", log="moves"), given
        )
        python = partial(own, "muggins", wall=True, agents=[_PYTHON] * 2, scheduler="processes")
        side_by_side(
            "a Python agent, two cores against one", python(threads=2), python(threads=1), given
        )
        if given.against:
            with timer(given.against, {}) as other:
                for threads, clock in ((1, "CPU"), (2, "wall")):
                    now, then = (
                        each("muggins", wall=threads > 1, log="moves", threads=threads)
                        for each in (own, other)
                    )
                    name = f"--log moves on {threads} by the {clock} clock, against the other"
                    side_by_side(name, now, then, given)


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=(description or "").splitlines()[0])
    parser.add_argument("--seconds", type=float, default=2, help="about how long each timing is")
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--against", metavar="PYTHON", help="of another installation")
    return parser.parse_args()


if __name__ == "__main__":
    measure(arguments(__doc__))
