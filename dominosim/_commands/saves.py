"""A game on disk: `Game.to_dict`, and who sits where."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dominosim._base.disk import save_file
from dominosim._base.errors import IllegalMoveError, InputError, StorageError
from dominosim._base.inputs import parse_path, read_text
from dominosim._base.text import listed, printable
from dominosim._game.game import Game
from dominosim._game.table import rules_of
from dominosim._players.player import Player
from dominosim._players.restore import restore_lineup

PERSON = "you"
_DEAL = ("rules", "options", "round", "start_scores", "dealt", "boneyard", "luck")


@dataclass(frozen=True)
class Save:
    """A file that `play` did not write has only the game."""

    game: Game
    seat: int | None
    agents: Sequence[Mapping[str, Any]]  # for the other seats, as in run.json

    @property
    def names(self) -> list[str]:
        names = [agent["label"] for agent in self.agents]
        return [] if self.seat is None else [*names[: self.seat], PERSON, *names[self.seat :]]

    def opponents(self) -> tuple[Player, ...]:
        """Only installed agents, since nothing is run just because a file names it."""
        try:
            return restore_lineup(self.agents, (), rules_of(self.game))
        except (InputError, StorageError):
            labels = listed([*dict.fromkeys(printable(agent["label"]) for agent in self.agents)])
            raise InputError(
                f"This game was played against {labels}. No code is run just because a file "
                f"names it, so name the opponents, as in: dominosim play {self.game.preset} "
                "AGENT... --resume FILE"
            ) from None


def game_saved_in(file: str) -> Game | None:
    """What saving there would replace. A file that holds anything else is refused."""
    path = parse_path(file, "file")
    if not os.path.lexists(path):
        return None
    with suppress(InputError):
        if path.is_file():
            return read_save(path).game
    raise InputError(f"'{file}' exists and is no saved game. Give another name.")


def have_one_deal(game: Game, other: Game) -> bool:
    one, two = game.to_dict(), other.to_dict()
    return all(one[key] == two[key] for key in _DEAL)


def goes_on_from(game: Game, earlier: Game) -> bool:
    plays = earlier.to_dict()["plays"]
    return have_one_deal(game, earlier) and game.to_dict()["plays"][: len(plays)] == plays


def write_save(file: str, game: Game, seat: int, bots: Mapping[int, Player]) -> None:
    path = parse_path(file, "file")
    agents = [bots[other].to_dict(rules_of(game)) for other in sorted(bots) if other != seat]
    saved = game.to_dict() | {"seat": seat, "agents": agents}
    save_file(path, f"{json.dumps(saved, indent=1)}\n".encode(), "game")


def is_saved_game(path: Path) -> bool:
    """Whether a file is meant as one, and not as a record or a log."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"'{path}' is a pipe or a device. Save the games in a file first.")
        with path.open("rb") as file:
            start = file.read(64)
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from None
    return path.suffix.lower() == ".json" or start.lstrip().startswith(b"{")


def read_save(path: str | os.PathLike[str]) -> Save:
    text = read_text(path, "saved game")
    try:
        saved = json.loads(text)
        game = Game.from_dict(saved)
    except (InputError, IllegalMoveError) as error:
        raise InputError(f"Cannot open '{path}'. {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"'{path}' is not a saved game: it is not JSON ({error}).") from None
    if "agents" not in saved:
        return Save(game, None, ())
    seat, agents = saved.get("seat"), saved["agents"]
    seated = type(seat) is int and seat in range(game.players) and isinstance(agents, list)
    if not (seated and len(agents) == game.players - 1 and all(map(_has_label, agents))):
        raise InputError(f"'{path}' is damaged: its 'seat' or its 'agents' is malformed.")
    return Save(game, seat, agents)


def _has_label(agent: object) -> bool:
    return isinstance(agent, dict) and type(agent.get("label")) is str
