"""A log's rows, gathered into whole games in bounded memory, whatever their order in the file."""

import pickle
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from dominosim._base.errors import InputError
from dominosim._base.pieces import UNUSED
from dominosim._commands.analyze.log_file import most_rows, read_pieces
from dominosim._engine.records import DEAL, PASS, PLAY
from dominosim._runs.files import writing

_HEAP_ROWS = 400_000
MOST_GAME_ROWS = 1_000_000


class SortedLog:
    """Reads the file once, into heaps in a scratch folder. A game is all in one heap."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self._path = path
        self._heaps = [scratch / str(heap) for heap in range(most_rows(path) // _HEAP_ROWS + 1)]
        seats: Counter[int] = Counter()
        rounds: Counter[int] = Counter()
        for piece in read_pieces(path):
            dealt = piece[piece["action"] == DEAL]
            seats.update(dealt["seat"].value_counts().to_dict())
            rounds.update(dealt["round_id"].value_counts().to_dict())
            with writing(scratch):
                self._spread(piece)
        if not seats:
            raise InputError(
                f"'{path}' has no row whose action is deal. Each round starts with one for every "
                "tile dealt, since a move can only be judged against the hand that it came from."
            )
        # Going by most rows, a few faulty games cannot change how the others are read.
        self.players = sum(2 * count > max(seats.values()) for count in seats.values())
        self._first_round = int(rounds[1] > 2 * rounds[0])

    def _spread(self, piece: pd.DataFrame) -> None:
        heaps = pd.util.hash_pandas_object(piece["game"], index=False) % len(self._heaps)
        for heap, rows in piece.groupby(heaps):
            with self._heaps[heap].open("ab") as file:
                pickle.dump(rows, file)

    def batches(self) -> Iterator[pd.DataFrame]:
        """Whole games as the engine numbers them, each with its rows together and in order."""
        for heap in filter(Path.exists, self._heaps):
            yield self._in_order(pd.concat(self._pieces_in(heap), ignore_index=True))

    def _pieces_in(self, heap: Path) -> Iterator[pd.DataFrame]:
        rows = 0
        with heap.open("rb") as file, suppress(EOFError):
            while rows < 2 * _HEAP_ROWS + MOST_GAME_ROWS:
                piece = pickle.load(file)
                rows += len(piece)
                yield piece
            raise InputError(
                f"'{self._path}' has a game of over {MOST_GAME_ROWS:,} rows, which is the limit. "
                "Give each game its own game_id."
            )

    def _in_order(self, rows: pd.DataFrame) -> pd.DataFrame:
        game = pd.factorize(rows["game"])[0]
        rows = rows.assign(cluster=game, round_id=rows["round_id"] - self._first_round)
        action, seat = rows["action"], rows["seat"]
        # Every seat is dealt tiles, so a game in which seat 0 gets none counts from 1.
        from_one = seat.where(action == DEAL).groupby(game).transform("min") == 1
        rows["seat"] = seat.where(~from_one, (seat - 1).clip(lower=UNUSED))
        has_steps = rows["step"].groupby(game).transform("min") >= 0
        dealing = action == DEAL
        keys = (rows["step"] * has_steps, rows["seat"] * dealing, ~dealing, rows["round_id"], game)
        names = rows["name"].astype(object).replace("", None)
        seat_names = names.groupby([game, rows["seat"]]).transform("first")
        unnamed = pd.Categorical(rows["seat"]).rename_categories("seat {}".format).astype(object)
        return rows.assign(
            name=names.fillna(seat_names).fillna(pd.Series(unnamed)),
            # Some logs fill the cells that an action does not use with zeros.
            a=rows["a"].mask(action == PASS, UNUSED),
            b=rows["b"].mask(action == PASS, UNUSED),
            place=rows["place"].where(action == PLAY, UNUSED),
            points=rows["points"].where(action == PLAY, 0),
        ).iloc[np.lexsort(keys)]
