"""A PettingZoo environment for every preset."""

from collections.abc import Mapping
from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._engine.rulebook import RulesName
from dominosim._game.bindings.codes import move_code
from dominosim._game.bindings.memory import address_of
from dominosim._game.envs.encoding import action_for, encoding_for
from dominosim._game.envs.episodes import earned, take_action
from dominosim._game.game import Game, keep_advice, restart, state_of
from dominosim._game.table import rules_of
from dominosim.rl.actions import action_number, masked
from dominosim.rl.settings import engine_seed, observation_space, random_seed, rewards_points


class DominoEnv(AECEnv):  # type: ignore[misc]
    """One episode is one game, and one step is one tile. Draws and passes happen by themselves."""

    metadata = {  # noqa: RUF012
        "name": "dominosim_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }
    # What a pickle from before these settings had.
    _seeded, _by_points, _action_points = True, False, False

    def __init__(
        self,
        rules: RulesName,
        *,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        render_mode: str | None = None,
        reward: str = "win",
        action_points: bool = False,
    ) -> None:
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}.")
        self.render_mode = render_mode
        self._by_points, self._action_points = rewards_points(reward), bool(action_points)
        self._game, self._seeded = Game(rules, players=players, options=options), False
        self._state = state_of(self._game)
        self._encoding = encoding = encoding_for(rules_of(self._game), self._action_points)
        self.sections: dict[str, slice] = dict(encoding.sections)
        self.possible_agents = [f"player_{seat}" for seat in range(self._game.players)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces: dict[str, Any] = {
            agent: spaces.Discrete(encoding.actions) for agent in self._seats
        }
        self.observation_spaces = {agent: observation_space(encoding) for agent in self._seats}

    def action_space(self, agent: str) -> Any:
        """The actions of a player: one for each tile and place."""
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        """The space of a player's `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Start deal 0 of a seed, or without one the next deal. `options` is not used."""
        if seed is not None:
            restart(self._game, engine_seed(seed), 0)
            self._seeded = True
        elif self._seeded:
            restart(self._game, None, self._state.dealer.deal_id + 1)
        else:  # drawn only now, so that copies and forked processes do not share it
            restart(self._game, random_seed(), 0)
        agents = self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards, self._paid = self.rewards.copy(), self.rewards.copy()
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in agents}
        self._skip_agent_selection = None
        self._select_mover()

    def observe(self, agent: str) -> dict[str, Any]:
        """What a player can see, as `observation` and `action_mask`."""
        state, seat = self._state, self._seats[agent]
        return self._encoding.observe(state.shown, state.dealer.hidden.hands[seat], seat)

    def step(self, action: int | None) -> None:
        """Play an action. One that the mask rules out raises, and changes nothing."""
        self._need_episode()
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        number = action_number(action, self._encoding.actions)
        if not take_action(address_of(self._encoding.shape), address_of(self._state), number):
            raise masked(action, self.observe(self.agent_selection)["action_mask"])
        keep_advice(self._game)
        self._cumulative_rewards[self.agent_selection] = 0.0
        if self._by_points or self._state.over:
            self._pay()
        self._select_mover()

    def ask(self, agent: object) -> int:
        """The action that a dominosim agent, a spec or a function, would take now."""
        self._need_episode()
        move = move_code(self._game.ask(agent))
        return action_for(address_of(self._encoding.shape), address_of(self._state), move)

    def render(self) -> str | None:
        """The table as text, every hand shown: returned if `ansi`, and printed if `human`."""
        if self.render_mode == "human":
            print(self._game)
        return str(self._game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_state": None, "_encoding": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self.__dict__ = {"_paid": dict.fromkeys(saved["possible_agents"], 0.0)} | saved
        self._state = state_of(self._game)
        self._encoding = encoding_for(rules_of(self._game), self._action_points)

    def _need_episode(self) -> None:
        if not self.agents:
            raise IllegalMoveError("No game is under way. Call reset() first.")

    def _pay(self) -> None:
        for agent, seat in self._seats.items():
            total = earned(address_of(self._state), seat, self._by_points)
            self.rewards[agent], self._paid[agent] = total - self._paid[agent], total
        self._accumulate_rewards()

    def _select_mover(self) -> None:
        self.agent_selection = self.possible_agents[self._state.shown.table.turn]
        if self._state.over:
            for agent, score in zip(self.agents, self._game.scores, strict=True):
                self.terminations[agent] = True
                self.infos[agent] = {"score": score}
        if self.render_mode == "human":
            self.render()
