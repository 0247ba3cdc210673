"""Each agent's loss to a best response, in a game that is small enough to solve.

The seats are taken in turn, so a perfect player wins half the games against any opponent. The loss
is how much more than half the best response wins. It knows the agent's policy, but not its hand.
"""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np
import pandas as pd
from publish import Bench, Tables, result_of
from small_game import SmallGame, Vector, knowledge

from dominosim import Move, View
from dominosim._players.player import resolve_agent
from dominosim_agents.exploiter import Exploiter

SEED = 8302
SET, HAND = 3, 3
CHECKING_GAMES = 10_000
STREAMS = 4
PLAIN = ("random", "greedy", "heuristic")
SAMPLING = ("montecarlo", "ismcts", "expert")
JUDGING = ("neural", "expectimax", *SAMPLING)
EXPLOITED = ("greedy", "heuristic", "neural")

Responses = list[dict[Hashable, int]]


def by_lot(agent: str, view: View) -> list[float]:
    """The exact policy of an agent whose only luck is the lot among its best moves."""
    if agent == "random":
        values = [0.0 for _ in view.moves]
    elif agent == "greedy":
        values = [move.tile.pips for move in view.moves]  # no play scores in `block`
    else:
        values = [*map(view.values(agent).__getitem__, view.moves)]
    return [(value == max(values)) / values.count(max(values)) for value in values]


def by_asking(agent: object, streams: range, view: View) -> list[float]:
    """The policy of an agent that takes one of these random streams for each move."""
    answers = [view.ask(agent, seed=stream) for stream in streams]
    return [answers.count(move) / len(answers) for move in view.moves]


def responses_to(game: SmallGame, plans: list[Vector]) -> Responses:
    return [game.best_response(seat, plans[1 - seat]) for seat in (0, 1)]


def loss(game: SmallGame, plans: list[Vector], responses: Responses) -> float:
    rates = [game.win_rate(s, game.plan_of(s, responses[s]), plans[1 - s]) for s in (0, 1)]
    return sum(rates) / 2 - 0.5


def _as_agent(responses: Responses) -> Callable[[View, object], Move]:
    def best_response(view: View, rng: object) -> Move:
        return view.moves[responses[view.seat][knowledge(view)]]

    return best_response


def _losses(game: SmallGame, agent: str, streams: int) -> tuple[Responses, dict[str, float]]:
    """A sampling agent's policy is known only from some of its streams, which brackets its loss.

    The response also exploits the accidents of those streams, so `at_most` errs upwards. On as many
    other streams it is a response but not the best one, so `at_least` errs downwards.
    """
    samples = agent.partition(":")[0] in SAMPLING
    policies = [partial(by_lot, agent)]
    if samples:
        policies = [partial(by_asking, agent, range(k, 2 * streams, 2)) for k in (0, 1)]
    plans = [[game.plan(seat, policy) for seat in (0, 1)] for policy in policies]
    responses = responses_to(game, plans[0])
    at_most, at_least = (loss(game, plans[k], responses) for k in (0, -1))
    return responses, {"exact": not samples, "at_least": at_least, "at_most": at_most}


def _found_by_exploit(game: SmallGame, agent: str) -> float:
    """What the search of `dominosim exploit` wins above half, on one of its random streams."""
    search = partial(by_asking, resolve_agent(Exploiter(resolve_agent(agent))), range(1))
    rates = (
        game.win_rate(seat, game.plan(seat, search), game.plan(1 - seat, partial(by_lot, agent)))
        for seat in (0, 1)
    )
    return sum(rates) / 2 - 0.5


def study(bench: Bench) -> Tables:
    hand, streams = (HAND - 1, 1) if bench.games else (HAND, STREAMS)  # a trial is smaller in all
    game = SmallGame(SET, hand)
    rows = []
    for agent in (*PLAIN, *JUDGING):
        responses, losses = _losses(game, agent, streams)
        if agent in EXPLOITED:
            losses["found"] = _found_by_exploit(game, agent)
        # The real engine and the real agent check the arithmetic.
        lineup = [_as_agent(responses), agent]
        run = bench.run(agent, "block", lineup, CHECKING_GAMES, seed=SEED, options=game.options)
        won = result_of(run).players.loc[0, ["win_rate", "low", "high"]]
        rows.append({"agent": agent, **losses, **won})

    perfect = [game.perfect_plan(seat) for seat in (0, 1)]
    solved = {
        "deals": game.deals,
        "choices": sum(map(len, game.choices)),
        "first_mover": game.win_rate(0, *perfect),
        "loss": np.round(loss(game, perfect, responses_to(game, perfect)), 9),
    }
    return {"summary": pd.DataFrame(rows), "solved": pd.DataFrame([solved])}
