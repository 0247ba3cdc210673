"""The rows of a `moves` table, with a cursor for kernels to move along them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dominosim._base.errors import IllegalMoveError
from dominosim._base.pieces import Event
from dominosim._engine.log import MoveColumns, column_types
from dominosim._engine.rules import Rules
from dominosim._game.bindings.memory import address_of, blank, overwrite
from dominosim._game.history.causes import ACTION_WORDS, Causes, impossible
from dominosim._game.history.follower import blank_follower
from dominosim._inference.history import faults
from dominosim._inference.history.cursor import Cursor, cursor_at, next_play, next_position
from dominosim._jit.decorators import kernel

_OF_NO_ONE_ROW = (faults.ROUND_UNFINISHED, faults.GAME_UNFINISHED)


class BrokenRow(IllegalMoveError):
    """A row that cannot have happened, or the one before which the moves stop too soon."""

    row: int
    game_id: int
    round: int
    cause: str


@kernel
def _reach_play(address: int, row: int) -> None:
    cursor = cursor_at(address)
    while next_play(cursor) and cursor.row < row:
        pass


@kernel
def _reach_position(address: int) -> bool:
    return next_position(cursor_at(address))


class LogReader:
    """Give `address` to a kernel that calls `next_play`, and then `check` why it stopped.

    The engine's own logs have whole games, and every hand. In an `informal` one, a seat with no
    deal is unknown, and a game may stop anywhere. Passes may be left out if nobody draws or a hand
    is unknown, and so may the draws of an unknown hand that passes. Rows with no `game_id` are
    one game.
    """

    def __init__(
        self,
        rules: Rules,
        moves: Mapping[str, Any],
        informal: bool = False,
        names: Sequence[str] = (),
    ) -> None:
        self.cursor = cursor = blank(Cursor)
        self.address, self.state = address_of(cursor), cursor.follower.game
        self._causes = Causes(rules, cursor.follower, names)
        overwrite(cursor.follower, blank_follower(rules))
        cursor.follower.informal = informal
        self.seek(0, len(moves["action"]))
        self.columns = {
            name: np.ascontiguousarray(moves[name] if name in moves else np.zeros(cursor.end), kind)
            for name, kind in column_types(MoveColumns).items()
        }
        for name, column in self.columns.items():
            setattr(cursor.rows, name, column.ctypes.data)

    def seek(self, start: int, end: int) -> None:
        """Go to the first row of a game, and read no farther than `end`."""
        cursor, self._start = self.cursor, start
        cursor.row, cursor.end, cursor.fault = start, end, faults.SOUND
        cursor.begun = cursor.checked = self.state.over = False
        cursor.follower.dealing = True

    def reach_play(self, row: int) -> None:
        """Read on to just before a play from a known hand."""
        _reach_play(self.address, row)
        self.check()

    def reach_position(self) -> bool:
        """Read on to a round's first turn, or past one event. False once the rows are read."""
        reached = _reach_position(self.address)
        self.check()
        return reached

    def check(self) -> None:
        """Raise BrokenRow if the cursor has stopped at a fault."""
        cursor, step = self.cursor, self.cursor.step
        if not cursor.fault:
            return
        action = ACTION_WORDS.get(step.action, f"does {step.action}")
        event = Event(step.seat, action, step.a, step.b, step.place, step.points)
        cause = str(self._causes.error(cursor.fault, event))
        row = min(cursor.row, cursor.end - 1)
        if cursor.fault in _OF_NO_ONE_ROW:
            error = BrokenRow(cause)
        else:
            where = f"Step {self._step_of(row)} of round {self.columns['round_id'][row]}"
            error = BrokenRow(impossible(where, event._replace(points=0), cause))
        error.row, error.game_id, error.cause = row, cursor.game_id, cause
        error.round = self.state.shown.table.round
        raise error

    def _step_of(self, row: int) -> int:
        rounds, games, first = self.columns["round_id"], self.columns["game_id"], row
        while first > self._start and (rounds[first - 1], games[first - 1]) == (
            rounds[row],
            games[row],
        ):
            first -= 1
        return row - first
