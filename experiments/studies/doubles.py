"""What it is worth to be dealt a double.

The shuffle assigns doubles at random, and they weigh as much as other tiles on average, so the
slope is the effect of a double in place of another tile. The train game sets its engine aside, or
a double would also bring the first turn.
"""

import pandas as pd
from estimates import mean, slope
from publish import Bench, Tables

SEED = 7402
DEALS = 150_000
TABLES: dict[str, tuple[int, dict[str, object]]] = {
    "muggins": (2, {"rounds": 1}),
    "block": (2, {}),
    "mexican-train": (4, {"engine": "countdown", "rounds": 1}),
}
MOST_DOUBLES = 4  # larger numbers are too rare to stand alone


def study(bench: Bench) -> Tables:
    slopes, counts = [], []
    for rules, (players, options) in TABLES.items():
        for agent in ("greedy", "heuristic"):
            lineup, table = [agent] * players, {"rules": rules, "agent": agent}
            run = bench.run(f"{rules}-{agent}", rules, lineup, DEALS, seed=SEED, options=options)
            hands = run.hands(["deal_id", "doubles", "margin", "win"]).to_pandas()
            slopes.append(
                table
                | {"deals": hands.deal_id.nunique()}
                | slope("points", hands, "doubles", "margin")
                | slope("wins", hands, "doubles", "win")
            )
            counts += [
                table
                | {"doubles": doubles, "deals": rows.deal_id.nunique()}
                | mean("wins", rows, rows.win)
                for doubles, rows in hands.groupby(hands.doubles.clip(upper=MOST_DOUBLES))
            ]
    return {"summary": pd.DataFrame(slopes), "by_count": pd.DataFrame(counts)}
