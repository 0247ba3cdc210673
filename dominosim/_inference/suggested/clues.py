"""All that a network is told of the round so far: what is proved, told and suggested.

Each play leaves signs on the unseen tiles: this one would have scored more, that one has the
number that was shown. A sign is a row of the model, and multiplies the odds that the player holds
the tile. Training fits those rows to the hands that were really held.
"""

from typing import Annotated

from dominosim._engine.contract import points_of
from dominosim._engine.records import DRAW, InfoState, Table
from dominosim._engine.rules import MAX_TILES
from dominosim._engine.shuffle import ALL_TILES
from dominosim._engine.tiles import is_double, make_move, showing, touching, weight
from dominosim._inference.proved.voids import (
    Belief,
    candidates_for,
    note_play,
    note_stuck,
    start_belief,
)
from dominosim._inference.suggested.model import (
    PASSED_OVER,
    PASSED_OVER_LEAD,
    SUITED,
    model_at,
    odds_of,
    off_table,
)
from dominosim._inference.suggested.tells import Tells, tell_play, tell_stuck
from dominosim._inference.unseen import TILE_INDEX, go_through, is_forced, open_numbers
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE, F32, U16
from dominosim._jit.intrinsics import clear, lowest_bit, on_stack, popcount, without_lowest
from dominosim._jit.records import Record

READ_SEATS = 4  # the networks of larger tables take no guesses
EVERYONE = (1 << READ_SEATS) - 1
_MAX_SIGNS = 256
_LEAST_LEAN, _MOST_LEAN = 0.01, 30.0


class _Leanings(Record):
    fresh: F32  # about how many of its tiles were drawn since its last play that was read
    lean: Annotated[list[F32], MAX_TILES]  # what its plays multiply each tile's odds by


class Clues(Record):
    model: int  # its address
    read: int  # a bit for each seat whose plays are read
    belief: Belief
    tells: Tells
    seat: Annotated[list[_Leanings], READ_SEATS]


class _Sign(Record):
    tile: U16
    row: U16


class Signs(Record):
    count: int
    sign: Annotated[list[_Sign], _MAX_SIGNS]


new_clues, new_signs = on_stack(Clues), on_stack(Signs)


@inline
def start_clues(table: Table, model: int, read: int, clues: Clues) -> None:
    clues.model, clues.read = model, read
    start_belief(table, clues.belief)
    clear(clues.tells)
    for seat in range(min(table.rules.players, READ_SEATS)):
        own = clues.seat[seat]
        own.fresh = 0
        for index in range(table.rules.tiles if read else 0):
            own.lean[index] = 1


@inline
def _add_sign(signs: Signs, tile: int, row: int) -> None:
    sign = signs.sign[min(signs.count, _MAX_SIGNS - 1)]
    sign.tile, sign.row = tile & BYTE, row
    signs.count = min(signs.count + 1, _MAX_SIGNS)


@inline
def _contrast(table: Table, rival: int, move: int, points: int) -> int:
    """How a move that was not made differs from the one that was: a number below 32."""
    more = points_of(table, rival) - points
    gain = (more >= 0) + (more > 0) + (more > max(table.rules.multiple, 1))
    return ((gain * 2 + is_double(rival)) * 2 + is_double(move)) * 2 + (
        weight(rival) > weight(move)
    )


@inline
def _sign_rivals(table: Table, move: int, signs: Signs) -> None:
    places, points, ends = table.playable, points_of(table, move), open_numbers(table)
    few = table.held[table.turn] <= 3
    while places:
        place = lowest_bit(places)
        places, end = without_lowest(places), table.layout.end[place]
        halves = off_table(table, end)
        while halves:
            half, halves = lowest_bit(halves), without_lowest(halves)
            rival, joins = make_move(place, end, half), ends >> half & (half != end)
            setting = (few * 2 + joins) * 2 + (end == touching(move))
            _add_sign(
                signs, rival, PASSED_OVER + setting * 32 + _contrast(table, rival, move, points)
            )


@inline
def _sign_suit(table: Table, move: int, number: int, signs: Signs) -> None:
    halves = off_table(table, number)
    size = min(table.held[table.turn] >> 1, 3) * 2 + (table.layout.laid == 0)
    setting = ((size * 2 + (popcount(halves) <= 3)) * 2 + is_double(move)) * 2
    setting += open_numbers(table) >> number & 1
    while halves:
        half, halves = lowest_bit(halves), without_lowest(halves)
        _add_sign(signs, make_move(0, number, half), SUITED + setting * 2 + (half == number))


@routine
def list_signs(table: Table, move: int, signs: Signs) -> None:
    """Call before the play is shown. The tile that is laid gets signs too, which go unread."""
    signs.count = 0
    if table.drawn or is_forced(table):  # a tile just drawn is the only one that fits
        return
    _sign_suit(table, move, showing(move), signs)
    if table.layout.laid:
        _sign_rivals(table, move, signs)
        return
    if not is_double(move):
        _sign_suit(table, move, touching(move), signs)
    points = points_of(table, move)
    for index in range(table.rules.tiles):
        rival = int(ALL_TILES[index])
        _add_sign(signs, rival, PASSED_OVER_LEAD + _contrast(table, rival, move, points))


@inline
def _read_play(clues: Clues, table: Table, move: int) -> None:
    own, signs, model = clues.seat[table.turn], new_signs(), model_at(clues.model)
    list_signs(table, move, signs)
    if table.drawn:
        own.fresh = max(own.fresh - 1, 0.0)
    elif own.fresh:  # earlier signs say nothing of the tiles drawn since
        share, own.fresh = min(own.fresh / table.held[table.turn], 1.0), 0
        for index in range(table.rules.tiles):
            own.lean[index] += share * (1 - own.lean[index])
    for index in range(signs.count):
        sign = signs.sign[index]
        lean = own.lean[TILE_INDEX[sign.tile]] * odds_of(model.log_odds[sign.row])
        own.lean[TILE_INDEX[sign.tile]] = min(max(lean, _LEAST_LEAN), _MOST_LEAN)


@routine
def clue_play(clues: Clues, table: Table, move: int) -> None:
    """Call before the play is shown."""
    if clues.read >> table.turn & 1:
        _read_play(clues, table, move)
    tell_play(clues.tells, table, move)
    note_play(clues.belief, table, move)


@inline
def clue_stuck(clues: Clues, table: Table, action: int) -> None:
    """Call before `show_stuck`."""
    if clues.read >> table.turn & 1:
        clues.seat[table.turn].fresh += action == DRAW
    tell_stuck(clues.tells, table, action)
    note_stuck(clues.belief, table, action)


@routine
def form_clues(view: InfoState, model: int, read: int, clues: Clues) -> None:
    start_clues(view.start, model, read, clues)
    go_through(view, clues, clue_play, clue_stuck)


@inline
def likelihood(clues: Clues, seat: int, tile: int) -> float:
    """In proportion to the chance that a seat holds an unseen tile."""
    could_be = candidates_for(clues.belief.seat[seat], tile)
    if not clues.read >> seat & 1:
        return could_be
    own = clues.seat[seat]
    fresh = min(own.fresh, could_be)
    lean: float = own.lean[TILE_INDEX[tile & BYTE]]
    return fresh + (could_be - fresh) * lean
