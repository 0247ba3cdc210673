"""Whether always taking the points costs games.

`heuristic` adds its opinion of a position to the points that a move scores. Shrinking every weight
a thousandfold leaves that opinion only the ties, which makes a player who is just as clever but
always takes the most points. Each scale plays the unchanged `heuristic`.
"""

import pandas as pd
from estimates import ratio
from publish import Bench, Tables, result_of

from dominosim import Game, StoredRun

SEED = 7404
GAMES = 40_000
WATCHED_GAMES = 60
PRESETS = ("muggins", "five-up", "all-fives")
SCALES = (0.001, 0.25, 0.5, 0.75, 1.5, 2.5)


def _scaled(weights: dict[str, float], scale: float) -> str:
    return "heuristic:" + ",".join(f"{key}={scale * value:.6g}" for key, value in weights.items())


def _declined(rules: str, agent: str, games: int) -> dict[str, float]:
    """Measure how often the agent takes fewer points than it could, when moves differ in points."""
    counts = pd.DataFrame(0, index=range(games), columns=["chances", "declined"])
    for deal in range(games):
        game, chances, declined = Game(rules, seed=SEED, deal=deal), 0, 0
        while not game.over:
            view = game.view()
            offers = {view.points(move) for move in view.moves}
            taken = game.play(game.ask(agent)).points
            chances += len(offers) > 1
            declined += taken < max(offers)
        counts.loc[deal] = chances, declined
    return ratio("declined", counts.declined, counts.chances)


def _against_heuristic(run: StoredRun) -> dict[str, float]:
    result = result_of(run)
    return {"games": result.games, **result.players.loc[0, ["win_rate", "low", "high"]]}


def study(bench: Bench) -> Tables:
    watched = min(bench.games or WATCHED_GAMES, WATCHED_GAMES)
    rates: list[dict[str, object]] = []
    habits = []
    for rules in PRESETS:
        run = bench.run(f"{rules}-greedy", rules, ["greedy", "heuristic"], GAMES, seed=SEED)
        rates.append({"rules": rules, "agent": "greedy", "scale": None, **_against_heuristic(run)})
        weights = run.info["agents"][1]["params"]
        for scale in SCALES:
            agents = [_scaled(weights, scale), "heuristic"]
            run = bench.run(f"{rules}-{scale}", rules, agents, GAMES, seed=SEED)
            rates.append(
                {"rules": rules, "agent": "heuristic", "scale": scale} | _against_heuristic(run)
            )
        habits += [
            {"rules": rules, "scale": scale, "games": watched}
            | _declined(rules, _scaled(weights, scale), watched)
            for scale in (SCALES[0], 1)
        ]
    return {"summary": pd.DataFrame(rates), "declined": pd.DataFrame(habits)}
