"""A match packed for a cluster's worker, which shares no disk with this process."""

import pickle
import re
import sys
import tempfile
import threading
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path

import cloudpickle

from dominosim._base.digests import folder_digest
from dominosim._base.errors import ClusterError
from dominosim._runs.columns import Selection
from dominosim._runs.match import Match
from dominosim._runs.pool import Played, Request, play_shard

_NOT_NEIGHBOURS = ("__main__", "dominosim", "dominosim_agents")
_unpacking = threading.Lock()


@cache
def code_digest() -> str:
    """Return a digest of dominosim's code and the built-in agents'."""
    roots = (Path(import_module(name).__path__[0]) for name in ("dominosim", "dominosim_agents"))
    return folder_digest(*roots)


def pack(match: Match) -> bytes:
    neighbours: dict[str, tuple[str, bytes]] = {}
    for player in match.players:
        if player.origin == "file":
            neighbours |= _neighbours(Path(player.name.rpartition(":")[0]).expanduser().absolute())
    try:
        packed = cloudpickle.dumps(match)
    except Exception as error:  # each library refuses to pickle in its own way
        raise ClusterError(
            f"An agent cannot be sent to the workers: {error}. Put it in a file, and give it as "
            "file.py:name."
        ) from error
    return pickle.dumps((neighbours, match.fingerprint, packed))


def play(payload: bytes, first_deal: int, deals: int, keep: Selection | None) -> Played | None:
    """Play a shard on a worker. Return None if this worker's agents are not the sender's."""
    with _unpacking:
        match = _unpack(payload)
    return play_shard(Request(match, first_deal, deals, keep), None) if match else None


def _neighbours(agent_file: Path) -> dict[str, tuple[str, bytes]]:
    """Return the path and source of each loaded module beside an agent file that it may import."""
    beside = {}
    for name, module in list(sys.modules.items()):
        stem = name.replace(".", "/")
        file = getattr(module, "__dict__", {}).get("__file__")
        for relative in (f"{stem}.py", f"{stem}/__init__.py"):
            if file == str(agent_file.parent / relative):
                beside[name] = relative
    found: dict[str, tuple[str, bytes]] = {}
    unread = [agent_file.read_bytes()] if beside else []
    while unread:
        words = set(re.findall(r"\w+", unread.pop().decode(errors="ignore"))) - {*_NOT_NEIGHBOURS}
        for name, relative in beside.items():
            if name not in found and name.partition(".")[0] in words:
                found[name] = relative, (agent_file.parent / relative).read_bytes()
                unread.append(found[name][1])
    return found


@lru_cache(maxsize=64)
def _unpack(payload: bytes) -> Match | None:
    neighbours, fingerprint, packed = pickle.loads(payload)
    if neighbours:
        _install(neighbours)
    match: Match = pickle.loads(packed)
    if match.fingerprint != fingerprint:
        return None
    match.prepare()
    return match


_installed: dict[str, tuple[str, bytes]] = {}


def _install(neighbours: dict[str, tuple[str, bytes]]) -> None:
    """Make these modules importable, in place of any earlier versions of them."""
    if neighbours.items() <= _installed.items():
        return
    folder = Path(tempfile.mkdtemp(dir=_scratch().name))
    for name, (relative, source) in neighbours.items():
        (folder / relative).parent.mkdir(parents=True, exist_ok=True)
        (folder / relative).write_bytes(source)
        sys.modules.pop(name, None)
    sys.path.insert(0, str(folder))
    _installed.update(neighbours)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="dominosim-")
