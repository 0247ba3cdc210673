"""The agents that a request may name. Its text is never taken for a file or a command."""

from collections.abc import Iterable
from functools import lru_cache

from dominosim._base.errors import InputError
from dominosim._base.inputs import match_name
from dominosim._players.player import Player, parse_settings, resolve_agent
from dominosim._players.programs.program import is_program
from dominosim._players.sources import Installed, entry_points_by_name

BUDGETS = {"samples": 10_000, "iterations": 10_000, "nodes": 1_000_000}
ANY_OTHER_COUNT = 200


class Roster:
    def __init__(self, specs: Iterable[str] = ()) -> None:
        self.own = {spec.strip(): resolve_agent(spec) for spec in specs}

    def player(self, spec: str) -> Player:
        if spec.strip() in self.own:
            return self.own[spec.strip()]
        if is_program(spec) or ".py" in spec.lower():
            raise InputError(
                "A request cannot name a file or a command. Give the agent to `dominosim serve`,"
                " and name it here exactly as there."
            )
        return _installed(spec)


@lru_cache(maxsize=256)  # the same player finds the seats that it has had before
def _installed(spec: str) -> Player:
    name, _, text = spec.partition(":")
    source = Installed(match_name(name.strip(), entry_points_by_name(), "agent"))
    declared, settings = source.definition.parameters, parse_settings(text, spec)
    # Before any is parsed, since to parse a network's name is to read its file.
    for typed in settings if declared else ():
        key = match_name(typed, declared, f"{source.name} parameter")
        if declared[key].is_free_text(settings[typed]):
            raise InputError(
                f"A request cannot set {key}, which may name a file. Give the whole spec to"
                " `dominosim serve`, and name it here exactly as there."
            )
    player = Player(source, settings)
    for key, value in player.changes.items():
        if type(value) is int:
            most = max(BUDGETS.get(key, ANY_OTHER_COUNT), int(declared[key].default))
            if value > most:
                raise InputError(
                    f"{key}={value} is over this server's limit of {most:,}. An agent that is"
                    " given to `dominosim serve` has no limit."
                )
    return player
