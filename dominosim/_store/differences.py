"""How the run that a folder holds differs from the one that is asked for."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from dominosim._engine.rulebook import corrected_since, with_absent_options
from dominosim._engine.rules import rule_flags
from dominosim._store.manifest import EARLY_RELEASES, Manifest, lineups_in

# These say which run a folder holds. To be extended, it must have today's versions of play too.
IDENTITY = ("command", "rules", "entrants", "seed", "log", "settings")


def differences(
    stored: Manifest, wanted: Mapping[str, Any], keys: Iterable[str] = IDENTITY
) -> list[str]:
    """Name each way in which the stored run is not the wanted one."""
    found: list[str] = []
    for key in keys:
        old, new = stored[key], wanted[key]
        if old == new:
            continue
        if key == "command":
            return [f"it was made by '{old}', not '{new}'"]
        if key == "rules":
            found += _rule_differences(old or {}, new or {})
        elif key == "settings":
            # The rules hold the number of players too, and name that difference.
            found += _changes("", old | {"players": None}, new | {"players": None})
        elif key in ("entrants", "agents"):
            found += _agent_differences(old, new)
        else:
            found += _changes("", {key: old}, {key: new})
    return found


def version_changes(stored: Manifest, wanted: Manifest) -> list[str]:
    """Name what plays differently now, in a stored run that is the wanted one."""
    changed, pairs = {}, [*zip(stored["entrants"], wanted["entrants"], strict=True)]
    # `learn` lists the network that it began with, which its checkpoint has since replaced.
    for old, new in pairs[stored["command"] == "learn" :]:
        agent = f"the agent '{new['label']}' has changed from"
        if old.get("fingerprint") != new["fingerprint"]:
            versions = f"{old.get('version')} to {new.get('version')}"
            changed[agent] = f"{agent} version {versions} of its play"
        elif old.get("network") != new.get("network"):
            before = old.get("network", "of an earlier release")
            changed[agent] = f"{agent} the network {before} to {new.get('network')}"
    if stored.get("engine_version") != wanted["engine_version"]:
        changed[""] = f"the engine plays differently from that of dominosim {stored['version']}"
    return list(changed.values())


def seating_flaw(folder: Path, stored: Manifest) -> str | None:
    """What is wrong with the way that an early release seated this run's agents, if anything."""
    # A network is worth training on, however it was confirmed.
    if stored["version"] not in EARLY_RELEASES or stored["command"] == "learn":
        return None
    agents, teams = stored["agents"], stored["rules"] and stored["rules"]["options"].get("teams")
    if teams and stored["games_per_deal"] == 4 and agents[:2] == agents[2:]:
        return "two of the four games of each deal repeat the other two"
    if stored["command"] == "compare" and not teams and len(agents) > 2:
        return "it has only one of the two line-ups, so its verdict depends on the agents' order"
    flaws = (seating_flaw(folder / name, each) for name, each in lineups_in(folder, stored).items())
    return next(filter(None, flaws), None)


def _changes(kind: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key in {**old, **new}:
        if old.get(key) != new.get(key):
            yield f"its {kind}{key} is {old.get(key, 'unset')}, not {new.get(key, 'unset')}"


def _rule_differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    if old.get("preset") != new.get("preset"):
        yield f"its rules are {old.get('preset')}, not {new.get('preset')}"
    elif old["players"] != new["players"]:
        yield f"it has {old['players']} players, not {new['players']}"
    else:
        options = with_absent_options(old)["options"]
        yield from _changes("rule ", options, new["options"])
        corrected = corrected_since(old) if options.keys() == new["options"].keys() else {}
        if any(new["options"][key] != value for key, value in corrected.items()):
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
