"""Grading games a batch at a time, and keeping no more than the result needs."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from dominosim._engine.game import GameState
from dominosim._engine.records import DEAL, PLAYING
from dominosim._game.bindings.codes import move_from
from dominosim._game.game import state_of
from dominosim._game.history.rows import BrokenRow
from dominosim._inference.history.follow import SCORE
from dominosim._review.games import ManyGames, OneGame
from dominosim._review.grading import Grader, Grades
from dominosim._review.log.faults import explain
from dominosim._review.one_game import graded_plays
from dominosim._review.skill import Form, bot_losses

Row = dict[str, Any]

MOST_DECISIONS = 20_000
MOST_SKIPPED = 200
MOST_MISTAKES = 600
_MISTAKES_EACH = 3
_GAMES_AT_ONCE = 256
_NEGLIGIBLE = 1e-6


class Review:
    """`store` is given every decision, and `count` the games as they are done."""

    def __init__(
        self, grader: Grader, store: Callable[[pd.DataFrame], None], count: Callable[[int], None]
    ) -> None:
        self._grader, self._store, self._count = grader, store, count
        self.rules = grader.rules
        self.games = self.abandoned_games = self.skipped_games = 0
        self.short_games = 0  # that ran out of rounds before anybody reached the target
        self.illegal_games = 0  # of those skipped, the ones that could be read
        self.forms: dict[str, Form] = defaultdict(Form)
        self.mistakes: list[
            Row
        ] = []  # the worst first, each with its `position` and the `seats`' names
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
            actions, since = batch["action"].to_numpy(), 0
            for game, (start, end) in enumerate(pairwise(edges.tolist()), 1):
                if len(faults := faulty[slice(*faulty.searchsorted([start, end]))]):
                    self._skip(batch, faults[0], batch["fault"].iat[faults[0]])
                else:
                    self._grade(batch, start, self._end_of_play(actions, start, end))
                self._count(1)
                last = end == len(batch)
                if last or (game >= since + _GAMES_AT_ONCE and clusters[end] != clusters[start]):
                    self._take_from(batch, edges)
                    since = game

    def _end_of_play(self, actions: Any, start: int, end: int) -> int:
        """A game is often left just after a deal, which then leads to nothing."""
        if actions[end - 1] not in (DEAL, SCORE):
            return end
        if len(moves := np.flatnonzero(~np.isin(actions[start:end], (DEAL, SCORE)))):
            return start + int(moves[-1]) + 1
        dealt = np.count_nonzero(actions[start:end] == DEAL)
        return end if dealt % int(self.rules.options["hand"]) else start

    def _grade(self, batch: pd.DataFrame, start: int, end: int) -> None:
        try:
            self._count_game(self._grader.grade_rows(start, end))
        except BrokenRow as broken:
            self.illegal_games += 1
            if len(self.skipped) == MOST_SKIPPED:  # it will not be named, and explaining is slow
                self.skipped_games += 1
                return
            at, why = explain(self.rules, batch.iloc[start:end], broken.row - start, broken.cause)
            self._skip(batch, start + at, why)

    def _count_game(self, last: GameState) -> None:
        table = last.shown.table
        # Where a hand is unknown, so is the last round's award, which may have ended the game.
        in_doubt = last.unknown and table.ending != PLAYING
        self.games += 1
        self.abandoned_games += not (last.over or in_doubt)
        if last.over and not in_doubt and self.rules.options.get("target"):
            self.short_games += max(table.score) < table.rules.target

    def _skip(self, batch: pd.DataFrame, at: int, why: str) -> None:
        self.skipped_games += 1
        if len(self.skipped) < MOST_SKIPPED:
            row = batch["row"].iat[at] if "row" in batch else None
            self.skipped.append({"game_id": batch["game"].iat[at], "row": row, "reason": why})

    def _take_from(self, batch: pd.DataFrame, edges: Any) -> None:
        grades = self._grader.take()
        rows = grades.decisions["row"]
        about = batch.iloc[rows].reset_index(drop=True)

        def setting(decision: int) -> Row:
            row, game = rows[decision], edges.searchsorted(rows[decision], "right")
            start, end = edges[game - 1 : game + 1]
            # Each seat goes by the name that it had last, or else by the one that it has next.
            outwards = batch[["seat", "name"]].iloc[np.r_[end - 1 : row : -1, start : row + 1]]
            names = dict(outwards.to_numpy().tolist())
            seats = [names.get(seat, "") for seat in range(self.rules.players)]
            return {"position": self._grader.position_before(row, start, end), "seats": seats}

        self._gather(grades, about, setting)

    def _add_game(self, source: OneGame) -> None:
        grades, before = graded_plays(source.game, self._grader)
        seats = source.names or [f"seat {seat}" for seat in range(source.rules.players)]
        about = pd.DataFrame({"name": [seats[seat] for seat in grades.decisions["seat"]]})
        settings = [{"position": before[row], "seats": seats} for row in grades.decisions["row"]]
        self._count_game(state_of(source.game))
        self._gather(grades, about.assign(game=0, cluster=0), settings.__getitem__)

    def _gather(self, grades: Grades, about: pd.DataFrame, setting: Callable[[int], Row]) -> None:
        if about.empty:
            return
        table = _decision_table(grades, about)
        self._store(table)
        self.decisions += table.head(MOST_DECISIONS - len(self.decisions)).to_dict("records")
        columns = (table["loss"], np.ones(len(table)), *bot_losses(grades))
        names = table["name"]
        sums = pd.DataFrame(np.column_stack(columns)).groupby([names, about["cluster"]]).sum()
        games, rows = table.groupby("name")["game_id"].nunique(), sums.to_numpy()
        for name, clusters in sums.groupby(level=0).indices.items():
            self.forms[name].add(int(games[name]), rows[clusters])
        self._keep_worst(table[table["loss"] > _NEGLIGIBLE], setting)
        if (top := table["loss"].max()) > self._worst:
            game = table["game_id"][table["loss"].idxmax()]
            self._worst, self.course = top, table[table["game_id"] == game].to_dict("records")

    def _keep_worst(self, mistakes: pd.DataFrame, setting: Callable[[int], Row]) -> None:
        """A position is slow to find, so only the rows that are kept get one."""
        offered = mistakes.iloc[_worst_of(mistakes)]
        rows, known = [*self.mistakes, *offered.to_dict("records")], len(self.mistakes)
        self.mistakes = [
            rows[at] if at < known else rows[at] | setting(offered.index[at - known])
            for at in _worst_of(pd.DataFrame(rows, columns=["name", "loss"]))
        ]


def _worst_of(mistakes: pd.DataFrame) -> list[int]:
    """The positions of the worst, in order, with only a few for any one player."""
    ranked = mistakes.reset_index(drop=True).sort_values("loss", ascending=False, kind="stable")
    return [*ranked.groupby("name").head(_MISTAKES_EACH).index[:MOST_MISTAKES]]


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
