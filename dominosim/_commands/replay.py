"""One game: a record, a saved game, or a stored run's, from its logged moves or its seed."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from dominosim._base import version
from dominosim._base.errors import DominosimError, IllegalMoveError, InputError, StorageError
from dominosim._base.inputs import Count, Options, parse_agents, parse_count, parse_path
from dominosim._base.text import printable
from dominosim._commands import Printout
from dominosim._commands.saves import is_saved_game, read_save
from dominosim._engine.rulebook import RulesName, restore_rules
from dominosim._engine.rules import MAX_ROUNDS, Rules
from dominosim._game.game import Game
from dominosim._game.replays.replay import Excerpt, Replay
from dominosim._players.restore import restore_lineup
from dominosim._review.mistakes import mistakes_in
from dominosim._review.one_game import JUDGE
from dominosim._review.played import replay_of
from dominosim._review.record import read_record
from dominosim._review.record.writer import record_of, save_record
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.progress import announcing_compilation
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec
from dominosim._stats.tally import Columns
from dominosim._store.stored import StoredRun, parts_of

_MAX_GAME_ID = 2**62
_LINEUPS_NAMED = 6


FLAGS = {
    "folder": ("SOURCE", "The folder of a stored run, a game record, or a saved game."),
    "game_id": ("[GAME_ID]", "For a run, the game_id in its tables."),
    "rules": ("--rules RULES", "For a record, a preset or rules file in place of its own."),
    "mistakes": ("--mistakes", "Mark each mistake, with its loss and the better move."),
    "judge": ("--judge AGENT", "Who finds the mistakes. Default: neural."),
    "record": ("--record FILE", "Save the whole game as a game record."),
    "agents": (
        "--agent FILE.py:NAME...",
        "An agent file or exec: command that you trust, to play the game again with. Repeatable.",
    ),
    "round": ("--round R", "Show only this round_id."),
    "step": ("--step S", "Stop after this step of the round."),
    "tables": ("--tables", "Print the table after every step."),
    "picture": ("--picture FILE", "Save the last position shown: .png, .svg or .pdf."),
    "html": ("--html FILE", "Save one self-contained page that steps through what is shown."),
}


def command(
    folder: str,
    game_id: str | None = None,
    *,
    agents: Iterable[str] = (),
    rules: str | None = None,
    options: Options = None,
    round: str | None = None,
    step: str | None = None,
    tables: bool = False,
    mistakes: bool = False,
    judge: str | None = None,
    picture: str | None = None,
    html: str | None = None,
    record: str | None = None,
) -> Printout:
    game, games = _open(folder, game_id, agents, rules, options)
    with _stepping(game, folder):
        number = None if round is None else parse_count(round, "round", 0, MAX_ROUNDS)
        # Only the last round shows the outcome, and a game may have a thousand.
        if games and number in (None, game.rounds - 1):
            _check_outcome(game, games)
        found = mistakes_in(game, judge or JUDGE, number) if mistakes or judge else None
        excerpt = Excerpt(game, round, step, found)
        saved = [] if record is None else [("record", save_record(record, record_of(game)))]
    saved += [] if picture is None else [("picture", excerpt.save_picture(picture))]
    saved += [] if html is None else [("page", excerpt.save_page(html))]
    return Printout(
        (f"{text}\n" for text in excerpt.paragraphs(tables)),
        lambda: excerpt.to_dict(*_outcome(game, games)),
        " ".join(f"The {what} is in '{path}'." for what, path in saved),
    )


def replay(
    folder: str | os.PathLike[str] | Game,
    game_id: Count | None = None,
    *,
    agents: Iterable[object] = (),
    rules: RulesName | None = None,
    options: Options = None,
) -> Replay:
    """Return a game as a sequence of positions: a stored run's, a record, a save or a `Game`.

    A run's game is checked against its stored outcome. Where no moves were logged, it is played
    again. Installed agents are loaded for that, but a file or a function has to be passed in
    `agents`: none is run because the folder names it. `rules` and `options` override a record's.
    """
    game, games = _open(folder, game_id, agents, rules, options)
    if games:
        with _stepping(game, folder):
            _check_outcome(game, games)
    return game


def _outcome(game: Replay, games: Columns | None) -> tuple[Sequence[int], Sequence[float]]:
    if games:
        return games["score"].tolist(), games["win"].tolist()
    return game[-1].scores, game[-1].wins or ()


def _open(
    source: str | os.PathLike[str] | Game,
    game_id: Count | None,
    agents: Iterable[object],
    rules: RulesName | None,
    options: Options,
) -> tuple[Replay, Columns | None]:
    """Return the game and, if it is a run's, its rows of the games table."""
    path = None if isinstance(source, Game) else parse_path(source, "source")
    in_run = path is not None and (path.is_dir() or (game_id is not None and not path.exists()))
    if game_id is not None and not in_run:
        raise InputError("Leave out the GAME_ID: only the folder of a run holds several games.")
    if path and not in_run and not is_saved_game(path):
        return read_record(path, rules, options), None
    if rules is not None or options:
        raise InputError("Leave out --rules and --rule: only a record's rules can be overridden.")
    if isinstance(source, Game):
        return replay_of(source), None
    if not in_run:
        save = read_save(source)
        return replay_of(save.game, save.names), None
    if game_id is None:
        raise InputError(f"Say which game of '{path}' to show: add its GAME_ID, such as 0.")
    return _open_stored(source, game_id, agents)


def _open_stored(
    folder: str | os.PathLike[str], game_id: Count, agents: Iterable[object]
) -> tuple[Replay, Columns]:
    """Return the game, none of it checked yet, and its rows of the games table."""
    given = parse_agents(agents)
    number = parse_count(game_id, "game_id", 0, _MAX_GAME_ID)
    run = StoredRun(parse_path(folder, "folder"))
    _require_games(run)
    stored = parts_of(run).game(number)
    rules = _rules_of(run)
    logged = "moves" in stored
    moves = stored["moves"] if logged else _play_again(run, rules, number, stored, given)
    games = stored["games"]
    labels = tuple(printable(run.info["agents"][entry]["label"]) for entry in games["player"])
    return Replay(rules, moves, number, labels, "moves" if logged else "seed"), games


@contextmanager
def _stepping(game: Replay, folder: object) -> Iterator[None]:
    try:
        with announcing_compilation():
            yield
    except IllegalMoveError as error:
        raise StorageError(f"Game {game.game_id} in '{folder}' is damaged. {error}") from None


def _check_outcome(game: Replay, games: Columns) -> None:
    last = game[-1]
    agrees = np.array_equal(last.scores, games["score"]) and games["rounds"][0] == game.rounds
    if not agrees or not np.allclose(last.wins or (), games["win"]):
        raise IllegalMoveError("Its moves do not lead to the outcome in its games rows.")


def _require_games(run: StoredRun) -> None:
    if run.info["games_per_deal"]:
        return
    if not run.lineups:
        raise InputError(f"'{run.folder}' holds no games to replay.")
    folders = [f"'{lineup.folder}'" for lineup in run.lineups.values()]
    more = len(folders) - _LINEUPS_NAMED
    raise InputError(
        f"'{run.folder}' keeps its games in a folder for each line-up. Give one of them: "
        + ", ".join(folders[:_LINEUPS_NAMED])
        + (f" or the {more} others." if more > 0 else ".")
    )


def _rules_of(run: StoredRun) -> Rules:
    try:
        return restore_rules(run.info["rules"])
    except (DominosimError, LookupError, TypeError) as error:
        raise StorageError(
            f"The rules in '{run.folder}' are damaged or from a newer version: {printable(error)}"
        ) from None


def _play_again(
    run: StoredRun, rules: Rules, game_id: int, stored: dict[str, Columns], given: list[object]
) -> Columns:
    info = run.info
    lineup, rotations = restore_lineup(info["agents"], given, rules), info["games_per_deal"]
    match = Match(rules, lineup, info["seed"], "moves", every_rotation=rotations == rules.players)
    if match.games_per_deal != rotations:
        raise InputError(
            "The agents given are not those of the run, in which "
            f"{'all were alike' if rotations == 1 else 'they differed'}. "
            "Pass each of the run's agents once."
        )
    with Session(
        RunSpec("replay", rules, match.players, match.seed), Execution(threads=1)
    ) as session:
        [(_, batch)] = session.play([(match, game_id // match.games_per_deal, 1)])
    fresh = {table: _rows_of(columns, game_id) for table, columns in batch.tables.items()}
    change = _what_changed(match, info)
    if difference := _difference(stored, fresh):
        cause = change or "an agent depends on more than its view and its random stream"
        raise StorageError(
            f"Played again, game {game_id} does not match its stored rows ({difference}): {cause}. "
            "Use the code that made the run, or make a new run with --log moves."
        )
    if change:
        warnings.warn(
            f"Game {game_id} ends as stored, but its moves may differ: {change}.", stacklevel=4
        )
    return fresh["moves"]


def _rows_of(columns: Columns, game_id: int) -> Columns:
    wanted = columns["game_id"] == game_id
    return {name: column[wanted] for name, column in columns.items()}


def _what_changed(match: Match, info: dict[str, Any]) -> str | None:
    for player, entry in zip(match.players, info["agents"], strict=True):
        if player.fingerprint(match.rules) != entry.get("fingerprint"):
            what = "version" if player.definition.built_in else "code"
            return f"the {what} of {player.label} has changed since the run"
        if entry.get("inputs", player.inputs) != player.inputs:
            return f"the data or code that {player.label} reads has changed since the run"
        if entry.get("network", "") != player.network(match.rules):
            return f"the network of {player.label} has changed since the run"
    if info.get("engine_version") != version.ENGINE_VERSION:
        return f"the engine has changed since the run (dominosim {printable(info['version'])})"
    return None


def _difference(stored: dict[str, Columns], fresh: dict[str, Columns]) -> str | None:
    for table, columns in stored.items():
        for name, now in fresh[table].items():
            if not np.array_equal(columns[name], now):
                if table != "games":
                    return f"{name} differs in the {table} table"
                return f"{name} by seat is {now.tolist()}, and was {columns[name].tolist()}"
    return None
