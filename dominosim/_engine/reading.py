"""What a compiled agent may ask of its view. `dominosim.kit` publishes these."""

from dominosim._engine import contract
from dominosim._engine.families import FAMILIES
from dominosim._engine.records import InfoState
from dominosim._engine.rules import SUITS
from dominosim._engine.tiles import contains, make_move
from dominosim._jit.decorators import inline
from dominosim._jit.intrinsics import popcount

_TRAIN = list(FAMILIES).index("train")


@inline
def _checked(index: int, count: int) -> int:
    if not 0 <= index < count:
        raise IndexError("no such move, place, seat or number")
    return index


@inline
def _tile(a: int, b: int) -> int:
    return make_move(0, _checked(a, SUITS), _checked(b, SUITS))


@inline
def move_count(view: InfoState) -> int:
    """How many distinct legal moves there are: two or more when an agent is called."""
    return view.moves.count


@inline
def move_at(view: InfoState, index: int) -> int:
    """The legal move at an index, from 0 to `move_count(view) - 1`."""
    return view.moves.move[_checked(index, view.moves.count)]


@inline
def set_value(view: InfoState, index: int, value: float) -> None:
    """Tell `Game.values` and hints what the agent thinks of a move; higher is better."""
    view.values[_checked(index, view.moves.count)] = value


@inline
def points(view: InfoState, move: int) -> int:
    """What a move would score at once, leaving out any award."""
    return contract.points_of(view.table, move)


@inline
def count_with(view: InfoState, move: int) -> int:
    """The count of a line game after a move."""
    return contract.count_with(view.table, move)


@inline
def holds(view: InfoState, a: int, b: int) -> bool:
    """Whether the tile a-b is in the agent's own hand."""
    return contains(view.hand, _tile(a, b))


@inline
def suit_length(view: InfoState, number: int) -> int:
    """How many tiles in the agent's own hand carry a number."""
    return popcount(view.hand.suit[_checked(number, SUITS)])


@inline
def on_table(view: InfoState, a: int, b: int) -> bool:
    """Whether the tile a-b has been laid in this round."""
    return contains(view.table.layout.tiles, _tile(a, b))


@inline
def place_count(view: InfoState) -> int:
    """How many places are open. They are numbered from 0."""
    return view.table.layout.places


@inline
def end_at(view: InfoState, place: int) -> int:
    """The number that a place shows."""
    return view.table.layout.end[_checked(place, place_count(view))]


@inline
def is_marked(view: InfoState, place: int) -> bool:
    """Whether the train at a place has a marker."""
    return view.table.layout.marked >> place & 1 != 0


@inline
def is_train_game(view: InfoState) -> bool:
    """Whether the rules are those of a train game, and not of a line game."""
    return view.table.rules.family == _TRAIN


@inline
def highest_number(view: InfoState) -> int:
    """The highest double of the set."""
    return view.table.rules.highest


@inline
def player_count(view: InfoState) -> int:
    """How many seats the table has."""
    return view.table.rules.players


@inline
def own_seat(view: InfoState) -> int:
    """The seat to move, whose view this is."""
    return view.table.turn


@inline
def score(view: InfoState, seat: int) -> int:
    """A seat's score in the game so far."""
    return view.table.score[_checked(seat, player_count(view))]


@inline
def tiles_held(view: InfoState, seat: int) -> int:
    """How many tiles a seat holds."""
    return view.table.held[_checked(seat, player_count(view))]


@inline
def boneyard_size(view: InfoState) -> int:
    """How many tiles are in the boneyard, any reserve included."""
    return view.table.boneyard
