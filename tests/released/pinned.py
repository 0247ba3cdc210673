"""A hash of fixed games for each version of each agent's play."""

import hashlib
import tempfile

import dominosim

TABLES = {
    "line": [
        ("muggins", 2, {"target": 100}),
        ("all-fives", 2, {"target": 100}),
        ("block", 4, {"teams": True}),
        ("block", 2, {"hand": 14}),  # nothing is hidden, so endgames are solved
        ("five-up", 3, {"target": 60, "lead": "double", "spinners": "all", "multiple": 3}),
    ],
    "train": [
        ("mexican-train", 4, {}),
        ("mexican-train-standard", 2, {"rounds": 2, "finish": "now"}),
        ("mexican-train", 3, {"set": 6, "hand": 7, "opening": "longest", "blank": 25}),
    ],
}


def python_agent(view, rng):
    return view.moves[rng.integers(len(view.moves))]


def games_digest(agent, family):
    hashed = hashlib.sha256()
    for preset, players, options in TABLES[family]:
        lineup = [agent, *["greedy"] * (players - 1)]
        with tempfile.TemporaryDirectory() as out:
            how = {"options": options, "log": "moves", "out": out, "progress": False}
            dominosim.run(preset, lineup, games=8, seed=2024, **how)
            hashed.update(dominosim.load(out).moves.to_csv(lineterminator="\n").encode())
    return hashed.hexdigest()[:12]
