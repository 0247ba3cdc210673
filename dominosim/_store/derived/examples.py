"""The logged plays as examples to learn from."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.rules import Rules
from dominosim._game.bindings.memory import address_of
from dominosim._game.envs.encoding import Trail, action_of, encode_row, encoding_for, shape_at
from dominosim._inference.history.cursor import cursor_at, next_play
from dominosim._jit.decorators import kernel
from dominosim._jit.fields import F32, I8
from dominosim._jit.intrinsics import on_stack
from dominosim._store.derived.outcomes import GAME_COLUMNS, taken
from dominosim._store.derived.plays import Plays
from dominosim._store.parts import Parts

_BATCH_BYTES = 4 << 20
_new_trail = on_stack(Trail)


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


def example_batches(
    parts: Parts, rules: Rules, entries: Sequence[int], action_points: bool
) -> Iterator[dict[str, NDArray[Any]]]:
    """Yield the plays of some entries of the line-up."""
    encoding = encoding_for(rules, action_points)
    most = _BATCH_BYTES // (4 * encoding.size + encoding.actions)
    for rows in parts.scan({"games": GAME_COLUMNS, "moves": None}):
        plays = Plays(parts.folder, rules, rows.tables)
        about = {"win": plays.games["win"][plays.mover].astype(np.float32), **plays.ids()}
        kept = np.flatnonzero(np.isin(plays.games["player"][plays.mover], entries))
        for start in range(0, len(kept), most):
            chosen = kept[start : start + most]
            observations, masks = encoding.blank_rows(len(chosen))
            actions = np.empty(len(chosen), np.int64)
            arrays: Any = (plays.rows[chosen], actions, observations.ravel(), masks.ravel())
            _read_examples(plays.reader.address, address_of(encoding.shape), *arrays)
            plays.check()
            seen: dict[str, Any] = {"observation": observations, "action_mask": masks}
            yield {**seen, "action": actions, **taken(about, chosen)}
