"""A quick summary of what draws and passes have shown, cheap enough to keep up inside a search."""

from typing import Annotated

from dominosim._engine.intrinsics import copy, lowest_bit, on_stack, without_lowest
from dominosim._engine.jit import inline, routine
from dominosim._engine.layout import F32, Record
from dominosim._engine.state import DRAW, ENGINE, MAX_PLAYERS, PLAY, SUITS, Table, Tiles, View
from dominosim._engine.tiles import showing, touching, up_to
from dominosim._engine.turn import show_play, show_stuck


class Clue(Record):
    """For each number, about how many of one seat's tiles are not known to lack it."""

    candidates: Annotated[list[F32], SUITS]


class Clues(Record):
    seat: Annotated[list[Clue], MAX_PLAYERS]


new_table = on_stack(Table)
new_tiles = on_stack(Tiles)
new_clues = on_stack(Clues)


@inline
def unseen_suit(table: Table, hand: Tiles, number: int) -> int:
    """The other halves of the tiles of a number that are neither in `hand` nor on the table."""
    return up_to(table.rules.highest) ^ table.layout.tiles.suit[number] ^ hand.suit[number]


@inline
def unseen_count(table: Table, seat: int) -> int:
    return table.rules.tiles - table.layout.laid - table.held[seat]


@inline
def numbers_at(table: Table, places: int) -> int:
    """The mask of the numbers that some places show."""
    numbers = 0
    while places:
        numbers |= 1 << table.layout.end[lowest_bit(places)]
        places = without_lowest(places)
    return numbers


@inline
def wanted_numbers(table: Table) -> int:
    """The mask of the numbers that the mover could play on."""
    return numbers_at(table, table.playable)


@inline
def candidates_for(clue: Clue, tile: int) -> float:
    """How many of a seat's tiles could be this one."""
    return min(clue.candidates[touching(tile)], clue.candidates[showing(tile)])


@inline
def note_stuck(table: Table, clue: Clue, action: int) -> None:
    """Call before `show_stuck`. It proves a void only for the tiles held: a drawn one is free."""
    wanted = wanted_numbers(table)
    for number in range(table.rules.highest + 1):
        still_possible = ~wanted >> number & 1
        clue.candidates[number] = clue.candidates[number] * still_possible + (action == DRAW)


@inline
def note_play(table: Table, clue: Clue, move: int) -> None:
    # The tile was one of the latest few to arrive, and each number's candidates are some
    # latest few too, so each loses its share.
    share = 1 / max(candidates_for(clue, move), 1.0)
    for number in range(table.rules.highest + 1):
        clue.candidates[number] -= min(clue.candidates[number] * share, 1.0)


@inline
def start_clues(table: Table, clues: Clues) -> None:
    for seat in range(table.rules.players):
        for number in range(SUITS):
            clues.seat[seat].candidates[number] = table.held[seat]


@routine
def gather_clues(view: View, clues: Clues) -> None:
    """Go through the round's history."""
    table = new_table()
    copy(table, view.start)
    start_clues(table, clues)
    for index in range(view.events):
        event = view.history[index]
        if event.action == PLAY:
            note_play(table, clues.seat[event.seat], event.move)
            show_play(table, event.move)
        elif event.action != ENGINE:
            note_stuck(table, clues.seat[event.seat], event.action)
            show_stuck(table, event.action)


@inline
def none_of(expected: float) -> float:
    """The chance that a thing expected this many times does not happen: about exp(-expected).

    Plain arithmetic gives the same bits on every machine, which the C library's exp does not.
    """
    return 1 / (1 + expected * (1 + expected * (0.5 + expected * 0.25)))
