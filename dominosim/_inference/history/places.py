"""Which legal move is meant by a tile and a place, as people give them."""

from dominosim._base.pieces import (
    ON_DOUBLE,
    ON_NUMBER,
    ON_OWN_TRAIN,
    ON_SHARED_TRAIN,
    ON_SINGLE,
    ON_SPINNER,
    ON_SPINNERS_END,
    ON_TILE,
    UNUSED,
)
from dominosim._engine.contract import are_alike, is_spinner
from dominosim._engine.records import PLAY, InfoState
from dominosim._engine.tiles import make_move, place_of, showing, touching
from dominosim._jit.decorators import inline, routine

NO_MATCH, SEVERAL = -1, -2
_SIDES_OF_LEAD = 2  # a line's later places are the ends of spinners
_BARE = -1


@inline
def _covered_half(view: InfoState, place: int) -> int:
    """The inner half of the last tile at a place, or _BARE if nothing has been laid there."""
    for index in range(view.events - 1, 0, -1):
        event = view.history[index]
        if event.action == PLAY and place_of(event.move) == place:
            return touching(event.move)
    return _BARE


@inline
def _answers_to(view: InfoState, place: int, wanted: int, as_written: bool) -> bool:
    """`as_written` says that the half that was given first is the one that would touch."""
    table, number = view.table, view.table.layout.end[place]
    trains = table.rules.own_places
    if wanted >= 0:
        return place == wanted
    if wanted == ON_NUMBER - number:
        return True
    if wanted == ON_OWN_TRAIN:
        return trains > 0 and place == table.turn
    if wanted == ON_SHARED_TRAIN:
        return trains > 0 and place == trains
    other = _covered_half(view, place)
    spinners_end = other == _BARE and not trains and place >= _SIDES_OF_LEAD
    if other == _BARE:
        first = view.history[0].move
        other = number if spinners_end else touching(first) + showing(first) - number
    if wanted == ON_SPINNERS_END:
        return spinners_end
    if wanted == ON_SPINNER:
        return spinners_end or is_spinner(table, place)
    if wanted == ON_DOUBLE:
        return other == number
    if wanted == ON_SINGLE - number:
        return other != number
    return as_written and wanted == ON_TILE - other


@inline
def _place_meant(view: InfoState, listed: int, wanted: int, as_written: bool) -> int:
    """The first wanted place of those that a listed one stands for, or UNUSED."""
    if wanted in (UNUSED, listed):
        return listed
    for place in range(view.table.layout.places):
        alike = place == listed or are_alike(view.table, listed, place)
        if alike and _answers_to(view, place, wanted, as_written):
            return place
    return UNUSED


@routine
def match_move(view: InfoState, a: int, b: int, place: int) -> tuple[int, int]:
    """The index in `view.moves` of the move meant, and that move at the place asked for.

    The tile may be given either way round. The index is NO_MATCH or SEVERAL if there is not one.
    """
    found, meant = NO_MATCH, 0
    for index in range(view.moves.count):
        move = view.moves.move[index]
        as_written = touching(move) == a and showing(move) == b
        if as_written or (touching(move) == b and showing(move) == a):
            at = _place_meant(view, place_of(move), place, as_written)
            if at != UNUSED:
                if found != NO_MATCH:
                    return SEVERAL, 0
                found, meant = index, make_move(at, touching(move), showing(move))
    return found, meant
