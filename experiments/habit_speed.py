# mypy: allow-untyped-decorators
"""What a Numba habit costs beside its base, in CPU time for Muggins with it in both seats."""

import statistics
import time
from typing import Any

import numba

import dominosim
from dominosim import kit

GAMES = {"greedy": 20_000, "heuristic": 2000, "neural": 500}
LAPS = 5


@numba.njit
def free_double(view: Any, index: int) -> bool:
    """A double that scores as much as any move."""
    move = kit.move_at(view, index)
    if not kit.is_double(move):
        return False
    for other in range(kit.move_count(view)):
        if kit.points(view, kit.move_at(view, other)) > kit.points(view, move):
            return False
    return True


def seconds(agent: object, games: int, backend: str = "scalar") -> float:
    start = time.process_time()
    dominosim.run("muggins", [agent] * 2, games=games, backend=backend, threads=1, progress=False)
    return time.process_time() - start


def main() -> None:
    for base, games in GAMES.items():
        habit = dominosim.habit(free_double, base)
        for backend in ("scalar", "lanes") if base == "greedy" else ("scalar",):
            # They take turns, as the machine's speed drifts. The first lap compiles.
            laps = [seconds(habit, games) / seconds(base, games, backend) for _ in range(LAPS + 1)]
            low, middle, high = statistics.quantiles(laps[1:])
            print(f"{base}, {backend}: {middle:.2f} times ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
