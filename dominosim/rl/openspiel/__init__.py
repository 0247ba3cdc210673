"""Importing this registers the presets with OpenSpiel, as the game `dominosim`."""

try:
    import pyspiel
except ImportError as error:
    raise ImportError(
        "dominosim.rl.openspiel needs the openspiel extra: pip install 'dominosim[openspiel]'"
    ) from error

from dominosim.rl.openspiel._agents import bot_agent, policy_agent
from dominosim.rl.openspiel._game import GAME_TYPE as _GAME_TYPE
from dominosim.rl.openspiel._game import DominoGame, DominoState

__all__ = ["DominoGame", "DominoState", "bot_agent", "policy_agent"]

# Pickles name them by this path, which outlives any move of their files.
DominoGame.__module__ = DominoState.__module__ = __name__

pyspiel.register_game(_GAME_TYPE, DominoGame)
