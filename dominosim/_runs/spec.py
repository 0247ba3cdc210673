"""What a command was asked to do: its identity on disk, and the line that reproduces it."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dominosim._base.digests import json_digest
from dominosim._base.text import as_typed, plain
from dominosim._engine.rules import Rules
from dominosim._players.player import Player
from dominosim._runs.match import Match
from dominosim._store.differences import IDENTITY
from dominosim._store.manifest import Manifest, new_manifest

_NAME_LENGTH = 80


def deals_for(match: Match, games: int) -> int:
    """Round a number of games up to whole deals."""
    return -(-games // match.games_per_deal)


def plain_name(text: str) -> str:
    name = re.sub(r"[^\w.=+-]+", "_", text, flags=re.ASCII).strip("_.=+-")
    return name[:_NAME_LENGTH].lower() or "run"


def safe_name(text: str) -> str:
    """Return a short folder name that every file system allows, distinct for distinct texts."""
    name = plain_name(text)
    return name if name == text else f"{name}-{json_digest(text)[:6]}"


@dataclass(frozen=True)
class RunSpec:
    """A command's checked arguments.

    `settings` and `limits` are its other flags, by Python keyword. A folder is resumed only with
    the same settings; limits, such as the number of games, may differ.
    """

    command: str
    rules: Rules
    agents: Sequence[Player]
    seed: int
    log: str = "games"
    settings: Mapping[str, Any] = field(default_factory=dict)
    limits: Mapping[str, Any] = field(default_factory=dict)
    words: Sequence[str] | None = None
    grows: bool = False  # whether its folder may be resumed with more entrants, or fewer
    typed: str = ""  # the command line, if the agents have since taken other names

    def as_stored(self, entrants: Sequence[Mapping[str, Any]], copies: bool) -> "RunSpec":
        """Call each file by the path that a stored run knows it, or a copy of it, by."""
        agents, labels = list(self.agents), {}
        for index, (player, entry) in enumerate(zip(agents, entrants, strict=False)):
            name = str(entry.get("name"))
            alike = copies and player.fingerprint(self.rules) == entry.get("fingerprint")
            same_function = name.rpartition(":")[2] == player.name.rpartition(":")[2]
            if player.origin == "file" and same_function and (alike or player.is_at(name)):
                agents[index] = player.named(name)
            known = agents[index] = agents[index].as_known_to(entry)
            labels[player.label] = known.label
            if network := player.params.get("network"):
                labels[str(network)] = str(known.params["network"])
        settings = {key: labels.get(str(value), value) for key, value in self.settings.items()}
        return replace(self, agents=agents, settings=settings, typed=self.command_line)

    @property
    def command_line(self) -> str:
        if self.typed:
            return self.typed
        words = ["dominosim", self.command, self.rules.preset, *self._words]
        for key, value in self.rules.changes.items():
            words += ["--rule", f"{key}={as_typed(value)}"]
        log = None if self.log == "games" else self.log
        for key, value in {**self.settings, **self.limits, "seed": self.seed, "log": log}.items():
            flag = f"--{key.replace('_', '-')}"
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                for item in value if isinstance(value, list | tuple) else [value]:
                    words += [flag, as_typed(item)]
        return shlex.join(words)

    @property
    def has_program(self) -> bool:
        """A program may read anything, so its games are reused only from a folder that is named."""
        return any(player.origin == "program" for player in self.agents)

    def manifest(self) -> Manifest:
        agents = [player.to_dict(self.rules) for player in self.agents]
        alone = (Match(self.rules, (p,) * self.rules.players, 0, "games") for p in self.agents)
        code = json_digest(*(match.fingerprint for match in alone))
        return new_manifest(
            command=self.command,
            command_line=self.command_line,
            rules=plain(self.rules.to_dict()),
            seed=self.seed,
            log=self.log,
            settings=self._settings,
            entrants=agents,
            code=code,
            agents=agents,
            fingerprint=code,
            games=self.limits.get("games"),
        )

    def folder_name(self) -> str:
        """Name a folder after the arguments and the code. More games do not change the name."""
        manifest = self.manifest()
        identity = json_digest(*(manifest[key] for key in (*IDENTITY, "code")))
        return f"{self.command}-{self._title}-seed{self.seed}-{identity[:6]}"

    @property
    def folder_pattern(self) -> str:
        """A glob for every name that any release may have given this run's folder."""
        return f"{self.command}-{self.rules.preset}-*-seed{self.seed}-*"

    def lineup_name(self) -> str:
        """Name a folder after the arguments alone, so that other code is refused there.

        The digest at its end stays the same from release to release, though the title may not.
        """
        rules = self.rules.to_dict() | {"options": self.rules.main_options}
        about = (rules, [p.label for p in self.agents], self.seed, self.log)
        return f"{self._title}-{json_digest(*about, self._settings)[:8]}"

    @property
    def _title(self) -> str:
        agents = [re.sub(r"^.*[/\\]", "", player.label) for player in self.agents]
        changes = [f"{key}={as_typed(value)}" for key, value in self.rules.changes.items()]
        return plain_name("-".join([self.rules.preset, *agents, *changes]))

    @property
    def _settings(self) -> Any:
        return plain({key: value for key, value in self.settings.items() if value is not None})

    @property
    def _words(self) -> Sequence[str]:
        return [player.label for player in self.agents] if self.words is None else self.words
