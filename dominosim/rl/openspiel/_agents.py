"""OpenSpiel's bots and policies as agents."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dominosim._base.pieces import Move
from dominosim._base.text import as_typed
from dominosim._game.game import View
from dominosim._game.table import rules_of
from dominosim.rl.actions import decode
from dominosim.rl.openspiel._game import DominoGame, DominoState
from dominosim.rl.settings import rewards_points

Agent = Callable[[View, np.random.Generator], Move]

_SEEDS = 2**31  # which OpenSpiel's C++ can hold


def _state_for(view: View, rng: np.random.Generator, reward: str) -> DominoState:
    changes = rules_of(view).changes
    options = " ".join(f"{key}={as_typed(value)}" for key, value in changes.items())
    params = {"rules": view.preset, "players": view.players, "options": options, "reward": reward}
    return DominoGame(params).state_from(view, rng)


def policy_agent(policy: Any) -> Agent:
    """Make an agent that draws its moves from a policy's `action_probabilities(state)`."""

    def agent(view: View, rng: np.random.Generator) -> Move:
        chances = policy.action_probabilities(_state_for(view, rng, "win"))
        weights = np.array([*chances.values()], float)
        return decode(view, rng.choice([*chances], p=weights / weights.sum()))

    agent.__name__ = type(policy).__name__
    return agent


def bot_agent(make_bot: Callable[[DominoGame, int, int], Any], *, reward: str = "win") -> Agent:
    """Make an agent that asks a new `make_bot(game, seat, seed)` for each move.

    The bot's state has random hidden tiles that fit the view, and never the real ones.
    """
    rewards_points(reward)

    def agent(view: View, rng: np.random.Generator) -> Move:
        state = _state_for(view, rng, reward)
        bot = make_bot(state.get_game(), view.seat, int(rng.integers(_SEEDS)))
        return decode(view, bot.step(state))

    agent.__name__ = getattr(make_bot, "__name__", "bot")
    return agent
