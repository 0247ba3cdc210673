"""When the network gives up points at Muggins, and whether it is right to.

For each stake, the same first rounds are played again with one seat forbidden to give up that much.
What that seat then loses, over the times that it did give that up, is the gain from doing so once.
"""

import pandas as pd
from estimates import mean, ratio
from probes import ANY_STAKE, LARGEST_STAKE
from publish import PROBES, Bench, Tables

from dominosim import StoredRun

SEED = 8402
DEALS = 40_000


def dilemmas(run: StoredRun) -> pd.DataFrame:
    """Where the moves differ in points, the network's best of those that give some up."""
    wanted = "round_id == 0 and not opening and points < most_points"
    moves = pd.concat(rows.query(wanted) for rows in run.choices(judge="neural"))
    best = moves.sort_values(["chosen", "value"]).drop_duplicates(["deal_id", "step"], keep="last")
    return best.assign(stake=(best.most_points - best.points).clip(upper=LARGEST_STAKE))


def _gain(bench: Bench, stake: int, declined: pd.DataFrame) -> dict[str, float]:
    lineup = [f"{PROBES}:taking:stake={stake}", "neural"]
    run = bench.first_rounds(str(stake), "muggins", lineup, DEALS * 2, SEED, "rounds")
    hands = run.hands().to_pandas().query("round_id == 0 and player == 0")
    # It sits in both seats, and unbound its two margins would cancel.
    deals = hands.groupby("deal_id", as_index=False).round_margin.sum()
    times = deals.deal_id.map(declined.deal_id.value_counts()).fillna(0)
    return ratio("gain", deals, -deals.round_margin, times)


def study(bench: Bench) -> Tables:
    found = dilemmas(bench.first_rounds("free", "muggins", ["neural"] * 2, DEALS, SEED, "moves"))
    summary = [
        {"stake": "any" if stake == ANY_STAKE else str(stake), "choices": len(rows)}
        | mean("declined", rows, rows.chosen)
        | _gain(bench, stake, rows[rows.chosen])
        for stake, rows in [(ANY_STAKE, found), *found.groupby("stake")]
    ]
    return {"summary": pd.DataFrame(summary)}
