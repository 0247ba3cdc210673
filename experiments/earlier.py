"""An agent of another checkout, as a program for `exec:`. `gate.py` starts it.

    python experiments/earlier.py FOLDER AGENT [OPTION ...]

That checkout may not know all of today's options, so it is told only those that are named, and
takes its own preset's for the rest.
"""

import json
import sys
from importlib import import_module


def main(folder: str, agent: str, *changed: str) -> None:
    sys.path.insert(0, folder)
    dominosim = import_module("dominosim")
    for request in map(json.loads, sys.stdin):
        seed, _ = request.pop("seed"), request.pop("moves")
        request["options"] = {key: request["options"][key] for key in changed}
        move = dominosim.View.from_history(**request).ask(agent, seed=seed)
        print(json.dumps({"move": str(move)}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
