"""Grading games a batch at a time, and keeping no more than the result needs."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from dominosim._base.errors import DominosimError
from dominosim._base.pieces import Move
from dominosim._commands.analyze.one_game import graded_views
from dominosim._commands.analyze.reasons import reason_for
from dominosim._commands.analyze.skill import Form, bot_losses
from dominosim._commands.analyze.sources import ManyGames, OneGame
from dominosim._game.codes import move_from
from dominosim._game.grading import Grader, Grades
from dominosim._game.logged import logged_positions
from dominosim._game.tape import BrokenRow
from dominosim._game.view import View

Row = dict[str, Any]

MOST_DECISIONS = 20_000
MOST_SKIPPED = 200
MOST_WITH_MISTAKES = 200  # players
_MISTAKES_EACH = 3
_GAMES_AT_ONCE = 256
_NEGLIGIBLE = 1e-6


class Review:
    """`store` is given every decision, and `count` the games as they are done."""

    def __init__(
        self, grader: Grader, store: Callable[[pd.DataFrame], None], count: Callable[[int], None]
    ) -> None:
        self._grader, self._store, self._count = grader, store, count
        self.games = self.unfinished = self.skipped_games = 0
        self.forms: dict[str, Form] = defaultdict(Form)
        self.mistakes: dict[str, list[Row]] = {}  # each player's worst, the worst first
        self.decisions: list[Row] = []
        self.skipped: list[Row] = []
        self.course: list[Row] = []  # the decisions of the game with the worst mistake
        self._worst = -1.0

    def add(self, source: ManyGames | OneGame) -> None:
        if isinstance(source, OneGame):
            self._add_game(source)
            return
        for batch in source.batches:
            self._grader.load(batch)
            games, clusters = batch["game"].to_numpy(), batch["cluster"].to_numpy()
            edges = np.flatnonzero(np.r_[True, games[1:] != games[:-1], True])
            faulty = np.flatnonzero(batch["fault"] != "")
            since = 0
            for game, (start, end) in enumerate(pairwise(edges), 1):
                faults = faulty[slice(*faulty.searchsorted([start, end]))]
                self._grade(batch, int(start), int(end), faults)
                self._count(1)
                last = end == len(batch)
                if last or (game >= since + _GAMES_AT_ONCE and clusters[end] != clusters[start]):
                    self._take_from(batch, edges)
                    since = game

    def _grade(self, batch: pd.DataFrame, start: int, end: int, faults: Any) -> None:
        try:
            if not len(faults):
                self.unfinished += not self._grader.grade_rows(start, end)
                self.games += 1
                return
        except BrokenRow:
            pass
        self.skipped_games += 1
        if len(self.skipped) < MOST_SKIPPED:
            at, why = (
                (faults[0], batch["fault"].iat[faults[0]])
                if len(faults)
                else self._explain(batch, start, end)
            )
            where = {"row": batch["row"].iat[at] if "row" in batch else None}
            self.skipped.append({"game_id": batch["game"].iat[at], **where, "reason": why})

    def _explain(self, batch: pd.DataFrame, start: int, end: int) -> tuple[int, str]:
        """The quick check only finds that a game is impossible. The slow one finds the words."""
        rows, at = batch.iloc[start:end], self._grader.row
        rounds, complaint = rows["round_id"].to_numpy(), ""
        try:
            for _ in logged_positions(
                self._grader.rules, rows.assign(points=rows["points"].clip(0))
            ):
                pass
        except DominosimError as error:
            complaint = str(error)
        if rounds[0] != 0:
            return start, "The game's first round is missing."
        if found := re.match(r"Step (\d+) of round (\d+), ", complaint):
            starts = np.flatnonzero(np.r_[True, rounds[1:] != rounds[:-1]])
            named = start + starts[int(found[2])] + int(found[1])
            # The slow check does not ask who leads, so the quick one may have stopped sooner.
            if rounds[named - start] == rounds[at - start] or named < at:
                return named, complaint[found.end() :].replace("', cannot", "' cannot")
        elif complaint and "before the end of the game" not in complaint:
            return at, complaint
        return at, "Its round, its seat or its points cannot be right under these rules."

    def _take_from(self, batch: pd.DataFrame, edges: Any) -> None:
        grades = self._grader.take()
        rows = grades.decisions["row"]
        about = batch.iloc[rows].reset_index(drop=True)

        def view_at(decision: int) -> View:
            game = edges.searchsorted(rows[decision], "right")
            return self._grader.view_before(rows[decision], edges[game - 1], edges[game])

        self._gather(grades, about, view_at)

    def _add_game(self, source: OneGame) -> None:
        grades, views = graded_views(source.game, self._grader)
        seen = [views[row] for row in grades.decisions["row"]]
        names = source.names or [f"seat {seat}" for seat in range(source.rules.players)]
        about = {"name": [names[view.seat] for view in seen]}
        self.games, self.unfinished = 1, int(not source.game.over)
        self._gather(grades, pd.DataFrame(about).assign(game=0, cluster=0), seen.__getitem__)

    def _gather(self, grades: Grades, about: pd.DataFrame, view_at: Callable[[int], View]) -> None:
        if about.empty:
            return
        table = _decision_table(grades, about)
        self._store(table)
        self.decisions += table.head(MOST_DECISIONS - len(self.decisions)).to_dict("records")
        columns = (table["loss"], np.ones(len(table)), *bot_losses(grades, self._grader.rules))
        names = table["name"]
        sums = pd.DataFrame(np.column_stack(columns)).groupby([names, about["cluster"]]).sum()
        games, rows = table.groupby("name")["game_id"].nunique(), sums.to_numpy()
        for name, clusters in sums.groupby(level=0).indices.items():
            self.forms[name].add(int(games[name]), rows[clusters])
        worst = table[table["loss"] > _NEGLIGIBLE].sort_values(
            "loss", ascending=False, kind="stable"
        )
        for at, row in worst.groupby("name").head(_MISTAKES_EACH).to_dict("index").items():
            self._offer_mistake(row, partial(view_at, at))
        if (top := table["loss"].max()) > self._worst:
            game = table["game_id"][table["loss"].idxmax()]
            self._worst, self.course = top, table[table["game_id"] == game].to_dict("records")

    def _offer_mistake(self, row: Row, view_of: Callable[[], View]) -> None:
        if row["name"] not in self.mistakes and len(self.mistakes) == MOST_WITH_MISTAKES:
            return
        kept = self.mistakes.setdefault(row["name"], [])
        if len(kept) < _MISTAKES_EACH or row["loss"] > kept[-1]["loss"]:
            view = view_of()
            kept.append(row | {"reason": reason_for(view, Move.parse(row["better"])), "view": view})
            kept.sort(key=lambda each: -each["loss"])
            del kept[_MISTAKES_EACH:]


def _decision_table(grades: Grades, about: pd.DataFrame) -> pd.DataFrame:
    graded = grades.decisions
    chance = graded["chance"].astype(float)
    return pd.DataFrame(
        {
            "game_id": about["game"].to_numpy(),
            "round_id": graded["round_id"],
            "step": graded["step"],
            **({"row": about["row"]} if "row" in about else {}),
            "seat": graded["seat"],
            "name": about["name"].to_numpy(),
            "legal_moves": graded["moves"],
            "move": _as_text(graded["move"]),
            "better": _as_text(graded["better"]),
            "chance": chance,
            "loss": chance - graded["chance_after"],
        }
    )


def _as_text(moves: Any) -> Any:
    codes, where = np.unique(moves, return_inverse=True)
    return np.array([str(move_from(code)) for code in codes.tolist()], object)[where]
