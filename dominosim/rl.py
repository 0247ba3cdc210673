"""A PettingZoo environment for every preset, and its encoding for use in Python agents."""

import operator
import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.inputs import parse_seed
from dominosim._base.pieces import Move
from dominosim._engine.rulebook import RulesName
from dominosim._game.encoding import encoding_for, index_of_action, take_action
from dominosim._game.game import Game, keep_advice, restart, state_of
from dominosim._game.memory import address_of
from dominosim._game.table import record_of, rules_of
from dominosim._game.view import View

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as error:
    raise ImportError("dominosim.rl needs the rl extra: pip install 'dominosim[rl]'") from error

__all__ = ["DominoEnv", "decode", "encode"]


def encode(view: View) -> dict[str, Any]:
    """The `observation` and `action_mask` that the environment gives for this view."""
    return encoding_for(rules_of(view)).observe(record_of(view), record_of(view).hand, view.seat)


def decode(view: View, action: int) -> Move:
    """The move that one of the environment's actions stands for."""
    encoding = encoding_for(rules_of(view))
    number = _action_number(action, encoding.actions)
    index = index_of_action(address_of(encoding.shape), address_of(record_of(view)), number)
    if index < 0:
        raise _masked(action, encode(view))
    return view.moves[index]


def _action_number(action: Any, actions: int) -> int:
    try:
        number = operator.index(action)
    except TypeError:
        number = -1
    if not 0 <= number < actions:
        raise InputError(f"An action is a whole number from 0 to {actions - 1}, not {action!r}.")
    return number


def _masked(action: object, observation: Mapping[str, Any]) -> IllegalMoveError:
    allowed = np.flatnonzero(observation["action_mask"]).tolist()
    return IllegalMoveError(f"Action {action} is masked out; the mask allows {allowed}.")


class DominoEnv(AECEnv):  # type: ignore[misc]
    """One episode is one game, and one step is one tile. Draws and passes happen by themselves."""

    metadata = {  # noqa: RUF012
        "name": "dominosim_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: RulesName,
        *,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}.")
        self.render_mode = render_mode
        self._game = Game(rules, players=players, options=options, seed=secrets.randbits(63))
        self._state = state_of(self._game)
        self._encoding = encoding = encoding_for(rules_of(self._game))
        self.sections: dict[str, slice] = dict(encoding.sections)
        self.possible_agents = [f"player_{seat}" for seat in range(self._game.players)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces: dict[str, Any] = {
            agent: spaces.Discrete(encoding.actions) for agent in self._seats
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, encoding.highs, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (encoding.actions,), np.int8),
            )
            for agent in self._seats
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Start deal 0 of a seed, or without one the next deal. `options` is not used."""
        if seed is None:
            restart(self._game, None, self._state.dealer.deal_id + 1)
        else:
            restart(self._game, parse_seed(seed), 0)
        agents = self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in agents}
        self._skip_agent_selection = None
        self._select_mover()

    def observe(self, agent: str) -> dict[str, Any]:
        state, seat = self._state, self._seats[agent]
        return self._encoding.observe(state.shown, state.dealer.hidden.hands[seat], seat)

    def step(self, action: int | None) -> None:
        """Play an action. One that the mask rules out raises, and changes nothing."""
        self._need_episode()
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        number = _action_number(action, self._encoding.actions)
        if not take_action(address_of(self._encoding.shape), address_of(self._state), number):
            raise _masked(action, self.observe(self.agent_selection))
        keep_advice(self._game)
        self._select_mover()

    def ask(self, agent: object) -> int:
        """The action that a dominosim agent, a spec or a function, would take now."""
        self._need_episode()
        move, view = self._game.ask(agent), self._game.view()
        legal = np.flatnonzero(encode(view)["action_mask"]).tolist()
        return int(next(action for action in legal if decode(view, action) == move))

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self._game)
        return str(self._game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_state": None, "_encoding": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self.__dict__ = saved
        self._state, self._encoding = state_of(self._game), encoding_for(rules_of(self._game))

    def _need_episode(self) -> None:
        if not self.agents:
            raise IllegalMoveError("No game is under way. Call reset() first.")

    def _select_mover(self) -> None:
        game = self._game
        self.agent_selection = self.possible_agents[self._state.shown.table.turn]
        if self._state.over:
            par, scores = 1 / rules_of(game).sides, game.scores
            for agent, win, score in zip(self.agents, game.wins or (), scores, strict=True):
                self.rewards[agent] = self._cumulative_rewards[agent] = win - par
                self.terminations[agent] = True
                self.infos[agent] = {"score": score}
        if self.render_mode == "human":
            self.render()
