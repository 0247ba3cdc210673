"""What it is worth to be dealt a double.

The shuffle assigns doubles at random, and they weigh as much as other tiles on average, so the
slope is the effect of a double in place of another tile. The train game sets its engine aside, or
a double would also bring the first turn.
"""

import pandas as pd
from estimates import mean, one_seat_a_deal, outcomes, slope
from publish import Bench, Tables

SEED = 7402
DEALS = 150_000
TABLES: dict[str, tuple[int, dict[str, object]]] = {
    "muggins": (2, {"rounds": 1}),
    "block": (2, {}),
    "mexican-train": (4, {"engine": "countdown", "rounds": 1}),
}
MOST_DOUBLES = 4  # larger numbers are too rare to stand alone


def _play(bench: Bench, rules: str, agent: str) -> pd.DataFrame:
    players, options = TABLES[rules]
    run = bench.run(
        f"{rules}-{agent}", rules, [agent] * players, DEALS, seed=SEED, options=options, log="moves"
    )
    doubles = pd.concat(
        rows[(rows.action == "deal") & (rows.a == rows.b)].groupby(["game_id", "seat"]).size()
        for rows in run.batches("moves", ["game_id", "seat", "action", "a", "b"])
    )
    seats = one_seat_a_deal(outcomes(run))
    return seats.assign(doubles=doubles.reindex(seats.index, fill_value=0))


def study(bench: Bench) -> Tables:
    slopes, counts = [], []
    for rules in TABLES:
        for agent in ("greedy", "heuristic"):
            hands = _play(bench, rules, agent)
            table = {"rules": rules, "agent": agent}
            slopes.append(
                table
                | {"deals": len(hands)}
                | slope("points", hands.doubles, hands.ahead)
                | slope("wins", hands.doubles, hands.win)
            )
            counts += [
                table | {"doubles": doubles, "deals": len(rows)} | mean("wins", rows.win)
                for doubles, rows in hands.groupby(hands.doubles.clip(upper=MOST_DOUBLES))
            ]
    return {"summary": pd.DataFrame(slopes), "by_count": pd.DataFrame(counts)}
