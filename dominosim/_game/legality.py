"""Matching a move as written to the engine's list of legal ones, or saying why it is not there.

The list alone decides what is legal. The rest of this file only finds the words.
"""

from dominosim._base.errors import IllegalMoveError
from dominosim._base.pieces import UNUSED, Move, as_move
from dominosim._engine.records import ACTIONS, NO_TILE
from dominosim._game.codes import move_from
from dominosim._game.memory import address_of
from dominosim._game.steps import action_if_stuck
from dominosim._game.table import SeatTable


def find_move(view: SeatTable, given: object) -> tuple[int, Move]:
    """The index in `view.moves` of the move meant, and that move at the place asked for."""
    wanted = as_move(given)
    halves = ((wanted.a, wanted.b), (wanted.b, wanted.a))
    found = [
        (index, move)
        for index, move in enumerate(view.moves)
        if (move.a, move.b) in halves and _serves(view, move.place, wanted.place)
    ]
    if not found:
        raise IllegalMoveError(f"{wanted} cannot be played: {_why_not(view, wanted)}.")
    if len(found) > 1:
        choices = " or ".join(str(move) for _, move in found)
        raise IllegalMoveError(f"{wanted} fits more than one place: choose {choices}.")
    index, move = found[0]
    return index, move if wanted.place == UNUSED else Move(move.a, move.b, wanted.place)


def _serves(view: SeatTable, listed: int, place: int) -> bool:
    """Whether a listed place is the one asked for, or stands in the list for it."""
    if place in (UNUSED, listed):
        return True
    table = view._record.table
    may_be_alike = not table.rules.own_places and place in range(table.layout.places)
    return may_be_alike and table.layout.tip[place] == table.layout.tip[listed]


def why_no_move(view: SeatTable) -> str:
    if view.ending is not None:
        return f"the round is over ({view.ending})"
    if view.turn != view.seat:
        return f"it is seat {view.turn}'s turn"
    action = ACTIONS[action_if_stuck(address_of(view._record.table))]
    return f"no tile in hand fits, so seat {view.seat} has to {action}"


def _why_not(view: SeatTable, move: Move) -> str:
    tile, ends, table = move.tile, view.ends, view._record.table
    if view.turn != view.seat:
        return why_no_move(view)
    if tile not in view.hand:
        if tile in view.unseen:
            return f"seat {view.seat} does not hold it"
        in_set = tile.low >= 0 and tile.high <= table.rules.highest
        return "it is on the table" if in_set else f"the set is double-{table.rules.highest}"
    if not ends:
        if table.forced_lead != NO_TILE and move_from(table.forced_lead).tile != tile:
            return f"the lead has to be {move_from(table.forced_lead).tile}"
        return "a lead is laid at place 0"
    if move.place != UNUSED and move.place not in range(len(ends)):
        return f"the places are 0 to {len(ends) - 1}"
    if move.place != UNUSED and ends[move.place] not in tile:
        return f"place {move.place} shows {ends[move.place]}"
    if not set(tile) & set(ends):
        return f"it fits none of the ends, which show {', '.join(map(str, ends))}"
    return _why_not_on_train(view, move)


def _why_not_on_train(view: SeatTable, move: Move) -> str:
    if view._record.table.layout.unopened:
        if move.place in (UNUSED, view.seat) and view.ends[view.seat] in move.tile:
            return "the opening chain has to be a longest one"
        return f"a first turn is on the player's own train, which shows {view.ends[view.seat]}"
    if view.open_double is not None:
        number = view.ends[view.open_double]
        return f"the double {number}-{number} on train {view.open_double} has to be covered first"
    if move.place == UNUSED:
        return "it fits only other players' trains that are not marked"
    return f"train {move.place} is another player's and is not marked"
