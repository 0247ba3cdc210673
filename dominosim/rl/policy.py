"""A trained policy as an agent."""

from collections.abc import Callable
from typing import Any

from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_count
from dominosim._base.pieces import Move
from dominosim._game.envs.encoding import encoding_for
from dominosim._game.game import View
from dominosim._game.table import rules_of
from dominosim._players.batched import BatchedPolicy
from dominosim.rl.actions import decode, encode

MAX_BATCH = 4096


class PolicyAgent(BatchedPolicy):
    def __call__(self, view: View, rng: object) -> Move:
        observations, masks = encoding_for(rules_of(view), self.action_points).blank_rows(self.rows)
        seen = encode(view, action_points=self.action_points)
        observations[0], masks[0] = seen["observation"], seen["action_mask"]
        return decode(view, self.actions(observations, masks, 1).item())


def batched(
    policy: Callable[[Any, Any], Any], *, batch_size: int = 256, action_points: bool = False
) -> Callable[[View, Any], Move]:
    """Make an agent of `policy(observations, masks) -> actions`, for any command.

    The arrays are NumPy's, with `batch_size` rows. A row's action must depend on that row alone.
    """
    if not callable(policy):
        raise InputError(f"A policy is a function of (observations, masks), not {policy!r}.")
    rows = parse_count(batch_size, "batch_size", high=MAX_BATCH)
    return PolicyAgent(policy, rows, bool(action_points))
