"""Playing a shard's games side by side, so that batched policies are asked about many at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dominosim._base.errors import IllegalMoveError
from dominosim._engine.game import set_deal
from dominosim._engine.records import NOBODY
from dominosim._engine.rules import Rules
from dominosim._game.asking.advice import Adviser
from dominosim._game.bindings.memory import address_of, blanks, overwrite
from dominosim._game.bindings.steps import new_state
from dominosim._game.envs.batch import Env, EnvBatch, advance_batch, gather_questions, play_answers
from dominosim._game.envs.encoding import encoding_for
from dominosim._game.game import call_python
from dominosim._jit.records import address_in_memory, allocate
from dominosim._players.batched import BatchedPolicy, policy_of
from dominosim._players.player import Player

Blame = Callable[[Player, BaseException, int], BaseException]


class Together:
    """`blame` makes the error for an agent's failure in a game."""

    def __init__(
        self,
        rules: Rules,
        players: Sequence[Player],
        seed: int,
        envs: int,
        stop_flag: int,
        blame: Blame,
    ) -> None:
        self._rules, self._players, self._blame = rules, players, blame
        self._batch = batch = allocate(EnvBatch)
        self.schedule, self._address = batch.schedule, address_in_memory(batch)
        self._policies: list[BatchedPolicy] = []
        self._advisers: dict[int, Adviser] = {}
        start = new_state(rules)
        start.shown.stop_flag = stop_flag
        for entry, player in enumerate(players):
            if policy := policy_of(player.definition):
                if policy not in self._policies:
                    self._policies.append(policy)
                batch.policy[entry] = self._policies.index(policy)
            else:
                self._advisers[entry] = Adviser(player, rules, start.shown, call_python)
                batch.policy[entry], batch.guest[entry] = NOBODY, self._advisers[entry].address
        self._envs = blanks(Env, envs)
        batch.first, batch.count = address_of(self._envs), envs
        set_deal(start.dealer, seed, 0)
        for env in self._envs:
            overwrite(env.shown.table, start.shown.table)
            overwrite(env.dealer, start.dealer)
            env.shown.stop_flag, env.waits_for = stop_flag, NOBODY

    def carry_on(self) -> bool:
        """Say whether the schedule is finished. If not, it was stopped or needs more room."""
        waiting: Any = self._batch.waiting[: len(self._policies)]
        sizes = np.array([policy.rows for policy in self._policies])
        while self._advance():
            if not waiting.any():
                return True
            self._ask(int((waiting / sizes).argmax()))
        return False

    def spent(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The decisions and the work of each entry of the line-up."""
        decisions, work = list(self._batch.decisions[: len(self._players)]), []
        for entry in range(len(self._players)):
            entrant = self._advisers[entry].guest.entrant if entry in self._advisers else None
            decisions[entry] += entrant.decisions if entrant else 0
            work.append(entrant.work if entrant else 0)
        return tuple(map(int, decisions)), tuple(work)

    def _advance(self) -> bool:
        try:
            return advance_batch(self._address)
        except Exception as error:
            env = self._envs[self._batch.current]
            adviser = self._advisers.get(env.fixture.player[env.shown.table.turn])
            if adviser is None:
                raise
            raise self._fault(self._batch.current, adviser.cause(error)) from adviser.cause(error)

    def _ask(self, index: int) -> None:
        policy = self._policies[index]
        encoding = encoding_for(self._rules, policy.action_points)
        shape = address_of(encoding.shape)
        observations: Any
        masks: Any
        envs: Any = np.empty(policy.rows, np.int64)
        observations, masks = encoding.blank_rows(policy.rows)
        used = gather_questions(
            self._address, index, shape, envs, observations.ravel(), masks.ravel()
        )
        try:
            actions: Any = policy.actions(observations, masks, used)
        except Exception as error:
            raise self._fault(envs[0], error) from error
        if (row := play_answers(self._address, shape, envs[:used], actions)) >= 0:
            raise self._fault(envs[row], IllegalMoveError(f"Action {actions[row]} is masked out."))

    def _fault(self, index: int, cause: BaseException) -> BaseException:
        env = self._envs[index]
        player = self._players[env.fixture.player[env.shown.table.turn]]
        return self._blame(player, cause, env.fixture.game_id)
