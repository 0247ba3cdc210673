"""When the network gives up points at Muggins, and whether it is right to.

Wherever it gives some up, the round is played out twice on the same tiles: after its move, and
after its favourite among the moves that score most.
"""

import pandas as pd
from branches import AGENT, after, lead_at_the_end, positions
from estimates import ratio_by_deal
from publish import Bench, Tables

from dominosim import Game

SEED = 8402
DEALS = 12_000
LARGEST_STAKE = 20  # larger ones are too rare to stand alone


def dilemma(game: Game) -> dict[str, float] | None:
    """Describe the choice between scoring most and the network's best other move, if it has one."""
    view = game.view()
    points = {move: view.points(move) for move in view.moves}
    most = max(points.values())
    if most == min(points.values()) or view.first_tile is None:
        return None
    values = game.values(AGENT)  # best first
    taking = next(move for move in values if points[move] == most)
    declining = next(move for move in values if points[move] < most)
    declined, gain = values[declining] > values[taking], 0
    if declined:
        kept, given_up = (
            lead_at_the_end(after(game, move), view.round, view.seat)
            for move in (taking, declining)
        )
        gain = given_up - kept
    stake = min(most - points[declining], LARGEST_STAKE)
    return {"stake": stake, "choices": 1, "declined": declined, "gain": gain}


def study(bench: Bench) -> Tables:
    deals = bench.watch(AGENT, SEED, DEALS)
    found = pd.DataFrame(
        {"deal": deal, **row}
        for deal, game in positions("muggins", SEED, deals)
        if (row := dilemma(game))
    )
    groups = {"any": found} | {str(stake): rows for stake, rows in found.groupby("stake")}
    summary = [
        {"stake": stake, "choices": len(rows)}
        | ratio_by_deal("declined", rows, "declined", "choices")
        | ratio_by_deal("gain", rows, "gain", "declined")
        for stake, rows in groups.items()
    ]
    return {"summary": pd.DataFrame(summary)}
