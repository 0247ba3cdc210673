"""A match packed for a worker, which may share no disk with this process."""

import pickle
import threading
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path

import cloudpickle

from dominosim._base.digests import folder_digest
from dominosim._base.errors import ClusterError
from dominosim._players.programs.process import ending_when_idle
from dominosim._runs.executors.pool import Played, Request, play_shard
from dominosim._runs.match import Match
from dominosim._store.columns import Selection

_unpacking = threading.Lock()


@cache
def code_digest() -> str:
    """Return a digest of dominosim's code and the built-in agents'."""
    roots = (Path(import_module(name).__path__[0]) for name in ("dominosim", "dominosim_agents"))
    return folder_digest(*roots)


def pack(match: Match, run: str) -> bytes:
    """A worker unpacks it anew for each `run`, and so notices data that has changed since."""
    try:
        packed = cloudpickle.dumps(match)
    except Exception as error:  # each library refuses to pickle in its own way
        raise ClusterError(
            f"An agent cannot be sent to the workers: {error}. Put it in a file, and give it as "
            "file.py:name."
        ) from error
    return pickle.dumps((run, _identity(match), packed))


def play(payload: bytes, first_deal: int, deals: int, keep: Selection | None) -> Played | None:
    """Play a shard on a worker. Return None if this worker's agents are not the sender's."""
    with _unpacking:
        match = _unpack(payload)
    with ending_when_idle():
        return play_shard(Request(match, first_deal, deals, keep), None) if match else None


def _identity(match: Match) -> list[str]:
    return [match.fingerprint, *(player.inputs for player in match.players)]


@lru_cache(maxsize=64)
def _unpack(payload: bytes) -> Match | None:
    _, identity, packed = pickle.loads(payload)
    match: Match = pickle.loads(packed)
    if _identity(match) != identity:
        return None
    match.prepare()
    return match
