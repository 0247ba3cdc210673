"""What it is worth to leave the next player with no tile to lay.

Nobody may pass by choice, so plays that the next player could not follow are compared with plays
that they could. Only plays that looked alike to the mover are compared: in the network's value, and
in how many unseen tiles fit and how many the next player holds. The difference includes whatever
else being stuck says about the hands, as it does at a real table.
"""

import numpy as np
import pandas as pd
from estimates import slope
from publish import Bench, Tables

from dominosim import StoredRun

SEED = 8403
TABLES = {"muggins": (2, 60_000), "block": (2, 100_000), "partnership": (4, 30_000)}
GRADES = 30  # of the network's value


def answers(run: StoredRun) -> pd.DataFrame:
    """How the next seat met each play of the first rounds, but for a last tile."""
    players = run.info["rules"]["players"]
    plays = pd.concat(rows.query("round_id == 0") for rows in run.positions()).reset_index()
    after, rival = plays.groupby("deal_id").shift(-1), (plays.seat + 1) % players
    drawn = plays.boneyard - after.boneyard
    # Every event between two plays is a draw or a pass, and the first to pass is the rival.
    stuck = [after.step - plays.step - 1 != drawn, drawn > 0]
    return plays[["deal_id", "step"]].assign(
        answer=np.select(stuck, ["passes", "draws"], "follows"),
        rival_tiles=np.choose(rival, [plays[f"tiles_{seat}"] for seat in range(players)]),
    )[plays.tiles > 1]


def study(bench: Bench) -> Tables:
    summary = []
    for rules, (players, deals) in TABLES.items():
        run = bench.first_rounds(rules, rules, ["neural"] * players, deals, SEED, "moves")
        made = (rows.query("round_id == 0 and chosen") for rows in run.choices(judge="neural"))
        plays = pd.concat(made).merge(answers(run))
        plays["grade"] = plays.value.rank(pct=True) * GRADES // 1
        for how in sorted({*plays.answer} - {"follows"}):
            rows = plays[plays.answer.isin([how, "follows"])].assign(stuck=plays.answer == how)
            alike = ["grade", "replies", "rival_tiles", "tiles", "boneyard"]
            summary.append(
                {"rules": rules, "answer": how, "positions": rows.stuck.sum()}
                | slope("points", rows, "stuck", "round_margin", within=alike)
            )
    return {"summary": pd.DataFrame(summary)}
