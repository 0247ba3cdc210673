"""The state at each play of a stored run, and the same plays as examples to learn from."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from dominosim._base.errors import StorageError
from dominosim._engine.records import PLAY
from dominosim._engine.rules import MAX_PLACES, MAX_PLAYERS, Rules
from dominosim._game.encoding import Trail, action_of, encode_row, encoding_for, shape_at
from dominosim._game.history.rows import BrokenRow, LogReader
from dominosim._game.memory import address_of
from dominosim._inference.cursor import cursor_at, next_play
from dominosim._jit.decorators import kernel
from dominosim._jit.fields import F32, I8, I32
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record, dtype_of
from dominosim._store.columns import Rows, to_arrow
from dominosim._store.parts import Parts

_READ = {"games": ["game_id", "deal_id", "player", "win"], "moves": None}
_BATCH_BYTES = 4 << 20
_new_trail = on_stack(Trail)


class Situation(Record):
    """The public state before a play."""

    legal_moves: I32
    count: I32
    boneyard: I32
    score: Annotated[list[I32], MAX_PLAYERS]
    tiles: Annotated[list[I32], MAX_PLAYERS]
    end: Annotated[list[I8], MAX_PLACES]


@kernel
def _read_situations(address: int, places: int, out: list[Situation]) -> None:
    """Describe the position at every play. `out` has one record for each."""
    cursor, index = cursor_at(address), 0
    view, table = cursor.follower.game.shown, cursor.follower.game.shown.table
    while next_play(cursor):
        now = out[index]
        now.legal_moves, now.count = view.moves.count, table.layout.count
        now.boneyard = table.boneyard
        for seat in range(table.rules.players):
            now.score[seat], now.tiles[seat] = table.score[seat], table.held[seat]
        for place in range(places):
            now.end[place] = table.layout.end[place] if place < table.layout.places else -1
        index += 1


@kernel
def _read_examples(
    address: int, shape: int, wanted: list[int], actions: list[int], out: list[F32], masks: list[I8]
) -> None:
    """Encode the mover's view at some plays, given by their rows, in order."""
    cursor, trail, index = cursor_at(address), _new_trail(), 0
    view, hands = cursor.follower.game.shown, cursor.follower.game.dealer.hidden.hands
    trail.events = 0
    while index < len(wanted) and next_play(cursor):
        if view.table.layout.laid == view.start.layout.laid:  # a round's first play
            trail.events = 0
        if cursor.row == wanted[index]:
            seat = view.table.turn
            encode_row(shape_at(shape), view, trail, hands[seat], seat, index, out, masks)
            listed = view.moves.move[cursor.follower.choice]
            actions[index] = action_of(shape_at(shape), view.table, listed)
            index += 1


class _Plays:
    """The plays of some whole deals, and a reader that is at their start."""

    def __init__(self, parts: Parts, rows: Rows, rules: Rules) -> None:
        self._folder, self.games = parts.folder, rows.tables["games"]
        self.reader = LogReader(rules, rows.tables["moves"])
        self.moves = self.reader.columns
        self.rows = np.flatnonzero(self.moves["action"] == PLAY)
        game = self.moves["game_id"][self.rows] - self.games["game_id"][0]
        # The mover's row of the `games` table. A bad seat is refused when the reader gets there.
        self.mover = game * rules.players + self.moves["seat"][self.rows]
        self.mover.clip(0, len(self.games["win"]) - 1, out=self.mover)

    def logged(self, *names: str) -> dict[str, NDArray[Any]]:
        return {name: self.moves[name][self.rows] for name in names}

    def check(self) -> None:
        try:
            self.reader.check()
        except BrokenRow as broken:
            raise StorageError(
                f"The moves in '{self._folder}' break its rules, in round {broken.round} of game"
                f" {broken.game_id}. {broken}"
            ) from None


def position_batches(parts: Parts, rules: Rules, labels: Sequence[str]) -> Iterator[Any]:
    """Yield a DataFrame for each row group."""
    for rows in parts.scan(_READ):
        plays = _Plays(parts, rows, rules)
        state: Any = np.zeros(len(plays.rows), dtype_of(Situation))
        _read_situations(plays.reader.address, rules.max_places, state)
        plays.check()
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
        plays = _Plays(parts, rows, rules)
        kept = np.flatnonzero(np.isin(plays.games["player"][plays.mover], entries))
        for start in range(0, len(kept), most):
            chosen = kept[start : start + most]
            observations, masks = encoding.blank_rows(len(chosen))
            actions = np.empty(len(chosen), np.int64)
            arrays: Any = (plays.rows[chosen], actions, observations.ravel(), masks.ravel())
            _read_examples(plays.reader.address, address_of(encoding.shape), *arrays)
            plays.check()
            yield {
                "observation": observations,
                "action_mask": masks,
                "action": actions,
                "win": plays.games["win"][plays.mover[chosen]].astype(np.float32),
            }
