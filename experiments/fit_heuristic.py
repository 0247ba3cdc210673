"""Fit the heuristic's weights, and write them into its source as the defaults.

    python experiments/fit_heuristic.py

Every stage is one `dominosim optimize`. The first starts from the rough guesses below, not from
the shipped weights, so running this again gives the same weights. The opponent is the
starting heuristic, so that the weights do not lean on the faults of greedy.
"""

import re
from pathlib import Path

import dominosim

SOURCES = list(Path(__file__).parents[1].glob("agents/_judgement/*/__init__.py"))
SEED = 10_000_000

LINE = {
    "reply": -1.2, "fatal_reply": -50, "block": 10, "lets_out": -8, "mobility": 0.6,
    "last_tile": 5, "private_end": 1, "follow_up": 0.3, "answers": 4, "repeat": 3,
    "repeater": 1, "variety": 0.4, "doubles": -1.5, "count": 0.2, "pips": -0.15,
}  # fmt: skip
TRAIN = {
    "penalty": -0.1, "late_penalty": -0.2, "chain": 2, "safe_chain": 2, "marker": -2,
    "spare_double": -3, "spare_variety": 0.5, "loner": -1, "dead_weight": -3, "outlet": 1,
    "open_double": -1, "cover": 2, "stall": 5, "threat": -10,
}  # fmt: skip
# These two matter only with several rounds and with cover=self.
LONG_TRAIN = {"carried_penalty": -0.2, "second_go": 6}

STAGES = (
    ("muggins", LINE, 2_000_000),
    ("mexican-train", TRAIN, 2_400_000),
    ("mexican-train-standard", LONG_TRAIN, 100_000),
)


def main() -> None:
    weights: dict[str, float] = {**LINE, **TRAIN, **LONG_TRAIN}
    for stage, (preset, names, games) in enumerate(STAGES):
        start = "heuristic:" + ",".join(f"{name}={value}" for name, value in weights.items())
        result = dominosim.optimize(preset, start, param=names, games=games, seed=SEED + stage)
        print(re.sub(r"heuristic:\S+", "the start", result.answer))
        weights |= dict(zip(result.parameters.parameter, result.parameters.fitted, strict=True))
    for file in SOURCES:
        source = file.read_text()
        for name, value in weights.items():
            source = re.sub(rf"( {name}: float = _\w+\(\s*)[^,]+", rf"\g<1>{float(value)}", source)
        file.write_text(source)


if __name__ == "__main__":
    main()
