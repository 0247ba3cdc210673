"""The state at each play of a stored run, and the same plays as examples to learn from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._base.errors import StorageError
from dominosim._engine.log import MoveColumns, column_types
from dominosim._engine.records import PLAY, set_rules
from dominosim._engine.rules import Rules
from dominosim._game.encoding import Encoding, Shape, encoding_for
from dominosim._game.memory import as_numpy
from dominosim._game.tape import BrokenRow, Situation, Tape, read_examples, read_situations
from dominosim._jit.records import address_in_memory, allocate, dtype_of
from dominosim._store.columns import Rows, to_arrow
from dominosim._store.parts import Parts

_READ = {"games": ["game_id", "deal_id", "player", "win"], "moves": None}
_BATCH_BYTES = 4 << 20


class _Plays:
    """The plays of some whole deals, and a tape that is wound to their start."""

    def __init__(self, parts: Parts, rows: Rows, rules: Rules, encoding: Encoding) -> None:
        self._folder, self.games = parts.folder, rows.tables["games"]
        self.moves = {
            name: np.ascontiguousarray(rows.tables["moves"][name], kind)
            for name, kind in column_types(MoveColumns).items()
        }
        self.rows = np.flatnonzero(self.moves["action"] == PLAY)
        game = self.moves["game_id"][self.rows] - self.games["game_id"][0]
        # The mover's row of the `games` table. A bad seat is refused when the tape gets there.
        self.mover = game * rules.players + self.moves["seat"][self.rows]
        self.mover.clip(0, len(self.games["win"]) - 1, out=self.mover)
        self._tape = tape = allocate(Tape)
        set_rules(tape.game.shown.table.rules, rules)
        tape.length, tape.game.over = len(self.moves["action"]), True
        tape.shape = as_numpy(Shape, encoding.shape)
        for name, column in self.moves.items():
            setattr(tape.rows, name, column.ctypes.data)

    def logged(self, *names: str) -> dict[str, NDArray[Any]]:
        return {name: self.moves[name][self.rows] for name in names}

    @contextmanager
    def tape(self) -> Iterator[int]:
        try:
            yield address_in_memory(self._tape)
        except BrokenRow:
            row = min(self._tape.row, self._tape.length - 1)
            game, round = (self.moves[name][row] for name in ("game_id", "round_id"))
            raise StorageError(
                f"The moves in '{self._folder}' break its rules, in round {round} of game {game}."
                " `dominosim replay` of that game says how."
            ) from None


def position_batches(parts: Parts, rules: Rules, labels: Sequence[str]) -> Iterator[Any]:
    """Yield a DataFrame for each row group."""
    for rows in parts.scan(_READ):
        plays = _Plays(parts, rows, rules, encoding_for(rules, False))
        state: Any = np.zeros(len(plays.rows), dtype_of(Situation))
        with plays.tape() as tape:
            read_situations(tape, state)
        wins = plays.games["win"].reshape(-1, rules.players)
        winners = np.where(wins.max(axis=1) == 1, wins.argmax(axis=1), -1).astype(np.int8)
        columns = {
            **plays.logged("game_id"),
            "deal_id": plays.games["deal_id"][plays.mover],
            **plays.logged("round_id", "step", "seat"),
            "player": plays.games["player"][plays.mover],
            **{name: state[name] for name in ("legal_moves", "count", "boneyard")},
            **{f"score_{seat}": state["score"][:, seat] for seat in range(rules.players)},
            **{f"tiles_{seat}": state["tiles"][:, seat] for seat in range(rules.players)},
            **{f"end_{place}": state["end"][:, place] for place in range(rules.max_places)},
            **plays.logged("a", "b", "place", "points"),
            "win": plays.games["win"][plays.mover],
            "winner": winners[plays.mover // rules.players],
        }
        yield to_arrow(columns, labels).to_pandas()


def example_batches(
    parts: Parts, rules: Rules, entries: Sequence[int], action_points: bool
) -> Iterator[dict[str, NDArray[Any]]]:
    """Yield the plays of some entries of the line-up."""
    encoding = encoding_for(rules, action_points)
    most = _BATCH_BYTES // (4 * encoding.size + encoding.actions)
    for rows in parts.scan(_READ):
        plays = _Plays(parts, rows, rules, encoding)
        kept = np.flatnonzero(np.isin(plays.games["player"][plays.mover], entries))
        for start in range(0, len(kept), most):
            chosen = kept[start : start + most]
            observations, masks = encoding.blank_rows(len(chosen))
            actions = np.empty(len(chosen), np.int64)
            with plays.tape() as tape:
                arrays: Any = (plays.rows[chosen], actions, observations.ravel(), masks.ravel())
                read_examples(tape, *arrays)
            yield {
                "observation": observations,
                "action_mask": masks,
                "action": actions,
                "win": plays.games["win"][plays.mover[chosen]].astype(np.float32),
            }
