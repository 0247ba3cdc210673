"""Which leads are worth most, by the network's account and in play.

Each deal is played once for every tile that the leader holds, by `neural` from there on. A lead is
compared only with the other leads from the same hand, so a good hand flatters no tile.
"""

import pandas as pd
from estimates import mean
from probes import GREEDY_LEAD
from publish import PROBES, Bench, Tables

from dominosim import Game

SEED = 8401
DEALS = 100_000
ASKED_DEALS = 20_000
HANDS = {"muggins": 7, "five-up": 5, "block": 7}
OWN_LEAD = -1


def _play(bench: Bench, rules: str, lead: int) -> pd.DataFrame:
    """Return, by deal, the tile led from this position in the hand, and how the round went."""
    # Only the first round counts, but a network for long games does not fit a game of one.
    options = {} if rules == "block" else {"rounds": 2}
    agents = [f"{PROBES}:bound:lead={lead}"] * 2
    run = bench.run(
        f"{rules}-{lead}", rules, agents, DEALS, seed=SEED, options=options, log="moves"
    )
    batches = run.batches("moves", ["game_id", "action", "a", "b", "points"])
    led = pd.concat(rows[rows.action == "play"].drop_duplicates("game_id") for rows in batches)
    led = led.rename(
        columns={"game_id": "deal_id"}
    )  # between copies of one agent they are the same
    points = run.rounds.query("round_id == 0").pivot(
        index="deal_id", columns="seat", values="points"
    )
    return led.join((points[0] - points[1]).rename("ahead"), on="deal_id")


def _over_the_others(leads: pd.DataFrame, column: str, hand: int) -> pd.Series:
    """How much better each lead is than the mean of the hand's other leads."""
    values = leads[column]
    return values - (values.groupby(leads.deal_id).transform("sum") - values) / (hand - 1)


def _opinions(bench: Bench, rules: str, hand: int) -> pd.Series:
    """By tile, the chance of winning the game that the network expects it to gain."""
    leads = pd.DataFrame(
        {"deal_id": deal, "a": move.a, "b": move.b, "chance": chance}
        for deal in range(bench.games or ASKED_DEALS)
        for move, chance in Game(rules, seed=SEED, deal=deal).values("neural").items()
    )
    return _over_the_others(leads, "chance", hand).groupby([leads.a, leads.b]).agg(list)


def _by_ranking(leads: pd.DataFrame) -> pd.DataFrame:
    """Rank the tiles on the even deals, and on the odd ones lead the hand's highest."""
    even = leads.deal_id % 2 == 0
    worth = leads[even].groupby(["a", "b"]).gain.mean().rename("worth")
    ranked = leads[~even].join(worth, on=["a", "b"]).sort_values("worth", kind="stable")
    return ranked.drop_duplicates("deal_id", keep="last")


def study(bench: Bench) -> Tables:
    tiles, policies = [], []
    for rules, hand in HANDS.items():
        leads = pd.concat([_play(bench, rules, lead) for lead in range(hand)], ignore_index=True)
        leads["gain"] = _over_the_others(leads, "ahead", hand)
        opinions = _opinions(bench, rules, hand)
        tiles += [
            {"rules": rules, "a": a, "b": b, "scores": rows.points.max(), "deals": len(rows)}
            | mean("points", rows.gain)
            | mean("expected", pd.Series(opinions[a, b]))
            for (a, b), rows in leads.groupby(["a", "b"])
        ]
        greedy = _play(bench, rules, GREEDY_LEAD).set_index("deal_id").ahead
        chosen = {"ranking": _by_ranking(leads), "network": _play(bench, rules, OWN_LEAD)}
        for by, rows in chosen.items():
            gain = (rows.set_index("deal_id").ahead - greedy).dropna()
            policies.append({"rules": rules, "by": by, "deals": len(gain)} | mean("points", gain))
    return {"summary": pd.DataFrame(tiles), "against_greedy": pd.DataFrame(policies)}
