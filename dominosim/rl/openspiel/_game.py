"""OpenSpiel's game, state and observers. Their methods are those that it calls."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._game.game import View
from dominosim.rl.actions import encode
from dominosim.rl.openspiel._round import CHANCE, TERMINAL, Opening, Round, Step
from dominosim.rl.openspiel._rules import NumberedRules
from dominosim.rl.settings import rewards_points

_DEFAULTS = {"rules": "muggins", "players": 0, "options": "", "reward": "win"}
_KIND = pyspiel.GameType
GAME_TYPE = _KIND(
    short_name="dominosim",
    long_name="Dominoes, by dominosim",
    dynamics=_KIND.Dynamics.SEQUENTIAL,
    chance_mode=_KIND.ChanceMode.EXPLICIT_STOCHASTIC,
    information=_KIND.Information.IMPERFECT_INFORMATION,
    utility=_KIND.Utility.ZERO_SUM,
    reward_model=_KIND.RewardModel.TERMINAL,
    max_num_players=MAX_PLAYERS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)
_SEEDS = 2**53  # that a sampler's number from 0 to 1 can tell apart


def _numbered(rules: str, players: int, options: str) -> NumberedRules:
    settings: dict[str, str] = {}
    for word in options.split():
        key, colon, value = word.partition(":")
        if not colon or settings.setdefault(key, value) != value:
            raise InputError(f"Give each option once, as in 'set=3 hand=3'; got '{word}'.")
    return NumberedRules(rules, players or None, settings)


class DominoGame(pyspiel.Game):  # type: ignore[misc]
    """What `pyspiel.load_game("dominosim", {"rules": "block", "options": "set=3"})` gives."""

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = _DEFAULTS | dict(params or {})
        # OpenSpiel pickles a game as text, in which a value can hold no `=` and no comma.
        options = re.sub(r"\s*[=:]\s*", ":", re.sub(r",(?!\d)", " ", given["options"]))
        given["options"] = " ".join(options.replace(",", "_").split())
        self._rules = rules = _numbered(given["rules"], given["players"], given["options"])
        self._for_points = rewards_points(given["reward"])
        par = 1 / len(rules.sides())
        info = pyspiel.GameInfo(
            num_distinct_actions=rules.actions,
            max_chance_outcomes=len(rules.tiles) + rules.players,
            num_players=rules.players,
            min_utility=-rules.highest_score if self._for_points else -par,
            max_utility=rules.highest_score if self._for_points else 1 - par,
            utility_sum=0.0,
            max_game_length=rules.rounds * (len(rules.tiles) + 1),
        )
        super().__init__(GAME_TYPE, info, given)

    def new_initial_state(self) -> "DominoState":
        """A game before its first tile is dealt."""
        return DominoState(self)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer":
        """An observer of one seat's view or, with perfect recall, of its information state."""
        if isinstance(kind, Mapping):  # OpenSpiel passes the parameters alone for its default
            kind, params = None, kind
        single = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or (kind and not (kind.public_info and kind.private_info == single)):
            raise InputError("An observer sees the table and one hand, and takes no parameters.")
        return _Observer(0 if kind and kind.perfect_recall else self._rules.observations)

    def state_from(self, view: View, rng: np.random.Generator) -> "DominoState":
        """A random state that fits a view. Its history starts with this round's deal.

        `rng` also stands in for the sampler of its `resample_from_infostate`, which OpenSpiel's
        bots seed from the clock.
        """
        rules = self._rules
        if (view.players, view.options) != (rules.players, rules.options):
            raise InputError(f"The view is of other rules than those of {self}.")
        return self._state_at(replace(Round.fitting(rules, view, rng), luck=rng), [])

    def _state_at(self, round: Round, earlier: Sequence[Step]) -> "DominoState":
        """OpenSpiel keeps the history itself, so it is shown each step that leads there."""
        state = DominoState(self)
        for state._replayed, action in (*earlier, *round.steps()):
            state.apply_action(action)
        state._round, state._replayed = round, None
        return state


class DominoState(pyspiel.State):  # type: ignore[misc]
    """An OpenSpiel state, with `view` and `ask` besides."""

    def __init__(self, game: DominoGame) -> None:
        super().__init__(game)
        self._round = Round(game._rules, Opening())
        self._for_points: bool = game._for_points
        self._replayed: int | None = None  # the player of a step that only goes into the history

    def view(self, player: int | None = None) -> View:
        """What a seat knows of this round; by default, the seat to move."""
        if self._round.player == CHANCE:
            raise IllegalMoveError("There is no view at a chance node.")
        return self._round.game.view(player)

    def ask(self, agent: object, *, seed: int = 0) -> int:
        """The action that a dominosim agent would take."""
        return self._round.rules.action(self._round.player, self.view().ask(agent, seed=seed))

    def current_player(self) -> int:
        """The seat to move, or OpenSpiel's number for chance or for the end."""
        return self._round.player if self._replayed is None else self._replayed

    def is_terminal(self) -> bool:
        """Whether the whole game is over."""
        return self.current_player() == TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """The tiles that may be dealt or drawn, or the seats that may win the lot."""
        return [*self._round.chances.items()]

    def returns(self) -> list[float]:
        """By seat, the sum of the environments' rewards, once the game is over."""
        rules = self._round.rules
        if not self.is_terminal():
            return [0.0] * rules.players
        game, sides = self._round.game, rules.sides()
        if not self._for_points:
            return [share - 1 / len(sides) for share in game.wins or ()]
        total, sign = sum(game.scores[side[0]] for side in sides), -1 if rules.is_train else 1
        return [sign * (own - (total - own) / (len(sides) - 1)) for own in game.scores]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "DominoState":
        """A random state in which a player has the same information state."""
        if self.is_chance_node():
            raise IllegalMoveError("Only a player's node, or the end, can be resampled.")
        if self.is_terminal():
            return self.clone()  # type: ignore[no-any-return]
        rng = self._round.luck or np.random.default_rng(int(sampler() * _SEEDS))
        round = self._round.resampled(player, rng)
        earlier = self.full_history()[: -len(self._round.steps())]
        steps = [(step.player, step.action) for step in earlier]
        return self.get_game()._state_at(round, steps)  # type: ignore[no-any-return]

    def _legal_actions(self, _player: int) -> list[int]:
        return sorted(self._round.moves)

    def _apply_action(self, action: int) -> None:
        if self._replayed is None:
            self._round = self._round.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        rules = self._round.rules
        if player == CHANCE:
            seat = action - len(rules.tiles)
            return str(rules.tiles[action]) if seat < 0 else f"seat {seat} leads"
        tile, place = divmod(action, rules.places)
        if rules.is_train and place < rules.players:
            place = (place + player) % rules.players
        return f"{rules.tiles[tile]}@{place}"

    def __str__(self) -> str:
        return self._round.text(None)


class _Observer:
    """Of the environments' observation or, if its `size` is 0, of the information state."""

    def __init__(self, size: int) -> None:
        self.tensor: NDArray[np.float32] = np.zeros(size, np.float32)
        self.dict = {"observation": self.tensor} if size else {}

    def set_from(self, state: DominoState, player: int) -> None:
        if self.dict:
            self.tensor[:] = (
                0 if state.is_chance_node() else encode(state.view(player))["observation"]
            )

    def string_from(self, state: DominoState, player: int) -> str:
        if self.dict:
            return "" if state.is_chance_node() else str(state.view(player))
        return state._round.text(None if state.is_terminal() else player)
