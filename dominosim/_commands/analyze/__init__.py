"""Grading the decisions of games that have been played, and the level of their players."""

import os
import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dominosim._base.disk import publish
from dominosim._base.errors import InputError
from dominosim._base.inputs import Count, Options, Out, parse_path, parse_players, parse_seed
from dominosim._commands.analyze.findings import findings, nothing_to_grade
from dominosim._commands.analyze.sources import open_source
from dominosim._engine.rulebook import RulesName, parse_options
from dominosim._engine.rules import rule_flags
from dominosim._game.game import Game
from dominosim._players.player import Player, resolve_agent
from dominosim._review.games import ManyGames, OneGame
from dominosim._review.grading import Grader
from dominosim._review.review import Review
from dominosim._runs.execution import Execution
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec
from dominosim._store.files import staged, writing
from dominosim._store.result import Result
from dominosim._store.row_groups import PAGE_VERSION

_DECISIONS = "decisions.parquet"

FLAGS = {
    "source": (
        "SOURCE",
        "A game record, a saved game, a run with --log moves, or a CSV or Parquet file of moves.",
    ),
    "judge": ("--judge AGENT", "Who grades the moves: neural, or a search such as expert."),
    "rules": ("--rules RULES", "The preset or rules file of a CSV or Parquet log, or a record."),
    "players": ("--players N", "Players in a log's games. Default: as in most of them."),
    "seed": ("--seed S", "Fixes the samples of a judge that searches."),
}


def analyze(
    source: str | os.PathLike[str] | Game,
    *,
    judge: object = "neural",
    rules: RulesName | None = None,
    players: Count | None = None,
    seed: Count = 0,
    options: Options = None,
    out: Out = None,
    progress: bool = True,
) -> Result:
    """Grade each decision in a game, a game record, a stored run, or a CSV or Parquet log.

    The judge sees only what the mover saw. The result's `players` table has each one's mean `loss`
    in win chance and the `skill` of the bot that plays as well, with 95% intervals. Its other
    tables are `mistakes`, `decisions`, `course` and `skipped`.
    """
    grader, number = resolve_agent(judge), parse_seed(seed)
    with open_source(source, rules, parse_players(players), options) as games:
        spec = _spec_of(source, games, grader, number, options)
        with Session(spec, Execution(out, threads=1, progress=progress)) as session:
            with session.compiling(), _decision_file(session.path) as store:
                review = Review(Grader(grader, games.rules, number), store, session.count)
                review.add(games)
                session.credit([grader])
                if review.skipped_games and not review.games:
                    raise InputError(" ".join([nothing_to_grade(review), *games.notes]))
                session.reopen()
            stored_as = str(session.path / _DECISIONS) if session.path else None
            return session.finish(**findings(review, grader.label, stored_as, games))


def _spec_of(
    source: str | os.PathLike[str] | Game,
    games: ManyGames | OneGame,
    judge: Player,
    seed: int,
    options: Options,
) -> RunSpec:
    """The judge is no entrant: nothing is resumed, so a new version of it may reuse the folder."""
    path = Path("GAME.json") if isinstance(source, Game) else parse_path(source, "source")
    rules = games.rules
    words = ["dominosim", "analyze", str(path), "--judge", judge.label, "--rules", rules.preset]
    # An option that is set back to the preset's value still has to override a record's.
    given = {key: rules.options[key] for key in parse_options(rules.preset, options or {})}
    words += [*shlex.split(rule_flags(rules.changes | given)), "--players", str(rules.players)]
    settings = {"source": os.path.normpath(path), "judge": judge.label}
    spec = RunSpec("analyze", rules, (), seed, settings=settings)
    return replace(spec, typed=shlex.join([*words, "--seed", str(seed)]))


@contextmanager
def _decision_file(folder: Path | None) -> Iterator[Callable[[pd.DataFrame], None]]:
    """Give a function that appends to the file, which appears only once the block has run."""
    if folder is None:
        yield lambda _: None
        return
    writers: list[pq.ParquetWriter] = []
    with writing(folder), ExitStack() as stack:
        draft = staged(folder, _DECISIONS)

        def store(decisions: pd.DataFrame) -> None:
            table = pa.Table.from_pandas(decisions, preserve_index=False)
            if not writers:
                writer = pq.ParquetWriter(draft, table.schema, data_page_version=PAGE_VERSION)
                writers.append(stack.enter_context(writer))
            writers[0].write_table(table)

        yield store
        stack.close()
        if writers:
            publish(draft, folder / _DECISIONS)
        else:
            (folder / _DECISIONS).unlink(missing_ok=True)
