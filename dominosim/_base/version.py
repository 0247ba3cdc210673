"""The release, and the declared versions of play that identify a stored run."""

from dominosim._base.digests import digest

VERSION = "0.2.0"

# Raise this when the same rules, agents and seed come to give other games: a change to the deal,
# the order of the moves, the random streams, or what a Python agent is handed.
ENGINE_VERSION = 1

# Release 0.1.0 marked its runs with hashes of its source, and their parts embed these. Each now
# stands for version 1.
_FIRST_FINGERPRINTS = {
    "": "4c2f003fcb15f35f",
    "beginner": "a29a41243b6e7baf",
    "bot": "d356574552908784",
    "easy": "625b690c3ce715f8",
    "expectimax": "df086c41a51981b0",
    "expert": "96b8b97d13ba789e",
    "greedy": "df415bf0cc525607",
    "hard": "6fd0ad030cefaf8e",
    "heuristic": "11838f0558a833b1",
    "ismcts": "aca20454d0e3effc",
    "medium": "b93cd4aa53c0803d",
    "montecarlo": "af000daf647cd8b3",
    "random": "c211b787ec6d842c",
}


def built_in_fingerprint(name: str, version: int) -> str:
    if version == 1 and name in _FIRST_FINGERPRINTS:
        return _FIRST_FINGERPRINTS[name]
    return digest([name, str(version)])


def engine_fingerprint() -> str:
    return built_in_fingerprint("", ENGINE_VERSION)
