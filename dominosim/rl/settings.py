"""What the two environments share: their spaces, and the reading of their seed and reward."""

import secrets

import numpy as np
from gymnasium import spaces

from dominosim._base.errors import InputError
from dominosim._base.inputs import MAX_SEED, match_name, parse_seed
from dominosim._game.envs.encoding import Encoding


def observation_space(encoding: Encoding) -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, encoding.highs, dtype=np.float32),
        action_mask=spaces.Box(0, 1, (encoding.actions,), np.int8),
    )


def rewards_points(reward: object) -> bool:
    return match_name(reward, ("win", "points"), "reward") == "points"


def random_seed() -> int:
    return secrets.randbits(MAX_SEED.bit_length())


def engine_seed(seed: object) -> int:
    """Gymnasium allows a seed of any size. One that a run would refuse is hashed to fit."""
    if isinstance(seed, list | tuple | np.ndarray):
        raise InputError("Give one seed, not a list: the episodes take that seed's deals in turn.")
    if isinstance(seed, int | np.integer) and int(seed) > MAX_SEED:
        return int(np.random.SeedSequence(int(seed)).generate_state(1, np.uint64)[0]) & MAX_SEED
    return parse_seed(seed)
