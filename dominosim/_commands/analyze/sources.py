"""Where games come from: a stored run, a saved game, or a log of games played elsewhere."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from dominosim._base.errors import InputError
from dominosim._base.inputs import Options, parse_path
from dominosim._commands.saves import read_save
from dominosim._engine.rulebook import RulesName, open_rules, resolve_rules, restore_rules
from dominosim._engine.rules import Rules
from dominosim._game.game import Game
from dominosim._review.games import ManyGames, OneGame
from dominosim._review.log_games import SortedLog
from dominosim._store.stored import StoredRun, load, parts_of


@contextmanager
def open_source(
    source: str | os.PathLike[str] | Game,
    rules: RulesName | None,
    players: int | None,
    options: Options,
) -> Iterator[ManyGames | OneGame]:
    path = None if isinstance(source, Game) else parse_path(source, "source")
    if path and not (path.is_dir() or _is_json(path)):
        if rules is None:
            raise InputError(
                f"Say which rules the games in '{path}' were played by, as in --rules muggins."
            )
        book = open_rules(rules).changed(options)
        with TemporaryDirectory(prefix="dominosim-") as scratch:
            log = SortedLog(path, Path(scratch))
            yield ManyGames(book.resolve(players or log.players), log.batches(), log.notes)
        return
    found: ManyGames | OneGame
    if isinstance(source, Game):
        found = OneGame(source)
    elif path and path.is_dir():
        found = _stored_games(load(path))
    else:
        saved = read_save(source)
        found = OneGame(saved.game, saved.names)
    own = found.rules
    given = own.options if rules is None else {}
    asked = resolve_rules(rules or own.preset, players or own.players, {**given, **(options or {})})
    if asked != own:
        raise InputError(
            "Leave out --rules, --rule and --players: these games come with their own rules, "
            f"which are not those. They are {own.describe()}."
        )
    yield found


def _is_json(path: Path) -> bool:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"'{path}' is a pipe or a device. Save the games in a file first.")
        with path.open("rb") as file:
            start = file.read(64)
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from None
    return path.suffix.lower() == ".json" or start.lstrip().startswith(b"{")


def _stored_games(run: StoredRun) -> ManyGames:
    if run.lineups:
        first = next(iter(run.lineups.values())).folder
        raise InputError(f"'{run.folder}' holds several line-ups. Give one, such as '{first}'.")
    run.batches("moves")  # it refuses a run that has none
    rules = restore_rules(run.info["rules"])
    return ManyGames(rules, _stored_batches(run, rules))


def _names_of(agents: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Copies of an agent are one player. Unlike ones with one label, as lambdas have, are not."""
    unlike = [agent for at, agent in enumerate(agents) if agents.index(agent) == at]
    for agent in agents:
        namesakes = [other for other in unlike if other["label"] == agent["label"]]
        yield agent["label"] + f" #{namesakes.index(agent) + 1}" * (len(namesakes) > 1)


def _stored_batches(run: StoredRun, rules: Rules) -> Iterator[pd.DataFrame]:
    labels = np.array([*_names_of(run.info["agents"])], object)
    for rows in parts_of(run).scan({"games": ["game_id", "player"], "moves": None}):
        games, moves = rows.tables["games"], rows.tables["moves"]
        mover = (moves["game_id"] - games["game_id"][0]) * rules.players + moves["seat"]
        yield pd.DataFrame(moves).assign(
            game=moves["game_id"],
            # A bad seat is refused when its row is reached.
            name=labels.take(games["player"].take(mover, mode="clip"), mode="clip"),
            fault="",
            cluster=moves["game_id"] // run.info["games_per_deal"],
        )
