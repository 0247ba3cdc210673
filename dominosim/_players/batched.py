"""A policy that takes many positions at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._players.definition import AgentDefinition
from dominosim._players.global_generators import Watch


class BatchedPolicy(ABC):
    """It is a Python agent like any other, but a run knows to ask it about many games together."""

    def __init__(self, policy: Callable[[Any, Any], Any], rows: int, action_points: bool) -> None:
        self.policy, self.rows, self.action_points = policy, rows, action_points
        self.__name__ = str(getattr(policy, "__name__", type(policy).__name__))
        self.__doc__ = getattr(policy, "__doc__", None)

    @cached_property
    def _generators(self) -> Watch:
        return Watch()

    @abstractmethod
    def __call__(self, view: Any, rng: object) -> object:
        """The move in one position."""

    def actions(self, observations: NDArray[Any], masks: NDArray[Any], used: int) -> NDArray[Any]:
        """The actions for the first `used` of `rows` rows.

        The policy always gets that many. Matrix products round differently for other shapes, so a
        near tie could otherwise fall either way, depending on the games that shared a batch.
        """
        observations[used:], masks[used:] = observations[0], masks[0]
        answer = self._generators.repeatably(partial(self.policy, observations, masks), 0)
        if self._generators.draws:
            raise ValueError(
                "a batched policy cannot draw from `random` or `numpy.random`, since its games"
                " would depend on which of them shared a batch. To sample moves, write an agent of"
                " (view, rng) that calls dominosim.rl.encode"
            )
        actions = np.asarray(answer)
        if actions.shape != (self.rows,) or actions.dtype.kind not in "iu":
            raise TypeError(
                f"a batched policy returns one whole number for each of its {self.rows} rows, not"
                f" {type(answer).__name__} of {actions.dtype} with the shape {actions.shape}"
            )
        return actions[:used].astype(np.int64)


def policy_of(definition: AgentDefinition) -> BatchedPolicy | None:
    return definition.function if isinstance(definition.function, BatchedPolicy) else None
