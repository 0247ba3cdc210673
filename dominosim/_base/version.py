"""The release, and the declared versions of play that identify a stored run."""

from dominosim._base.digests import digest

VERSION = "0.3.0"

# Raise this when the same rules, agents and seed come to give other games: a change to the deal,
# the order of the moves, the random streams, or what a Python agent is handed.
ENGINE_VERSION = 1


def built_in_fingerprint(name: str, version: int) -> str:
    return digest([name, str(version)])


def engine_fingerprint() -> str:
    return built_in_fingerprint("", ENGINE_VERSION)
