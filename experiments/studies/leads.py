"""Which leads are worth most, by the network's account and in play.

Each deal is played once for every tile that the leader holds, by `neural` from there on. A lead is
compared only with the other leads from the same hand, so a good hand flatters no tile.
"""

import numpy as np
import pandas as pd
from estimates import mean
from publish import PROBES, Bench, Tables

SEED = 8401
DEALS = 40_000
HANDS = {"muggins": 7, "five-up": 5, "block": 7}


def played_leads(bench: Bench, rules: str, hand: int) -> pd.DataFrame:
    """Each lead of each deal, with the network's value of it and the margin that it led to."""
    agent = f"{PROBES}:bound"
    choices = bench.first_rounds(rules, rules, [agent] * 2, DEALS, SEED, "moves").choices
    leads = pd.concat(rows.query("round_id == 0 and opening") for rows in choices(judge="neural"))
    margins = []
    for lead in range(hand):
        lineup = [f"{agent}:lead={lead}"] * 2
        hands = bench.first_rounds(f"{rules}-{lead}", rules, lineup, DEALS, SEED, "rounds").hands()
        margins.append(hands.to_pandas().query("round_id == 0 and turn_order == 0").round_margin)
    # A decision's rows are in the order of its moves, which is how `lead` numbers them.
    played = np.column_stack(margins).ravel()
    return leads.reset_index(drop=True).assign(round_margin=played)


def _over_the_others(leads: pd.DataFrame, column: str, hand: int) -> pd.Series:
    """How much better each lead is than the mean of the hand's other leads."""
    values = leads[column]
    return values - (values.groupby(leads.deal_id).transform("sum") - values) / (hand - 1)


def _by_ranking(leads: pd.DataFrame) -> pd.DataFrame:
    """Rank the tiles on the even deals, and on the odd ones lead the hand's highest."""
    even = leads.deal_id % 2 == 0
    worth = leads[even].groupby(["a", "b"]).gain.mean().rename("worth")
    ranked = leads[~even].join(worth, on=["a", "b"]).sort_values("worth", kind="stable")
    return ranked.drop_duplicates("deal_id", keep="last")


def _greedy_margins(leads: pd.DataFrame) -> pd.Series:
    """By deal, the mean over the leads that `greedy` draws lots among."""
    greed = 100 * leads.points + leads.a + leads.b
    best = leads[greed == greed.groupby(leads.deal_id).transform("max")]
    return best.groupby("deal_id").round_margin.mean()


def study(bench: Bench) -> Tables:
    tiles, policies = [], []
    for rules, hand in HANDS.items():
        leads = played_leads(bench, rules, hand)
        leads["gain"] = _over_the_others(leads, "round_margin", hand)
        leads["expected"] = _over_the_others(leads, "value", hand)
        tiles += [
            {"rules": rules, "a": a, "b": b, "scores": rows.points.max(), "deals": len(rows)}
            | mean("points", rows, rows.gain)
            | mean("expected", rows, rows.expected)
            for (a, b), rows in leads.groupby(["a", "b"])
        ]
        greedy = _greedy_margins(leads)
        policies += [
            {"rules": rules, "by": by, "deals": len(rows)}
            | mean("points", rows, rows.round_margin - rows.deal_id.map(greedy))
            for by, rows in {"ranking": _by_ranking(leads), "network": leads[leads.chosen]}.items()
        ]
    return {"summary": pd.DataFrame(tiles), "against_greedy": pd.DataFrame(policies)}
