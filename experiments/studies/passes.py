"""What it is worth to leave the next player with no tile to lay.

Nobody may pass by choice, so the comparison is between worlds. After the network's move, the hidden
tiles are dealt afresh a few times, to fit all that the mover knows. Where one world lets the next
player follow and another does not, both are played out. The difference includes whatever else that
says about the hands, as it does at a real table.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from branches import AGENT, after, lead_at_the_end, positions
from estimates import ratio_by_deal
from publish import Bench, Tables

from dominosim import Game

SEED = 8403
DEALS = {"muggins": 1500, "block": 10_000, "partnership": 400}
WORLDS = 6


def answer(game: Game, seen: int) -> str:
    """Say how the next seat met the play that follows the first `seen` events."""
    history = (game.finished_rounds or [game])[0].history  # a pass may have blocked the round
    seat = (history[seen].seat + 1) % game.players
    actions = [event.action for event in history[seen + 1 :] if event.seat == seat]
    return "passes" if "pass" in actions else "draws" if actions else "follows"


def gains(game: Game, rng: np.random.Generator) -> Iterator[tuple[str, int]]:
    """Yield each way of being stuck that turned up, with the points that it gave the mover."""
    view, move = game.view(), game.ask(AGENT)
    worlds: dict[str, Game] = {}
    for _ in range(WORLDS):
        world = after(view.sample(rng), move)
        worlds.setdefault(answer(world, len(view.history)), world)
    if "follows" in worlds and len(worlds) > 1:
        leads = {key: lead_at_the_end(each, view.round, view.seat) for key, each in worlds.items()}
        follows = leads.pop("follows")
        yield from ((how, lead - follows) for how, lead in leads.items())


def study(bench: Bench) -> Tables:
    summary = []
    for rules, usual in DEALS.items():
        rng = np.random.default_rng(SEED)
        found = pd.DataFrame(
            {"deal": deal, "answer": how, "gain": gain, "positions": 1}
            for deal, game in positions(rules, SEED, bench.watch(AGENT, SEED, usual))
            for how, gain in gains(game, rng)
        )
        summary += [
            {"rules": rules, "answer": how, "positions": len(rows)}
            | ratio_by_deal("points", rows, "gain", "positions")
            for how, rows in found.groupby("answer")
        ]
    return {"summary": pd.DataFrame(summary)}
