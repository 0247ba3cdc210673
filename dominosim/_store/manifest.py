"""run.json: what a folder holds, and how that differs from what is asked for."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from dominosim._base.digests import json_digest
from dominosim._base.errors import StorageError
from dominosim._base.inputs import LOG_LEVELS
from dominosim._base.version import ENGINE_VERSION, VERSION
from dominosim._engine.rulebook import corrected_since, with_absent_options
from dominosim._engine.rules import rule_flags
from dominosim._store.files import read_json

Manifest: TypeAlias = dict[str, Any]

FORMAT = 1
MANIFEST = "run.json"
PART_NAME = re.compile(r"([0-9]{13})-([0-9]{13})\.parquet")
_LINEUP_NAME = re.compile(r"\w[\w.=+-]*")

# These say which run a folder holds. To be extended, it must have today's versions of play too.
IDENTITY = ("command", "rules", "entrants", "seed", "log", "settings")

_NOTHING = type(None)
_FIELDS: dict[str, tuple[type, ...]] = {
    "version": (str,),
    "command": (str,),
    "command_line": (str,),
    "rules": (dict, _NOTHING),
    "seed": (int, _NOTHING),
    "log": (str,),
    "settings": (dict,),
    "entrants": (list,),
    "code": (str,),
    "agents": (list,),
    "fingerprint": (str,),
    "games_per_deal": (int, _NOTHING),
    "games": (int, _NOTHING),
    "deals": (int, _NOTHING),
    "finished": (bool,),
    "parts": (list,),
    "lineups": (list,),
}


def new_manifest(**fields: Any) -> Manifest:
    """Return the manifest of a folder that holds nothing yet."""
    blank = {key: None if _NOTHING in kinds else kinds[0]() for key, kinds in _FIELDS.items()}
    versions = {"version": VERSION, "engine_version": ENGINE_VERSION}
    return {"format": FORMAT} | blank | versions | {"log": LOG_LEVELS[0]} | fields


def read_manifest(folder: Path) -> Manifest:
    """Read and check run.json. Nothing that it names is imported or opened."""
    path = folder / MANIFEST
    manifest = read_json(path)
    number = manifest.get("format")
    if type(number) is not int or number < 1:
        raise StorageError(f"'{path}' was not written by dominosim: it has no format version.")
    if number > FORMAT:
        raise StorageError(
            f"'{folder}' is in format {number}, which is newer than the format {FORMAT} that "
            f"dominosim {VERSION} reads. Upgrade dominosim to open it."
        )
    for key, kinds in _FIELDS.items():
        if key not in manifest or type(manifest[key]) not in kinds or not _sound(key, manifest):
            raise StorageError(f"'{path}' is damaged: its '{key}' is missing or malformed.")
    return manifest


def stored_entrants(folder: Path) -> list[Manifest]:
    try:
        return list(read_manifest(folder)["entrants"])
    except StorageError:
        return []


def _sound(key: str, manifest: Manifest) -> bool:
    value = manifest[key]
    if key in ("parts", "lineups"):
        # These become paths, and must not lead out of the folder.
        pattern = PART_NAME if key == "parts" else _LINEUP_NAME
        return all(isinstance(name, str) and pattern.fullmatch(name) for name in value)
    if key in ("agents", "entrants"):
        return all(isinstance(agent, dict) and type(agent.get("label")) is str for agent in value)
    if key == "rules" and value is not None:
        kinds = [type(value.get(name)) for name in ("preset", "players", "options")]
        return kinds == [str, int, dict]
    if key == "games_per_deal":
        return value is None or (value > 0 and len(manifest["agents"]) > 0)
    return key != "log" or value in LOG_LEVELS


def run_id(manifest: Manifest) -> str:
    """Return the mark that each part carries, which tells it from the parts of any other run."""
    labels = [agent["label"] for agent in manifest["agents"]]
    return json_digest(labels, *(manifest[key] for key in ("rules", "seed", "log", "fingerprint")))


def differences(stored: Manifest, wanted: Mapping[str, Any]) -> list[str]:
    """Name each way in which the stored run is not the wanted one, for the keys of `wanted`."""
    if wanted.get("command", stored["command"]) != stored["command"]:
        return [f"it was made by '{stored['command']}', not '{wanted['command']}'"]
    found: list[str] = []
    for key, new in wanted.items():
        old = stored[key]
        if old == new:
            continue
        if key == "rules":
            found += _rule_differences(old or {}, new or {})
        elif key == "settings":
            # The rules hold the number of players too, and name that difference.
            found += _changes("", old | {"players": None}, new | {"players": None})
        elif key in ("entrants", "agents"):
            found += _agent_differences(old, new)
        elif key in ("seed", "log", "games_per_deal"):
            found += _changes("", {key: old}, {key: new})
    return found


def version_changes(stored: Manifest, wanted: Manifest) -> list[str]:
    """Name what plays differently now, in a stored run that is the wanted one."""
    changed = {
        new["label"]: f"the agent '{new['label']}' has changed from version "
        f"{old.get('version', 1)} to {new.get('version')} of its play"
        for old, new in zip(stored["entrants"], wanted["entrants"], strict=True)
        if old.get("fingerprint") != new["fingerprint"]
    }
    if not changed and stored["code"] != wanted["code"]:
        return [f"the engine plays differently from that of dominosim {stored['version']}"]
    return list(changed.values())


def _changes(kind: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            yield f"its {kind}{key} is {old.get(key, 'unset')}, not {new.get(key, 'unset')}"


def _rule_differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    before, old = old, old and with_absent_options(old)
    if old.get("preset") != new.get("preset"):
        yield f"its rules are {old.get('preset')}, not {new.get('preset')}"
    elif old.get("players") != new.get("players"):
        yield f"it has {old.get('players')} players, not {new.get('players')}"
    else:
        yield from _changes("rule ", old.get("options", {}), new.get("options", {}))
        later = old.get("options", {}).keys() - before.get("options", {}).keys()
        corrected = later and corrected_since(before)
        if corrected and any(new["options"][key] != value for key, value in corrected.items()):
            yield f"the preset has been corrected since, and {rule_flags(corrected)} carries it on"


def _agent_differences(old: list[Manifest], new: list[Manifest]) -> Iterator[str]:
    before, now = (" ".join(agent["label"] for agent in agents) for agents in (old, new))
    if before != now:
        yield f"its agents are '{before}', not '{now}'"
        return
    for label, (was, agent) in {a["label"]: (b, a) for b, a in zip(old, new, strict=True)}.items():
        if was.get("fingerprint") == agent.get("fingerprint"):
            if was.get("inputs", agent.get("inputs")) != agent.get("inputs"):
                yield f"the data or code that the agent '{label}' reads has changed since"
            yield from _changes(
                f"{label} parameter ", was.get("params", {}), agent.get("params", {})
            )
        elif "version" in agent and was.get("origin") == agent["origin"]:
            continue  # another version of a built-in agent, whose games can still be read
        elif agent.get("origin") == "installed":
            yield f"it was made with a version of the agent '{label}' that plays differently"
        else:
            yield f"the code of the agent '{label}' has been edited since"
