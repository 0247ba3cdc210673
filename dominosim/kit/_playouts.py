"""Many playouts at once, in vector lanes."""

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.lanes.playouts import (
    LaneKit,
    Playouts,
    add_playout,
    finish_playouts,
    new_playouts,
)
from dominosim._engine.margin import margin_of
from dominosim._engine.records import Hidden
from dominosim._engine.rng import Rng, random_bits
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.owned import allocating
from dominosim.kit._worlds import WorldSource, draw_hidden

_new_hidden = on_stack(Hidden)


@inline
def _collect(lanes: LaneKit, batch: Playouts, seat: int, found: list[float], done: int) -> int:
    finish_playouts(lanes, batch)
    for lane in range(batch.count):
        found[done + lane] = margin_of(batch.table[lane], seat)
    done, batch.count = done + batch.count, 0
    return done


@routine
def _play_out(
    lanes: LaneKit, source: WorldSource, rng: Rng, greedy: bool, found: list[float]
) -> None:
    view, hidden = source.shown, _new_hidden()
    batch, done, at_random = new_playouts(), 0, 0 if greedy else -1
    batch.count = 0
    for _ in range(len(found) // max(view.moves.count, 1)):
        draw_hidden(source, rng, hidden)
        for index in range(view.moves.count):
            move, key = view.moves.move[index], random_bits(rng)
            if add_playout(lanes, view.table, hidden, move, key, at_random, batch):
                done = _collect(lanes, batch, view.table.turn, found, done)
    _collect(lanes, batch, view.table.turn, found, done)


@inline
def _moves_in(source: WorldSource) -> int:
    return source.shown.moves.count


@allocating
def playouts(
    lanes: LaneKit, sampler: WorldSource, rng: Rng, samples: int, greedy: bool
) -> NDArray[np.float64]:
    """At `[sample, move]`, the mover's `margin` once the round has been played out from the move.

    Each row has one of the sampler's worlds. Every seat plays at random, or else as `greedy`.
    """
    found = np.empty(samples * _moves_in(sampler))
    _play_out(lanes, sampler, rng, greedy, found)  # type: ignore[arg-type]
    return found.reshape((samples, _moves_in(sampler)))
