"""Where games come from: a stored run, a saved game, a record, or a log from elsewhere."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from dominosim._base.errors import InputError
from dominosim._base.inputs import Options, parse_path
from dominosim._base.text import listed, printable
from dominosim._commands.saves import is_saved_game, read_save
from dominosim._engine.records import DEAL
from dominosim._engine.rulebook import RulesName, open_rules, resolve_rules, restore_rules
from dominosim._engine.rules import Rules
from dominosim._game.game import Game
from dominosim._game.replays.logged import rows_of
from dominosim._game.table import rules_of
from dominosim._review.games import ManyGames, OneGame
from dominosim._review.log.log_file import is_log
from dominosim._review.log.log_games import SortedLog
from dominosim._review.record import read_record
from dominosim._store.stored import StoredRun, load, parts_of


@contextmanager
def open_source(
    source: str | os.PathLike[str] | Game,
    rules: RulesName | None,
    players: int | None,
    options: Options,
) -> Iterator[ManyGames | OneGame]:
    path = None if isinstance(source, Game) else parse_path(source, "source")
    if path and not (path.is_dir() or is_saved_game(path)):
        if not is_log(path):
            yield _recorded_game(path, rules, players, options)
            return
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


def _recorded_game(
    path: Path, rules: RulesName | None, players: int | None, options: Options
) -> ManyGames:
    game = read_record(path, rules, options)
    names, rows = game.agents, rows_of(game)
    if players not in (None, len(names)):
        raise InputError(f"Leave out --players: '{path}' names {len(names)} seats.")
    if not (known := {*rows["seat"][rows["action"] == DEAL]}):
        raise InputError(
            f"'{path}' gives no hand, and a player is graded from their own. Add yours as it was "
            f"dealt, to each round: '{printable(names[0])} holds 6-4 5-5 ...'."
        )
    notes = [f"To see every mistake: dominosim replay {shlex.quote(str(path))} --mistakes"]
    if unknown := [printable(name) for seat, name in enumerate(names) if seat not in known]:
        notes.insert(0, f"Not graded, since the record gives no hand of theirs: {listed(unknown)}.")
    batch = pd.DataFrame(rows).assign(
        name=np.take(names, rows["seat"]), game=0, cluster=0, fault=""
    )
    return ManyGames(rules_of(game[0]), iter([batch]), notes, is_record=True)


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
