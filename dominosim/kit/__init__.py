"""What a Numba agent reads its view with, and searches with. These work only in compiled code.

An agent is a `numba.njit` function `(view, rng)` that returns the index of its move. Views and
moves are opaque, so that their layout can change without breaking any agent.
"""

from dominosim._engine import records as _records
from dominosim._engine.reading import (
    boneyard_size,
    count_with,
    end_at,
    highest_number,
    holds,
    is_marked,
    is_train_game,
    move_at,
    move_count,
    on_table,
    own_seat,
    place_count,
    player_count,
    points,
    score,
    set_value,
    suit_length,
    tiles_held,
)
from dominosim._engine.rng import below, uniform
from dominosim._engine.tiles import is_double, place_of, showing, touching, weight
from dominosim._players.functions import AnyLanes, AnyNetwork
from dominosim.kit._evidence import belief, chance_held, draw_outcomes, event_at, event_count
from dominosim.kit._playouts import playouts
from dominosim.kit._value import move_chances, move_policy, win_chance
from dominosim.kit._worlds import (
    beliefs,
    copy,
    draw_next,
    in_hand,
    is_over,
    leaves,
    margin,
    play,
    playout,
    reader,
    sample,
    sampler,
    win_share,
)

NETWORK = AnyNetwork()
"""As the default of an agent's argument, it asks for the value network of the rules in play."""

LANES = AnyLanes()
"""As the default of an agent's argument, it asks for the lanes that `playouts` plays in."""

ENGINE = _records.ENGINE
"""The action, in `event_at`, of laying the engine of a train game."""

PLAY = _records.PLAY
"""The action of laying a tile."""

DRAW = _records.DRAW
"""The action of drawing a tile."""

PASS = _records.PASS
"""The action of passing."""

END_CHAIN = _records.END_CHAIN
"""The action of ending an opening chain."""

__all__ = [
    "DRAW",
    "END_CHAIN",
    "ENGINE",
    "LANES",
    "NETWORK",
    "PASS",
    "PLAY",
    "belief",
    "beliefs",
    "below",
    "boneyard_size",
    "chance_held",
    "copy",
    "count_with",
    "draw_next",
    "draw_outcomes",
    "end_at",
    "event_at",
    "event_count",
    "highest_number",
    "holds",
    "in_hand",
    "is_double",
    "is_marked",
    "is_over",
    "is_train_game",
    "leaves",
    "margin",
    "move_at",
    "move_chances",
    "move_count",
    "move_policy",
    "on_table",
    "own_seat",
    "place_count",
    "place_of",
    "play",
    "player_count",
    "playout",
    "playouts",
    "points",
    "reader",
    "sample",
    "sampler",
    "score",
    "set_value",
    "showing",
    "suit_length",
    "tiles_held",
    "touching",
    "uniform",
    "weight",
    "win_chance",
    "win_share",
]
