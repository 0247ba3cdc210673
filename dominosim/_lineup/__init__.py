"""From what a user names, a spec or a function, to an agent that the engine can seat."""

from dominosim._lineup.player import Player
from dominosim._lineup.resolve import installed_agents, resolve_agent

__all__ = ["Player", "installed_agents", "resolve_agent"]
