"""The research kit on one core, by CPU time, beside the plain ways to do the same.

With `--before PYTHON`, the plain ways are timed in the dominosim that that interpreter has.
`env_speed.py` has the environments.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import dominosim
from dominosim import Game, View, rl

SEARCH = f"{Path(__file__).parents[1] / 'examples' / 'numba_search.py'}:search"
SAMPLES = 200


def seconds_each(work: Callable[[Any], object], items: Sequence[Any], laps: int = 5) -> float:
    """The best lap, after a call that compiles. Even CPU time swells on a busy machine."""
    work(items[0])
    times = []
    for _ in range(laps):
        start = time.process_time()
        for item in items:
            work(item)
        times.append((time.process_time() - start) / len(items))
    return min(times)


def choices(deals: int = 4) -> Iterator[Game]:
    """Every position with a choice in some Muggins games between greedy players."""
    for deal in range(deals):
        game = Game("muggins", deal=deal)
        while not game.over:
            if len(game.moves) > 1:
                yield game.copy()
            game.play(game.ask("greedy"))


def play(agents: list[Any], games: int, **more: Any) -> dominosim.Result:
    return dominosim.run("muggins", agents, games=games, threads=1, progress=False, **more)


def two_layers() -> Callable[[Any, Any], Any]:
    rng = np.random.default_rng(0)
    first, second = (rng.normal(size=size).astype(np.float32) for size in ((183, 128), (128, 112)))

    def policy(observations: Any, masks: Any) -> Any:
        return np.where(masks, np.maximum(observations @ first, 0) @ second, -np.inf).argmax(axis=1)

    return policy


def plain_ways() -> dict[str, float]:
    """Seconds for a position or a game, using only what the first release had."""
    games, policy = [*choices()], two_layers()

    def rebuild(view: View) -> View:
        known = {name: getattr(view, name) for name in ("seat", "hand", "history", "scores")}
        return View.from_history("muggins", **known)

    def singly(view: View, rng: object) -> dominosim.Move:
        seen = rl.encode(view)
        return rl.decode(view, policy(seen["observation"][None], seen["action_mask"][None])[0])

    with tempfile.TemporaryDirectory() as out:
        play(["greedy", "random"], 10, log="moves", out=out)

        def encode_game(game_id: int) -> object:
            views = (position.view() for position in dominosim.replay(out, game_id))
            return [rl.encode(view) for view in views if view.moves]

        return {
            "from_history": seconds_each(rebuild, [game.view() for game in games], 3),
            "ask": seconds_each(lambda game: game.ask("greedy"), games),
            "policy": seconds_each(lambda n: play([singly, "greedy"], n), [200], 3) / 200,
            "examples": seconds_each(encode_game, range(10), 3),
        }


def read_examples(folder: str) -> dict[str, float]:
    """Run in a process of its own, whose peak memory is then that of reading."""
    next(dominosim.load(folder).examples())
    start = time.process_time()
    rows = sum(len(batch["action"]) for batch in dominosim.load(folder).examples())
    seconds = time.process_time() - start
    # `getrusage` would give the parent's peak, if that is higher.
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return {"seconds": seconds, "rows": rows, "megabytes": int(peak) * 1024 / 1e6}


def in_process(python: str, *arguments: str) -> Any:
    with tempfile.TemporaryDirectory() as elsewhere:
        command = [python, os.path.abspath(__file__), *arguments]
        return json.loads(subprocess.check_output(command, cwd=elsewhere))


def report(what: str, seconds: float, plain: float) -> None:
    print(f"{what}: {1e6 * seconds:,.1f} us against {1e6 * plain:,.0f}, {plain / seconds:.0f}x")


def playout_cost(spec: str, games: list[Game]) -> float:
    """The built-in searches count their playouts. The example gives each move every sample."""
    from dominosim._game.asking.advice import Adviser  # the first release has none of these
    from dominosim._game.bindings.memory import overwrite
    from dominosim._game.game import call_python, state_of
    from dominosim._game.table import record_of, rules_of
    from dominosim._players.player import resolve_agent

    adviser = Adviser(resolve_agent(spec), rules_of(games[0]), record_of(games[0]), call_python)

    def think(game: Game) -> int:
        overwrite(adviser.state, state_of(game))
        adviser.choose()
        return adviser.state.shown.work

    playouts = sum(map(think, games)) or SAMPLES * sum(len(game.moves) for game in games)
    return seconds_each(think, games) * len(games) / playouts


def searches(games: list[Game], strength_games: int) -> None:
    flat = f"montecarlo:samples={SAMPLES},drop=0,nodes=0"  # nothing but playouts
    for spec in (f"{SEARCH}:samples={SAMPLES}", flat, f"{flat},policy=greedy,horizon=0"):
        print(f"a playout of {Path(spec).name}: {1e6 * playout_cost(spec, games):.2f} us")
    found = play([SEARCH, "greedy"], strength_games, seed=2).players.iloc[0]
    print(f"the Numba example wins {found.win_rate:.1%} ({found.low:.1%} to {found.high:.1%})")


def main(before: str, stored_games: list[int], strength_games: int) -> None:
    plain, games, rng = in_process(before, "--plain"), [*choices()], np.random.default_rng(0)
    nodes, views = [(game, game.moves[0]) for game in games], [game.view() for game in games]
    node = seconds_each(lambda pair: pair[0].copy().play(pair[1]), nodes * 10)
    report("copy and play, v from_history", node, plain["from_history"])
    sample = seconds_each(lambda view: view.sample(rng), views * 10)
    report("sample, v from_history", sample, plain["from_history"])
    report("ask greedy", seconds_each(lambda game: game.ask("greedy"), games * 10), plain["ask"])
    rest = seconds_each(lambda game: game.copy().playout(until="round"), games * 10)
    print(f"copy, and play the round out: {1e6 * rest:.1f} us")
    agent = rl.batched(two_layers())
    cost = seconds_each(lambda n: play([agent, "greedy"], n), [5000], 3) / 5000
    report("a batched policy's game, v singly", cost, plain["policy"])
    for count in stored_games:
        with tempfile.TemporaryDirectory() as out:
            play(["greedy", "random"], count, log="moves", out=out)
            read = in_process(sys.executable, "--read", out)
        report("a game's examples, v replay", read["seconds"] / count, plain["examples"])
        print(f"  {count:,} games, {read['rows']:,} examples, a peak of {read['megabytes']:.0f} MB")
    searches(games, strength_games)


if __name__ == "__main__":
    if os.environ.get("OMP_NUM_THREADS") != "1":  # NumPy has read it already
        os.execve(sys.executable, sys.orig_argv, os.environ | {"OMP_NUM_THREADS": "1"})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--stored", type=int, nargs="+", default=[20_000, 200_000], metavar="GAMES")
    parser.add_argument("--games", type=int, default=2000, help="for the Numba example's win rate")
    parser.add_argument("--plain", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--read", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.plain or given.read:
        print(json.dumps(plain_ways() if given.plain else read_examples(given.read)))
    else:
        main(given.before, given.stored, given.games)
