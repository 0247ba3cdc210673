"""A log's rows, gathered into whole games in bounded memory, whatever their order in the file."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from dominosim._base.errors import InputError, StorageError
from dominosim._base.pieces import UNUSED
from dominosim._engine.records import DEAL, PASS, PLAY
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._inference.history.follow import SCORE
from dominosim._review.log.log_file import most_rows, read_pieces

_HEAP_ROWS = 400_000
_MOST_GAME_ROWS = 1_000_000
_SAMPLE_GAMES = 1000
_UNNAMED = {seat: f"seat {seat}" for seat in range(MAX_PLAYERS)}


class SortedLog:
    """Reads the file once, into heaps in a scratch folder. A game is all in one heap."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self._path = path
        self._heaps = [scratch / str(heap) for heap in range(most_rows(path) // _HEAP_ROWS + 1)]
        rows = without_id = named = 0
        for piece in read_pieces(path):
            rows += len(piece)
            without_id += (piece["game"] == "").sum()
            named += (piece["name"] != "").sum()
            self._spread(piece)
        if 2 * without_id > rows:
            raise InputError(f"Most rows of '{path}' have no game_id. Give it in every row.")
        # Going by most games, a few faulty ones cannot change how the others are read.
        usual = self._usual_deal()
        self.players, self._first_round = int(usual["players"]), int(usual["round_id"] == 1)
        self._first_seat = int(usual["seat"] == 1)
        self.notes = []
        if not named:
            self.notes.append(
                "No row has a `name`, so all who sat in one seat count as one player."
            )
        if self._first_seat or self._first_round:
            self.notes.append("Seats and rounds count from 0 here, however the log counts them.")

    def _usual_deal(self) -> pd.Series:
        """The commonest table size, first round and first seat. A heap is a fair sample."""
        for rows in self._each_heap():
            rows = rows[(rows["seat"] >= 0) & (rows["action"] >= 0)]
            dealt = rows["game"][(rows["action"] == DEAL) & (rows["a"] >= 0)].unique()
            games = rows[rows["game"].isin(dealt[:_SAMPLE_GAMES])].groupby("game")
            if len(dealt):
                usual = games[["round_id", "seat"]].min()
                return usual.assign(players=games["seat"].agg(table_size)).mode().iloc[0]
        raise InputError(
            f"'{self._path}' has no row whose action is deal. A player is graded from their own "
            "hand, so each round starts with a deal row for every tile of each hand that is known."
        )

    def _spread(self, piece: pd.DataFrame) -> None:
        heaps = pd.util.hash_pandas_object(piece["game"], index=False) % len(self._heaps)
        try:
            for heap, rows in piece.groupby(heaps):
                with self._heaps[heap].open("ab") as file:
                    pickle.dump(rows, file)
        except OSError as error:
            raise StorageError(
                f"Cannot sort '{self._path}' in the temporary folder: {error.strerror}. Free some "
                "space there, or name another folder in TMPDIR."
            ) from None

    def batches(self) -> Iterator[pd.DataFrame]:
        """Whole games as the engine numbers them, each with its rows together and in order."""
        return map(self._in_order, filter(len, map(_without_totals, self._each_heap())))

    def _each_heap(self) -> Iterator[pd.DataFrame]:
        for heap in filter(Path.exists, self._heaps):
            yield pd.concat(self._pieces_in(heap), ignore_index=True)

    def _pieces_in(self, heap: Path) -> Iterator[pd.DataFrame]:
        rows = 0
        with heap.open("rb") as file, suppress(EOFError):
            while rows < 2 * _HEAP_ROWS + _MOST_GAME_ROWS:
                piece = pickle.load(file)
                rows += len(piece)
                yield piece
            raise InputError(
                f"'{self._path}' has a game of over {_MOST_GAME_ROWS:,} rows, which is the limit. "
                "Give each game its own game_id."
            )

    def _in_order(self, rows: pd.DataFrame) -> pd.DataFrame:
        game = pd.factorize(rows["game"])[0]
        rows = rows.assign(cluster=game, round_id=rows["round_id"] - self._first_round)
        action, seat = rows["action"], rows["seat"]
        # A game in which seat 0 does nothing counts from 1, unless it stops before that turn.
        seats = seat.where(seat >= 0).groupby(game)
        whole = self._first_seat or seats.transform("max") >= self.players
        from_one = (seats.transform("min") == 1) & whole
        rows["seat"] = seat.where(~from_one.astype(bool), (seat - 1).clip(lower=UNUSED))
        dealing = action.isin((DEAL, SCORE))
        has_steps = rows["step"].mask(dealing, 0).groupby(game).transform("min") >= 0
        keys = (rows["step"] * has_steps, rows["seat"] * dealing, ~dealing, rows["round_id"], game)
        rows = rows.assign(
            # Some logs fill the cells that an action does not use with zeros.
            a=rows["a"].mask(action.isin((PASS, SCORE)), UNUSED),
            b=rows["b"].mask(action.isin((PASS, SCORE)), UNUSED),
            place=rows["place"].where(action == PLAY, UNUSED),
            points=rows["points"].where(action.isin((PLAY, SCORE)), 0),
        ).iloc[np.lexsort(keys)]
        face_down = (rows["action"] == DEAL) & (rows["a"] == UNUSED) & (rows["fault"] == "")
        return rows.assign(name=_movers(rows))[~face_down]


def table_size(seats: pd.Series) -> int:
    """How many seats in a row take part, so that one mistyped seat adds no player."""
    taking_part = {*seats[seats >= 0]}
    first = min(taking_part, default=0)
    return next(size for size in count() if first + size not in taking_part)


def _without_totals(rows: pd.DataFrame) -> pd.DataFrame:
    """A footer has no action, and what stands for its game_id is a word, a sum or nothing."""
    acts = rows["action"] != UNUSED
    return rows[acts | (acts.groupby(rows["game"]).transform("any") & (rows["game"] != ""))]


def _movers(rows: pd.DataFrame) -> pd.Series:
    """A name holds for its seat until another takes over, as when a bot replaces a person."""
    seats = [rows["cluster"], rows["seat"]]
    names = rows["name"].mask(rows["name"] == "").groupby(seats).ffill().groupby(seats).bfill()
    return names.astype(object).where(names.notna(), rows["seat"].map(_UNNAMED))
