"""Playing a shard's games side by side, so that batched policies are asked about many at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dominosim._base.errors import IllegalMoveError
from dominosim._engine.game import set_deal
from dominosim._engine.records import NOBODY
from dominosim._engine.rules import Rules
from dominosim._game.advice import Adviser
from dominosim._game.crowd import Booth, Crowd, advance_crowd, gather_questions, play_answers
from dominosim._game.encoding import encoding_for
from dominosim._game.memory import address_of, blanks, overwrite
from dominosim._game.steps import new_state
from dominosim._game.view import call_python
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
        booths: int,
        stop_flag: int,
        blame: Blame,
    ) -> None:
        self._rules, self._players, self._blame = rules, players, blame
        self._crowd = crowd = allocate(Crowd)
        self.schedule, self._address = crowd.schedule, address_in_memory(crowd)
        self._policies: list[BatchedPolicy] = []
        self._advisers: dict[int, Adviser] = {}
        start = new_state(rules)
        start.shown.stop_flag = stop_flag
        for entry, player in enumerate(players):
            if policy := policy_of(player.definition):
                self._policies += [policy] * (policy not in self._policies)
                crowd.policy[entry] = self._policies.index(policy)
            else:
                self._advisers[entry] = Adviser(player, rules, start.shown, call_python)
                crowd.policy[entry], crowd.guest[entry] = NOBODY, self._advisers[entry].address
        self._booths = blanks(Booth, booths)
        crowd.first, crowd.count = address_of(self._booths), booths
        set_deal(start.dealer, seed, 0)
        for booth in self._booths:
            overwrite(booth.shown.table, start.shown.table)
            overwrite(booth.dealer, start.dealer)
            booth.shown.stop_flag, booth.waits_for = stop_flag, NOBODY

    def carry_on(self) -> bool:
        """Say whether the schedule is finished. If not, it was stopped or needs more room."""
        waiting: Any = self._crowd.waiting[: len(self._policies)]
        sizes = np.array([policy.rows for policy in self._policies])
        while self._advance():
            if not waiting.any():
                return True
            self._ask(int((waiting / sizes).argmax()))
        return False

    def spent(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The decisions and the work of each entry of the line-up."""
        decisions, work = list(self._crowd.decisions[: len(self._players)]), []
        for entry in range(len(self._players)):
            entrant = self._advisers[entry].guest.entrant if entry in self._advisers else None
            decisions[entry] += entrant.decisions if entrant else 0
            work.append(entrant.work if entrant else 0)
        return tuple(map(int, decisions)), tuple(work)

    def _advance(self) -> bool:
        try:
            return advance_crowd(self._address)
        except Exception as error:
            booth = self._booths[self._crowd.current]
            adviser = self._advisers.get(booth.fixture.player[booth.shown.table.turn])
            if adviser is None:
                raise
            raise self._fault(self._crowd.current, adviser.cause(error)) from adviser.cause(error)

    def _ask(self, index: int) -> None:
        policy = self._policies[index]
        encoding = encoding_for(self._rules, policy.action_points)
        shape = address_of(encoding.shape)
        observations: Any
        masks: Any
        booths: Any = np.empty(policy.rows, np.int64)
        observations, masks = encoding.blank_rows(policy.rows)
        used = gather_questions(
            self._address, index, shape, booths, observations.ravel(), masks.ravel()
        )
        try:
            actions: Any = policy.actions(observations, masks, used)
        except Exception as error:
            raise self._fault(booths[0], error) from error
        if (row := play_answers(self._address, shape, booths[:used], actions)) >= 0:
            raise self._fault(
                booths[row], IllegalMoveError(f"Action {actions[row]} is masked out.")
            )

    def _fault(self, index: int, cause: BaseException) -> BaseException:
        booth = self._booths[index]
        player = self._players[booth.fixture.player[booth.shown.table.turn]]
        return self._blame(player, cause, booth.fixture.game_id)
