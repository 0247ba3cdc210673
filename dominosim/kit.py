"""What a Numba agent reads its view with. These work only inside compiled code.

An agent is a `numba.njit` function `(view, rng)` that returns the index of its move. Views and
moves are opaque, so that their layout can change without breaking any agent.
"""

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

__all__ = [
    "below",
    "boneyard_size",
    "count_with",
    "end_at",
    "highest_number",
    "holds",
    "is_double",
    "is_marked",
    "is_train_game",
    "move_at",
    "move_count",
    "on_table",
    "own_seat",
    "place_count",
    "place_of",
    "player_count",
    "points",
    "score",
    "set_value",
    "showing",
    "suit_length",
    "tiles_held",
    "touching",
    "uniform",
    "weight",
]
