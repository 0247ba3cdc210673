"""The agents of a stored run, found again without running anything that only the folder names."""

import shlex
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from dominosim._base.errors import InputError, StorageError
from dominosim._base.text import listed, printable
from dominosim._engine.rules import Rules
from dominosim._players.player import Player, resolve_agent
from dominosim._players.sources import Installed, entry_points_by_name

Entry = Mapping[str, Any]


def restore_lineup(
    entries: Sequence[Entry], given: Sequence[object], rules: Rules
) -> tuple[Player, ...]:
    """Each entry of run.json's `agents`, from those `given` or else from the installed ones."""
    if not all(type(e.get("name")) is str and type(e.get("params")) is dict for e in entries):
        raise StorageError("The run's run.json is damaged: an agent has no name or parameters.")
    offered = [reduce(Player.as_known_to, entries, resolve_agent(agent)) for agent in given]
    for player in offered:
        if not any(_stands_for(player, entry, rules) for entry in entries):
            labels = listed(list(dict.fromkeys(printable(entry["label"]) for entry in entries)))
            raise InputError(f"{player.label} did not play in this run. Its agents are {labels}.")
    used: set[int] = set()
    lineup, missing = [], []
    for entry in entries:
        found = _best_for(entry, offered, used, rules) or _installed(entry)
        if found is None or _names_something_else(found, entry):
            missing.append(entry)
        else:
            used.add(id(found))
            lineup.append(_with_stored_parameters(found, entry))
    if missing:
        raise InputError(_how_to_pass(missing))
    return tuple(lineup)


def _stands_for(player: Player, entry: Entry, rules: Rules) -> bool:
    """A file may have been moved or edited since, and a function may have been put in a file."""
    same_name = player.name.rpartition(":")[2] == entry["name"].rpartition(":")[2]
    agrees = all(entry["params"].get(key) == value for key, value in player.changes.items())
    # A file's function named `greedy` must not stand in for the installed one, nor the reverse.
    same_kind = (player.origin == "installed") == (entry.get("origin") == "installed")
    return (
        agrees
        and same_kind
        and (same_name or player.fingerprint(rules) == entry.get("fingerprint"))
    )


def _best_for(
    entry: Entry, offered: Sequence[Player], used: set[int], rules: Rules
) -> Player | None:
    def likeness(player: Player) -> tuple[bool, ...]:
        same_code = player.fingerprint(rules) == entry.get("fingerprint")
        same_text = not _names_something_else(player, entry)
        return same_text, same_code, player.name == entry["name"], id(player) not in used

    fitting = [player for player in offered if _stands_for(player, entry, rules)]
    return max(fitting, key=likeness, default=None)


def _installed(entry: Entry) -> Player | None:
    # The name is never parsed as a spec, which could name a file whatever `origin` claims.
    if entry.get("origin") != "installed" or entry["name"] not in entry_points_by_name():
        return None
    return Player(Installed(entry["name"]), {})


def _names_something_else(player: Player, entry: Entry) -> bool:
    """Free text may be the path of something to load, so it is never taken from the folder."""
    stored = player.params | entry["params"]
    return any(
        stored[key] != player.params[key] and parameter.is_free_text(stored[key])
        for key, parameter in player.definition.parameters.items()
    )


def _with_stored_parameters(player: Player, entry: Entry) -> Player:
    try:
        for _ in range(2):  # an evaluator changes the other defaults
            changes = {k: v for k, v in entry["params"].items() if v != player.params.get(k, ())}
            player = player.with_params(**changes)
        return player
    except InputError as error:
        raise InputError(
            f"{player.name} no longer takes the parameters that it had in this run. "
            f"{printable(error)}"
        ) from None


def _how_to_pass(missing: Sequence[Entry]) -> str:
    by_label = {printable(entry["label"]): entry for entry in missing}
    need = (
        f"This run has no moves table, so the game has to be played again by {listed([*by_label])}."
    )
    for entry in by_label.values():
        if entry.get("origin") == "installed" and entry["name"] not in entry_points_by_name():
            return f"{need} Install the package that provides {printable(entry['name'])}."
    flags = " ".join(
        "--agent " + shlex.quote(f"FILE.py:{label}" if entry.get("origin") == "object" else label)
        for label, entry in by_label.items()
    )
    return (
        f"{need} No code is run just because a folder names it. If you trust it, add {flags} "
        "(in Python, agents=[...])."
    )
