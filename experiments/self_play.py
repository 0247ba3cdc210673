"""The speed of self-play beside `baseline.c`, between the back ends, and on two threads.

Programs that are compared take turns, and each figure is the median of those pairs, with their
quartiles, so that a slow spell hits both alike.
"""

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
from typing import NamedTuple

from dominosim._engine.rulebook import resolve_rules
from dominosim._jit.lanes import WIDTH

REFERENCE = Path(__file__).with_name("baseline.c")
# How to hold Numba and the C compiler to each set of instructions.
TARGETS = {
    "AVX-512" if WIDTH == 32 else "this processor": ({}, "native"),
    "AVX2": (
        {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+fma"},
        "x86-64-v3",
    ),
}
_FLAT, _PYTHON = (
    "montecarlo:evaluator=score,samples=64",
    f"{REFERENCE.with_name('first_move.py')}:agent",
)
COSTLY = {
    "`expectimax` against `montecarlo`": ("muggins", ["expectimax", "montecarlo"]),
    "two of each": ("mexican-train", ["expectimax", "montecarlo"] * 2),
    f"`{_FLAT}` against `greedy`": ("muggins", [_FLAT, "greedy"]),
    "the same against three": ("mexican-train", [_FLAT, *["greedy"] * 3]),
    "two Python agents that take the first move": ("muggins", [_PYTHON] * 2),
}
# Each set of instructions is timed in a process of its own, which answers one request a line.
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
def timer(variables: dict[str, str]) -> Iterator[Callable[..., Rate]]:
    """Give a way to time greedy self-play, with its tables written and summarised."""
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _TIMER],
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


def games_in(seconds: float, rate: Rate) -> int:
    """A short run is mostly fixed costs, so they grow until one lasts half as long."""
    rate(8)  # this one compiles
    games = 100
    while (wanted := int(rate(games) * seconds)) > 2 * games:
        games = wanted
    return wanted


class Figure(NamedTuple):
    """Two rates a second, and the first over the second with its quartiles."""

    what: str
    beside: str
    rate: float
    other_rate: float
    ratio: float
    low: float
    high: float


class Pairing(NamedTuple):
    what: str
    beside: str
    one: Rate
    other: Rate

    def measure(self, seconds: float, repeats: int) -> Figure:
        sizes = [games_in(seconds, rate) for rate in (self.one, self.other)]
        pairs = [(self.one(sizes[0]), self.other(sizes[1])) for _ in range(repeats)]
        low, middle, high = quantiles(first / second for first, second in pairs)
        first, second = map(median, zip(*pairs, strict=True))
        return Figure(self.what, self.beside, first, second, middle, low, high)


def against_c() -> Iterator[Pairing]:
    """Each must be measured before the next is asked for."""
    targets = TARGETS if platform.machine() == "x86_64" else dict([*TARGETS.items()][:1])
    for target, (variables, architecture) in reversed(targets.items()):
        with tempfile.TemporaryDirectory() as folder, timer(variables) as own:
            program = Path(folder, "baseline")
            flags = ["-O3", f"-march={architecture}", "-o", str(program)]
            subprocess.run([os.environ.get("CC", "cc"), *flags, str(REFERENCE)], check=True)
            for preset in ("muggins", "mexican-train"):
                reference = partial(reference_rate, program, preset)
                yield Pairing(f"greedy `{preset}`, {target}", "C", own(preset), reference)
            for name, (preset, agents) in () if variables else COSTLY.items():
                reference = partial(reference_rate, program, preset)
                yield Pairing(f"`{preset}`, {name}", "C", own(preset, agents=agents), reference)


def against_itself() -> Iterator[Pairing]:
    with timer({}) as own:
        for preset in ("muggins", "mexican-train"):
            lanes, scalar = (own(preset, backend=name) for name in ("lanes", "scalar"))
            yield Pairing(f"greedy `{preset}` in lanes", "`scalar`", lanes, scalar)
        moves = own("muggins", log="moves")
        yield Pairing("greedy `muggins`, `--log moves`", "`--log games`", moves, own("muggins"))
        for log in ("games", "rounds", "moves"):
            two, one = (own("muggins", wall=True, log=log, threads=n) for n in (2, 1))
            yield Pairing(f"two threads, `--log {log}`", "one", two, one)
        python = partial(own, "muggins", wall=True, agents=[_PYTHON] * 2, scheduler="processes")
        yield Pairing(
            "Python agents on two cores, starting the workers",
            "one",
            python(threads=2),
            python(threads=1),
        )
