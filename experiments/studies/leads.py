"""Which leads are worth most.

Each deal is played once for every tile that the leader holds, and greedily from there on. A lead is
compared only with the other leads from the same hand, so a good hand flatters no tile.
"""

import pandas as pd
from estimates import mean, outcomes
from publish import PROBES, Bench, Tables

SEED = 7401
DEALS = 200_000
HANDS = {"muggins": 7, "five-up": 5, "block": 7}
GREEDY = -1


def _play(bench: Bench, rules: str, lead: int) -> pd.DataFrame:
    """Return, by deal, the tile led from this position in the hand and how the leader fared."""
    agents = [f"{PROBES}:habit:lead={lead}"] * 2
    run = bench.run(
        f"{rules}-{lead}", rules, agents, DEALS, seed=SEED, options={"rounds": 1}, log="moves"
    )
    batches = run.batches("moves", ["game_id", "action", "a", "b", "points"])
    led = pd.concat(rows[rows.action == "play"].drop_duplicates("game_id") for rows in batches)
    leader = outcomes(run).xs(0, level="seat")
    return leader[["deal_id", "win", "ahead"]].join(led.set_index("game_id")[["a", "b", "points"]])


def _with_gains(leads: pd.DataFrame, hand: int) -> pd.DataFrame:
    """Add how much better each lead did than the mean of the hand's other leads."""
    results = leads[["win", "ahead"]]
    others = (results.groupby(leads.deal_id).transform("sum") - results) / (hand - 1)
    return leads.join((results - others).add_suffix("_gain"))


def _by_table(leads: pd.DataFrame, greedy: pd.DataFrame) -> dict[str, float]:
    """Rank the tiles on even deals; on odd deals, lead by that ranking and not greedily."""
    even = leads.deal_id % 2 == 0
    worth = leads[even].groupby(["a", "b"]).ahead_gain.mean().rename("worth")
    ranked = leads[~even].join(worth, on=["a", "b"]).sort_values("worth", kind="stable")
    chosen = ranked.drop_duplicates("deal_id", keep="last").set_index("deal_id")
    gain = (chosen[["win", "ahead"]] - greedy.set_index("deal_id")[["win", "ahead"]]).dropna()
    return {"deals": len(gain), **mean("points", gain.ahead), **mean("wins", gain.win)}


def study(bench: Bench) -> Tables:
    tiles, policies = [], []
    for rules, hand in HANDS.items():
        plays = [_play(bench, rules, lead) for lead in range(hand)]
        leads = _with_gains(pd.concat(plays, ignore_index=True), hand)
        tiles += [
            {"rules": rules, "a": a, "b": b, "scores": rows.points.max(), "deals": len(rows)}
            | mean("points", rows.ahead_gain)
            | mean("wins", rows.win_gain)
            for (a, b), rows in leads.groupby(["a", "b"])
        ]
        policies.append({"rules": rules} | _by_table(leads, _play(bench, rules, GREEDY)))
    return {"summary": pd.DataFrame(tiles), "against_greedy": pd.DataFrame(policies)}
