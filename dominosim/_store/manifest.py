"""run.json: what a folder holds."""

import re
from pathlib import Path
from typing import Any, TypeAlias

from dominosim._base.digests import json_digest
from dominosim._base.errors import StorageError
from dominosim._base.inputs import LOG_LEVELS
from dominosim._base.version import ENGINE_VERSION, VERSION, built_in_fingerprint
from dominosim._store.files import read_json

Manifest: TypeAlias = dict[str, Any]

FORMAT = 1
MANIFEST = "run.json"
EARLY_RELEASES = ("0.1.0", "0.2.0")
PART_NAME = re.compile(r"([0-9]{13})-([0-9]{13})\.parquet")
_LINEUP_NAME = re.compile(r"\w[\w.=+-]*")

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
    if manifest["version"] in EARLY_RELEASES:
        _migrate(manifest)
    return manifest


def _migrate(manifest: Manifest) -> None:
    """Those releases knew version 1 of a built-in agent by a hash of its source."""
    manifest.setdefault("engine_version", 1)
    for agent in (*manifest["entrants"], *manifest["agents"]):
        if manifest["version"] == "0.1.0" and agent.get("origin") == "installed":
            agent.setdefault("version", 1)
        if agent.get("version") == 1:
            agent["fingerprint"] = built_in_fingerprint(str(agent.get("name")), 1)


def lineups_in(folder: Path, manifest: Manifest) -> dict[str, Manifest]:
    """The manifest of each line-up that the folder holds, by the name of its own folder."""
    begun = (name for name in manifest["lineups"] if (folder / name / MANIFEST).exists())
    return {name: read_manifest(folder / name) for name in begun}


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
