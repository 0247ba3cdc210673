"""A Gymnasium environment that steps many games in one compiled call."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.inputs import match_name, parse_count
from dominosim._engine.game import stream_key
from dominosim._engine.rulebook import RulesName, resolve_rules, restore_rules
from dominosim._engine.rules import Rules
from dominosim._game.asking.advice import Adviser
from dominosim._game.bindings.memory import address_of, blank, blanks, overwrite
from dominosim._game.bindings.steps import new_state
from dominosim._game.envs.encoding import encoding_for
from dominosim._game.envs.episodes import (
    Episode,
    Episodes,
    Outcome,
    restart_episodes,
    step_episodes,
)
from dominosim._game.game import call_python, game_at, state_of
from dominosim._jit.records import dtype_of
from dominosim._players.player import resolve_agent
from dominosim.rl.actions import action_number, masked
from dominosim.rl.settings import engine_seed, observation_space, random_seed, rewards_points

MAX_ENVS = 65_536  # a game takes about 22 kB

Arrays = dict[str, Any]


class DominoVectorEnv(VectorEnv[Arrays, Any, NDArray[Any]]):
    """Games with `DominoEnv`'s observations and actions. An episode is one deal of the seed.

    The learner holds seat `deal % players`, and `opponents` all the others. With None it plays
    every seat: the observation is then the mover's, and the reward is for the seat that moved.
    """

    def __init__(
        self,
        rules: RulesName,
        num_envs: int,
        *,
        opponents: object = "greedy",
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        reward: str = "win",
        action_points: bool = False,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        modes = [mode.value for mode in AutoresetMode]
        mode = match_name(getattr(autoreset_mode, "value", autoreset_mode), modes, "autoreset mode")
        self._set_up(
            resolve_rules(rules, players, options),
            parse_count(num_envs, "num_envs", high=MAX_ENVS),
            (opponents, rewards_points(reward), bool(action_points), mode),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, Arrays]:
        """Start a seed's first deals, or without one the next deals.

        `options["reset_mask"]` picks the games to start; by default, all. With a seed, each gets
        the deal that it would get if all were started.
        """
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise InputError(f"reset_mask must be an array of {self.num_envs} booleans.")
        episodes, taken = self._episodes, 0
        if not chosen.all():
            self._need_games()
            taken = episodes.next_deal  # the games that carry on must not come round again
        if seed is not None:
            self._use_seed(engine_seed(seed))
            episodes.next_deal, episodes.reseeded, self._seeded = 0, True, True
            super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        elif not self._seeded:  # drawn only now, so that forked processes do not share it
            self._use_seed(random_seed())
        _, outcomes, observation = self._run(restart_episodes, chosen.copy())
        episodes.next_deal = max(episodes.next_deal, taken)
        return observation, self._info(outcomes, chosen)

    def step(self, actions: Any) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], Arrays]:
        """Play an action in each game. If the mask rules any out, raise, and change nothing."""
        self._need_games()
        numbers = np.asarray(actions)
        if numbers.shape != (self.num_envs,) or numbers.dtype.kind not in "iu":
            raise InputError(
                f"Give {self.num_envs} whole numbers as the actions, not an array of"
                f" {numbers.dtype} with the shape {numbers.shape}."
            )
        if self.autoreset_mode is AutoresetMode.DISABLED and self._over.any():
            raise IllegalMoveError(
                f"Game {self._over.argmax()} is over, and autoreset is disabled."
                " Call reset(options={'reset_mask': terminations})."
            )
        illegal, outcomes, observation = self._run(step_episodes, numbers.astype(np.int64))
        if illegal >= 0:
            shown = self._run(restart_episodes, np.zeros(self.num_envs, np.bool_))[2]
            action = action_number(numbers[illegal].item(), self._encoding.actions)
            raise masked(action, shown["action_mask"][illegal], f" in game {illegal}")
        over, info = self._over.copy(), self._info(outcomes)
        rewards = outcomes["reward"].copy()
        if self.autoreset_mode is AutoresetMode.SAME_STEP and over.any():
            final = self._final(observation, outcomes, over)
            _, outcomes, observation = self._run(restart_episodes, over)
            info |= self._info(outcomes) | final
            if self._adviser is None:
                info["rewards"] = final["final_info"]["rewards"].copy()
        return observation, rewards, over, np.zeros(self.num_envs, np.bool_), info

    def __getstate__(self) -> dict[str, Any]:
        episodes = self._episodes
        return {
            "rules": self._rules.to_dict(),
            "num_envs": self.num_envs,
            "settings": self._settings,
            "seeded": self._seeded,
            "luck": (episodes.deal_key, episodes.agent_key, episodes.next_deal),
            "games": [
                (game_at(self._rules, each.game), each.seat, each.paid[:])
                for each in (self._games if self._under_way else ())
            ],
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self._set_up(restore_rules(saved["rules"]), saved["num_envs"], saved["settings"])
        episodes, self._seeded = self._episodes, saved["seeded"]
        episodes.deal_key, episodes.agent_key, episodes.next_deal = saved["luck"]
        if not self._seeded:
            self._use_seed(random_seed())
        for index, (game, seat, paid) in enumerate(saved["games"]):
            episode = self._games[index]
            overwrite(episode.game, state_of(game))
            episode.seat, episode.paid[:], self._over[index] = seat, paid, game.over
        self._under_way = bool(saved["games"])

    def _set_up(self, rules: Rules, count: int, settings: tuple[object, bool, bool, str]) -> None:
        opponents, by_points, action_points, mode = self._settings = settings
        self._rules, self._encoding = rules, encoding_for(rules, action_points)
        self.num_envs, self.autoreset_mode = count, AutoresetMode(mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self.sections: dict[str, slice] = dict(self._encoding.sections)
        self.single_observation_space = observation_space(self._encoding)
        self.single_action_space = spaces.Discrete(self._encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)

        view = new_state(rules).shown
        self._adviser = None
        if opponents is not None:
            self._adviser = Adviser(resolve_agent(opponents), rules, view, call_python)
        self._games, episodes = blanks(Episode, count), blank(Episodes)
        for episode in self._games:
            overwrite(episode.game.shown.table, view.table)
        overwrite(episodes.shape, self._encoding.shape)
        episodes.first, episodes.count = address_of(self._games), count
        episodes.opponent = self._adviser.address if self._adviser else 0
        episodes.by_points = by_points
        self._episodes, self._over = episodes, np.zeros(count, np.bool_)
        self._seeded = self._under_way = False

    def _use_seed(self, seed: int) -> None:
        self._episodes.deal_key = stream_key(seed, "deals")
        self._episodes.agent_key = stream_key(seed, "agents")

    def _need_games(self) -> None:
        if not self._under_way:
            raise IllegalMoveError("No games are under way. Call reset() first.")

    def _run(self, kernel: Any, given: NDArray[Any]) -> tuple[Any, NDArray[Any], Arrays]:
        """Have a kernel fill new arrays, which the caller is then free to keep."""
        outcomes = np.zeros(self.num_envs, dtype_of(Outcome))
        observations, masks = self._encoding.blank_rows(self.num_envs)
        try:
            result = kernel(
                address_of(self._episodes), given, outcomes, observations.ravel(), masks.ravel()
            )
        except Exception as error:
            self._under_way = False  # some games have moved on, and others not
            if self._adviser is None:
                raise
            raise self._adviser.failure(error) from self._adviser.cause(error)
        self._under_way, self._over = True, outcomes["over"]
        return result, outcomes, {"observation": observations, "action_mask": masks}

    def _info(self, outcomes: NDArray[Any], given: NDArray[np.bool_] | None = None) -> Arrays:
        """As in Gymnasium, `_key` says which games have a value under `key`."""
        given = np.ones(self.num_envs, np.bool_) if given is None else given
        info = {key: outcomes[key].copy() for key in ("deal", "seat")}
        if self._adviser is None:
            info["rewards"] = outcomes["rewards"][:, : self._rules.players].copy()
        info |= {f"_{key}": given.copy() for key in info}
        return info | {"score": outcomes["score"].copy(), "_score": outcomes["over"] & given}

    def _final(self, observation: Arrays, outcomes: NDArray[Any], over: NDArray[Any]) -> Arrays:
        last = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(over):
            last[index] = {key: rows[index].copy() for key, rows in observation.items()}
        final = {"final_obs": last, "final_info": self._info(outcomes, over)}
        return final | {f"_{key}": over.copy() for key in final}
