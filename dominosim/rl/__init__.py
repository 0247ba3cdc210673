"""Environments for reinforcement learning, and ways to enter what was learned as an agent."""

try:
    import gymnasium  # noqa: F401
    import pettingzoo  # noqa: F401
except ImportError as error:
    raise ImportError("dominosim.rl needs the rl extra: pip install 'dominosim[rl]'") from error

from dominosim.rl.actions import decode, encode
from dominosim.rl.policy import batched
from dominosim.rl.single import DominoEnv
from dominosim.rl.vector import DominoVectorEnv

__all__ = ["DominoEnv", "DominoVectorEnv", "batched", "decode", "encode"]

# Pickles name them by this path, which outlives any move of their files.
DominoEnv.__module__ = DominoVectorEnv.__module__ = __name__
