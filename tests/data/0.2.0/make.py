"""How this folder was made, by release 0.2.0, with tests/released on the path. Never rerun it."""

import gzip
import io
import json
import pickle
import sys
from pathlib import Path

from facts import facts, first_legal

import dominosim
import dominosim.rl
from dominosim import Event, Game, Move, Tile
from dominosim._cli.app import invoke

assert dominosim.__version__ == "0.2.0"
RUNS = Path("results", "runs")
GAMES = {
    "muggins": ({"seed": 3, "options": {"spinners": "all"}}, 25),
    "dominican": ({"seed": 1}, 60),
    "jamaican": ({"seed": 2}, 60),
    "mexican-train-standard": ({"seed": 5, "players": 3, "options": {"rounds": 3}}, 110),
}

for line in Path("commands.txt").read_text().splitlines():
    assert invoke([*line.split(), "--threads", "1"]) == 0
for rules, *agents in (["dominican", "bot:skill=0.3"], ["mexican-train", "greedy", "neural"]):
    sys.stdin = io.StringIO("1\n" * 9 + f"save saved-{rules}.json\nquit\n")
    assert invoke(["play", rules, *agents, "--seed", "4", "--seat", "1"]) == 0

things = {"pieces": [Tile(6, 4), Move(4, 6, 1), Event(0, "play", 4, 6, 1, 10)]}
for preset, (keywords, moves) in GAMES.items():
    game = Game(preset, **keywords)
    for _ in range(moves):
        game.play(game.ask("random"))
    things |= {f"game-{preset}": game, f"view-{preset}": game.view()}
    things[f"position-{preset}"] = game.finished_rounds[-1]
    for name in (f"game-{preset}", f"view-{preset}"):
        Path(f"{name}.json").write_text(json.dumps(things[name].to_dict()) + "\n")

[logged], [league] = RUNS.glob("run-dominican-*"), RUNS.glob("tournament-*")
env = dominosim.rl.DominoEnv("dominican", reward="points")
env.reset(seed=1)
vector = dominosim.rl.DominoVectorEnv("jamaican", 3, opponents="random", reward="points")
seen, _ = vector.reset(seed=1)
for _ in range(10):
    env.step(env.ask("greedy"))
    seen, *_ = vector.step(first_legal(None, seen["action_mask"]))
things |= {
    "replay": dominosim.replay(logged, 6),
    "result": dominosim.load(league).result,
    "stored run": dominosim.load(logged),
    "environment": env,
    "vector environment": vector,
    "batched policy": dominosim.rl.batched(first_legal, batch_size=2),
    "error": dominosim.InputError("No such preset."),
    "plot": dominosim.plots.ratings(dominosim.load(league).result),
    "picture": Game("block").view().picture(),
}
pickles = {name: pickle.dumps(thing) for name, thing in things.items()}
Path("pickles.pickle.gz").write_bytes(gzip.compress(pickle.dumps(pickles), mtime=0))

expected = {name: facts(thing) for name, thing in things.items()}
for path in sorted(Path().glob("saved-*.json")):
    expected[path.stem] = facts(Game.from_dict(json.loads(path.read_text())))
for folder in sorted(RUNS.iterdir()):
    run = dominosim.load(folder)
    expected[folder.name] = {"rows": facts(run), "result": facts(run.result)}
lines = (f"{json.dumps(name)}: {json.dumps(each)}" for name, each in expected.items())
Path("expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
