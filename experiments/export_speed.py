"""An export's size, its time to load in Node, and its cost of a move beside the native one.

    python experiments/export_speed.py

Both answer the same requests, from the parsed JSON to the reply, and the best of three laps counts.
"""

import gzip
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import dominosim
from dominosim import Game, View
from dominosim._game.protocol import answer

LEVELS = ["beginner", "easy", "medium", "hard", "expert"]
TIMED = ["neural", "expectimax", "montecarlo", "ismcts", "expert"]
POSITIONS = 300
SCRIPT = """
import { readFileSync } from "node:fs";
const [requests, agents] = JSON.parse(readFileSync(0));
const started = performance.now();
const bots = await (await import("./index.js")).load();
const seconds = { load: (performance.now() - started) / 1000 };
for (const agent of agents) {
  const laps = [0, 1, 2].map(() => {
    const start = performance.now();
    for (const request of requests) bots.ask({ ...request, agent });
    return (performance.now() - start) / 1000 / requests.length;
  });
  seconds[agent] = Math.min(...laps);
}
console.log(JSON.stringify(seconds));
"""


def request_for(view: View) -> dict[str, Any]:
    known = {name: getattr(view, name) for name in ("seat", "round", "scores", "outs")}
    return known | {"hand": [*map(str, view.hand)], "history": [*map(str, view.history)]}


def views_of(preset: str) -> list[View]:
    views: list[View] = []
    while len(views) < POSITIONS:
        game = Game(preset, seed=len(views))
        while not game.over:
            views += [game.view()] * (len(game.moves) > 1)
            game.play(game.ask("neural"))
    return views[:POSITIONS]


def in_node(folder: str, requests: list[dict[str, Any]], agents: list[str]) -> Any:
    words, given = ["node", "--input-type=module", "--eval", SCRIPT], json.dumps([requests, agents])
    return json.loads(subprocess.check_output(words, input=given.encode(), cwd=folder))


def native(preset: str, requests: list[dict[str, Any]], agent: str) -> float:
    laps = []
    for _ in range(3):
        start = time.perf_counter()
        for request in requests:
            answer(request | {"rules": preset}, agent)
        laps.append((time.perf_counter() - start) / len(requests))
    return min(laps)


def main() -> None:
    for preset in ("muggins", "mexican-train"):
        requests = [*map(request_for, views_of(preset))]
        with tempfile.TemporaryDirectory() as folder:
            dominosim.export(preset, LEVELS, out=folder)
            size = sum(len(gzip.compress(file.read_bytes())) for file in Path(folder).iterdir())
            loading = min(in_node(folder, [], [])["load"] for _ in range(3))
            print(f"{preset}, five levels: {size / 1000:.0f} KB gzipped, loads in {loading:.3f} s")
            dominosim.export(preset, TIMED, out=folder)
            exported = in_node(folder, requests, TIMED)
        for agent in TIMED:
            own = native(preset, requests, agent)
            print(
                f"  {agent}: {1e6 * exported[agent]:,.0f} us, {exported[agent] / own:.1f} x native"
            )


if __name__ == "__main__":
    main()
