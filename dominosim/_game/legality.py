"""Moves as people write them: which legal one is meant, or why none is, and how to say each.

The engine's list alone decides what is legal. The rest of this file only finds the words.
"""

from collections.abc import Iterator, Sequence

from dominosim._base.errors import IllegalMoveError
from dominosim._base.pieces import (
    ON_NUMBER,
    ON_OWN_TRAIN,
    ON_SHARED_TRAIN,
    ON_SINGLE,
    ON_SPINNER,
    ON_SPINNERS_END,
    ON_TILE,
    UNUSED,
    Move,
    as_move,
)
from dominosim._base.text import listed
from dominosim._engine.records import ACTIONS, NO_TILE
from dominosim._game.bindings.codes import move_from
from dominosim._game.bindings.memory import address_of
from dominosim._game.bindings.steps import action_if_stuck, view_at
from dominosim._game.table import SeatTable
from dominosim._inference.history.places import NO_MATCH, SEVERAL, match_move
from dominosim._jit.decorators import kernel

_FAR = 100  # from any number or place


@kernel
def _match(view: int, a: int, b: int, place: int) -> tuple[int, int]:
    return match_move(view_at(view), a, b, place)


def _matching(view: SeatTable, move: Move) -> tuple[int, int]:
    numbers = range(-_FAR, _FAR)
    if move.a not in numbers or move.b not in numbers or move.place not in numbers:
        return NO_MATCH, 0
    return _match(address_of(view._record), move.a, move.b, move.place)


def find_move(view: SeatTable, given: object) -> tuple[int, Move]:
    """The index in `view.moves` of the move meant, and that move at the place asked for."""
    wanted = as_move(given)
    index, code = _matching(view, wanted)
    if index < 0:
        raise IllegalMoveError(why_illegal(view, wanted))
    return index, move_from(code)


def move_index(view: SeatTable, given: object) -> int:
    """Likewise, and quicker for an agent that hands back one of the view's own moves."""
    for index, move in enumerate(view.moves):
        if move is given:
            return index
    return find_move(view, given)[0]


def seat_name(seat: int, names: Sequence[str]) -> str:
    return names[seat] if names else f"seat {seat}"


def in_words(view: SeatTable, move: Move, names: Sequence[str] = ()) -> str:
    """The shortest way to say a legal move: the tile alone if it has no other."""
    bare = Move(move.a, move.b)
    return _with_place(view, move, names) if _matching(view, bare)[0] == SEVERAL else str(bare)


def _with_place(view: SeatTable, move: Move, names: Sequence[str]) -> str:
    if not view.ends:
        return str(move.tile)
    if move.place < view._record.table.rules.own_places:
        return f"{Move(move.a, move.b)} on {seat_name(move.place, names)}'s train"
    index = _matching(view, move)[0]
    return str(next(way for way in _ways_to_say(move) if _matching(view, way)[0] == index))


def _ways_to_say(move: Move) -> Iterator[Move]:
    """Only one double has a number, so two unlike places that show it differ in being that."""
    a = move.a
    plainest = (ON_SHARED_TRAIN, ON_NUMBER - a, ON_SPINNERS_END, ON_SPINNER)
    for place in (*plainest, ON_TILE - a, ON_SINGLE - a, move.place):
        yield Move(a, move.b, place)


def why_illegal(view: SeatTable, move: Move, names: Sequence[str] = ()) -> str:
    """The reason, and the ways in which the tile can be played."""
    legal = [_with_place(view, each, names) for each in view.moves if each.tile == move.tile]
    if _matching(view, move)[0] == SEVERAL:
        return f"{move} fits more than one place: choose {listed(legal, 'or')}."
    cure = f" Play {listed(legal, 'or')}." if legal else ""
    return f"{move} cannot be played: {_why_not(view, move, names)}.{cure}"


def why_no_move(view: SeatTable) -> str:
    if view.ending is not None:
        return f"the round is over ({view.ending})"
    if view.turn != view.seat:
        return f"it is seat {view.turn}'s turn"
    action = ACTIONS[action_if_stuck(address_of(view._record.table))]
    return f"no tile in hand fits, so seat {view.seat} has to {action}"


def _why_not(view: SeatTable, move: Move, names: Sequence[str]) -> str:
    tile, ends, table = move.tile, view.ends, view._record.table
    if view.turn != view.seat:
        return why_no_move(view)
    if tile not in view.hand:
        if tile in view.unseen:
            return f"{seat_name(view.seat, names)} does not hold it"
        in_set = tile.low >= 0 and tile.high <= table.rules.highest
        return "it is on the table" if in_set else f"the set is double-{table.rules.highest}"
    if not ends:
        if table.forced_lead != NO_TILE and move_from(table.forced_lead).tile != tile:
            return f"the lead has to be {move_from(table.forced_lead).tile}"
        return "a lead is laid at place 0"
    place = _place_asked(view, move.place)
    if place >= len(ends):
        return f"the places are 0 to {len(ends) - 1}"
    if place >= 0 and ends[place] not in tile:
        return f"{'that train' if table.rules.own_places else f'place {place}'} shows {ends[place]}"
    if not set(tile) & set(ends):
        return f"it fits none of the ends, which show {', '.join(map(str, ends))}"
    if place < UNUSED:
        return "it fits no such place"
    return _why_not_on_train(view, Move(move.a, move.b, place), names)


def _place_asked(view: SeatTable, place: int) -> int:
    """The train that some words name, if they do."""
    trains = view._record.table.rules.own_places
    if not trains:
        return place
    by_number = {ON_NUMBER - number: train for train, number in enumerate(view.ends)}
    shared = {ON_SHARED_TRAIN: trains} if trains < len(view.ends) else {}
    return (by_number | shared | {ON_OWN_TRAIN: view.seat}).get(place, place)


def _why_not_on_train(view: SeatTable, move: Move, names: Sequence[str]) -> str:
    if view._record.table.layout.unopened:
        if move.place in (UNUSED, view.seat) and view.ends[view.seat] in move.tile:
            return "the opening chain has to be a longest one"
        return f"a first turn is on the player's own train, which shows {view.ends[view.seat]}"
    if view.open_double is not None:
        number = view.ends[view.open_double]
        return f"the double {number}-{number} has to be covered first"
    if move.place == UNUSED:
        return "it fits only other players' trains that are not marked"
    return f"{seat_name(move.place, names)}'s train is another player's and is not marked"
