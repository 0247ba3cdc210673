"""How much the opening chain decides in Mexican Train.

A hand that makes a long chain is a good hand in other ways too, so the win rate by length is only
an association. The intervention changes who lays one player's chain, and keeps the deals.
"""

import pandas as pd
from estimates import mean, ratio, slope
from publish import PROBES, Bench, Tables

SEED = 7403
RULES, PLAYERS = "mexican-train", 4
DEALS = 100_000
STAGED_GAMES = 6_000  # a Python agent is slow
LONGEST = 12  # longer chains are too rare to stand alone
STAGES = {
    "opening": f"{PROBES}:staged:opening=heuristic",
    "later": f"{PROBES}:staged:later=heuristic",
    "both": "heuristic",
}


def chain_lengths(moves: pd.DataFrame) -> pd.Series:
    """Count the tiles that each seat laid in its first turn."""
    moves = moves[~moves.action.isin(["deal", "engine"])]
    new_turn = moves.seat != moves.groupby("game_id").seat.shift()
    opening = new_turn.groupby(moves.game_id).cumsum() <= PLAYERS
    return moves[opening & (moves.action == "play")].groupby(["game_id", "seat"]).size()


def _play(bench: Bench, name: str, agents: list[str], games: int) -> pd.DataFrame:
    run = bench.run(name, RULES, agents, games, seed=SEED, log="moves")
    lengths = pd.concat(map(chain_lengths, run.batches("moves", ["game_id", "seat", "action"])))
    seats = run.games.set_index(["game_id", "seat"])
    return seats.assign(chain=lengths.reindex(seats.index, fill_value=0))


def _intervene(bench: Bench, stage: str, greedy: pd.DataFrame) -> dict[str, object]:
    """Compare one changed player with a greedy one who held the same hands."""
    seats = _play(bench, stage, [STAGES[stage], *["greedy"] * (PLAYERS - 1)], STAGED_GAMES)
    changed, plain = (
        rows.groupby("deal_id")[["chain", "win"]].mean()
        for rows in (seats[seats.player == 0], greedy)
    )
    gain = (changed - plain).dropna().reset_index()
    row = {"heuristic_plays": stage, "deals": len(gain)}
    per_tile = ratio("wins_per_tile", gain, gain.win, gain.chain) if stage == "opening" else {}
    return row | mean("tiles", gain, gain.chain) | mean("wins", gain, gain.win) | per_tile


def study(bench: Bench) -> Tables:
    played = {
        agent: _play(bench, agent, [agent] * PLAYERS, DEALS) for agent in ("greedy", "heuristic")
    }
    slopes, lengths = [], []
    for agent, seats in played.items():
        hands = seats[seats.index.get_level_values("seat") == seats.deal_id % PLAYERS]
        longest = seats.chain == seats.groupby("game_id").chain.transform("max")
        winners = seats[longest].groupby("deal_id", as_index=False).win.mean()
        slopes.append(
            {"agent": agent, "deals": len(hands)}
            | mean("tiles", hands, hands.chain)
            | slope("wins_per_tile", hands, "chain", "win")
            | mean("longest_wins", winners, winners.win)
        )
        lengths += [
            {"agent": agent, "tiles": tiles, "deals": len(rows)} | mean("wins", rows, rows.win)
            for tiles, rows in hands.groupby(hands.chain.clip(upper=LONGEST))
        ]
    return {
        "summary": pd.DataFrame(slopes),
        "by_length": pd.DataFrame(lengths),
        "intervention": pd.DataFrame(_intervene(bench, s, played["greedy"]) for s in STAGES),
    }
