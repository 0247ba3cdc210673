"""What a compiled agent may ask of its view. `dominosim.kit` publishes these."""

from dominosim._engine.intrinsics import popcount
from dominosim._engine.jit import inline
from dominosim._engine.line import count_after
from dominosim._engine.state import View
from dominosim._engine.tiles import contains, make_move
from dominosim._engine.turn import points_of


@inline
def move_count(view: View) -> int:
    """How many distinct legal moves there are: always two or more."""
    return view.moves.count


@inline
def move_at(view: View, index: int) -> int:
    return view.moves.move[index]


@inline
def set_value(view: View, index: int, value: float) -> None:
    """Tell `Game.values` and hints what the agent thinks of a move; higher is better."""
    view.values[index] = value


@inline
def points(view: View, move: int) -> int:
    """What a move would score at once, leaving out any award."""
    return points_of(view.table, move)


@inline
def count_with(view: View, move: int) -> int:
    """The count of a line game after a move."""
    return count_after(view.table.layout, move)


@inline
def holds(view: View, a: int, b: int) -> bool:
    """Whether the tile a-b is in the agent's own hand."""
    return contains(view.hand, make_move(0, a, b))


@inline
def suit_length(view: View, number: int) -> int:
    """How many tiles in the agent's own hand carry a number."""
    return popcount(view.hand.suit[number])


@inline
def on_table(view: View, a: int, b: int) -> bool:
    return contains(view.table.layout.tiles, make_move(0, a, b))


@inline
def place_count(view: View) -> int:
    return view.table.layout.places


@inline
def end_at(view: View, place: int) -> int:
    """The number that a place shows."""
    return view.table.layout.end[place]


@inline
def is_marked(view: View, place: int) -> bool:
    return view.table.layout.marked >> place & 1 != 0


@inline
def is_train_game(view: View) -> bool:
    return view.table.rules.train


@inline
def highest_number(view: View) -> int:
    """The highest double of the set."""
    return view.table.rules.highest


@inline
def player_count(view: View) -> int:
    return view.table.rules.players


@inline
def own_seat(view: View) -> int:
    return view.table.turn


@inline
def score(view: View, seat: int) -> int:
    return view.table.score[seat]


@inline
def tiles_held(view: View, seat: int) -> int:
    return view.table.held[seat]


@inline
def boneyard_size(view: View) -> int:
    return view.table.boneyard
