"""How fast `exec:` and `serve` are. Run it on a quiet Linux machine, with the serve extra.

python experiments/protocol_speed.py exec|serve [COUNT]
"""

import asyncio
import json
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np

import dominosim
from dominosim import Game, View
from dominosim._players.programs.program import request_for

PROGRAM = [sys.executable, "-m", "dominosim"]
CLIENTS = 20
BLOCKS = 5


def choices() -> Iterator[View]:
    """The positions with a choice, in games of Muggins."""
    for deal in count():
        game = Game("muggins", deal=deal)
        while not game.over:
            if len(game.moves) > 1:
                yield game.view()
            game.play(game.ask("heuristic"))


def measure_exec(games: int = 1000) -> None:
    """The clock runs for the whole run, the program's start included."""
    engine = "exec:" + shlex.join([*PROGRAM, "engine", "heuristic"])
    for agent in ("heuristic", engine):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            result = dominosim.run(
                "muggins", [agent, "greedy"], games=games, threads=1, log="moves", out=folder
            )
            seconds, row = time.perf_counter() - start, result.to_dict()["players"][0]
            stored = dominosim.load(folder)
            own = stored.games.query("player == 0")[["game_id", "seat"]]
            plays = len(stored.moves.query("action == 'play'").merge(own))
            requests = sum(
                len(position.view().moves) > 1
                for game_id, seat in own.head(100).itertuples(index=False)
                for position in dominosim.replay(folder, game_id)
                if position.turn == seat
            ) * (games / min(games, 100))
        print(
            f"{agent}: wins {row['win_rate']:.1%} ({row['low']:.1%} to {row['high']:.1%});"
            f" {plays / seconds:,.0f} moves a second, of which about {requests / seconds:,.0f}"
            " are not forced"
        )


async def _client(port: int, bodies: Iterator[bytes], waits: list[float]) -> int:
    """Return how many replies were errors. A general client would cost more than the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    errors = 0
    for body in bodies:
        head = f"POST /api/move HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        start = time.perf_counter()
        writer.write(head.encode() + body)
        [length] = re.findall(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))
        errors += not json.loads(await reader.readexactly(int(length))).get("move")
        waits.append(time.perf_counter() - start)
    writer.close()
    return errors


async def _load(port: int, bodies: Iterator[bytes]) -> str:
    start, waits = time.perf_counter(), list[float]()
    errors = await asyncio.gather(*(_client(port, bodies, waits) for _ in range(CLIENTS)))
    return (
        f"{len(waits):,} requests, {len(waits) / (time.perf_counter() - start):,.0f} a second,"
        f" {sum(errors)} errors, 99% within {1000 * np.quantile(waits, 0.99):.0f} ms"
    )


def measure_serve(requests: int = 100_000) -> None:
    asked = (request_for(view, seed) | {"agent": "neural"} for seed, view in enumerate(choices()))
    bodies = cycle([json.dumps(request).encode() for request in islice(asked, 5000)])
    with subprocess.Popen([*PROGRAM, "serve", "--port=0"], stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            port = int(re.findall(rb":(\d+)/", server.stderr.readline())[0])
            for size in (200, *[requests // BLOCKS] * BLOCKS):  # the first loads the agent
                report = asyncio.run(_load(port, islice(bodies, size)))
                status = Path(f"/proc/{server.pid}/status").read_text()
                [memory] = re.findall(r"VmRSS:\s*(\d+)", status)
                print(f"{report}; {int(memory) / 1024:.1f} MiB", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    measure = measure_exec if sys.argv[1] == "exec" else measure_serve
    measure(*map(int, sys.argv[2:]))
