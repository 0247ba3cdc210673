"""The rules of line games: Muggins, Five-Up, All Fives and Block."""

import numpy as np

from dominosim._engine.jit import inline
from dominosim._engine.seats import credit, next_seat, partner
from dominosim._engine.state import (
    AWARD_NONE,
    AWARD_TOTAL,
    BLOCKED,
    NOBODY,
    SUITS,
    TARGET,
    Hidden,
    Layout,
    Table,
)
from dominosim._engine.tiles import (
    is_double,
    make_move,
    pips_in,
    place_of,
    set_end,
    showing,
    touching,
)

# `Layout.tip` is the number that a place shows plus one of these, which says what lies there.
_NO_WORTH, _HALF, _DOUBLE, SPINNER = range(0, 64, 16)

# Tables, because they take a third of the instructions that the arithmetic would.
_HALVES = [divmod(tile, SUITS) for tile in range(SUITS**2)]
_TIP_WORTH = np.array([b + a * (a == b) for a, b in _HALVES], np.uint8)
_WORTH = np.array([_TIP_WORTH, [a + b for a, b in _HALVES]], np.uint8)  # row 1 is for a lead
_TIP = np.array([b + (_DOUBLE if a == b else _HALF) * (b != 0) for a, b in _HALVES], np.uint8)
MAX_COUNT = 1023
_POINTS = np.array(  # by multiple and count
    [[n if m and n % m == 0 else 0 for n in range(MAX_COUNT + 1)] for m in range(6)], np.int16
)


@inline
def score_of(table: Table, count: int) -> int:
    """The points for making `count`."""
    return int(_POINTS[table.rules.multiple & 7, count & MAX_COUNT])


@inline
def count_after(layout: Layout, move: int) -> int:
    added: int = _WORTH[int(layout.laid == 0), move & 255]
    return layout.count - layout.worth[place_of(move)] + added


@inline
def _leave_showing(table: Table, place: int, tile: int, spinner: bool) -> None:
    layout = table.layout
    set_end(layout, place, showing(tile))
    layout.worth[place] = _TIP_WORTH[tile & 255]
    # Where plays never score, what a tip is worth does not set it apart.
    layout.tip[place] = _TIP[tile & 255] if table.rules.multiple else showing(tile)
    if spinner:
        layout.tip[place] = SPINNER + showing(tile)


@inline
def _open_place(layout: Layout, number: int, kind: int) -> None:
    """Add a place that is worth nothing to the count."""
    set_end(layout, layout.places, number)
    layout.tip[layout.places] = kind + number
    layout.places += 1


@inline
def _distinct_places(layout: Layout) -> int:
    seen = distinct = 0
    for place in range(4):  # a fixed count, so that the usual case unrolls
        distinct |= (~seen >> layout.tip[place] & 1) << place
        seen |= 1 << layout.tip[place]
    for place in range(4, layout.places):
        distinct |= (~seen >> layout.tip[place] & 1) << place
        seen |= 1 << layout.tip[place]
    return distinct & (1 << layout.places) - 1


@inline
def _lead(table: Table, move: int, spinner: bool) -> None:
    layout, a, b = table.layout, touching(move), showing(move)
    if a == b:
        # Covering one side of a led double takes nothing off the count.
        _open_place(layout, a, SPINNER if spinner else _NO_WORTH)
        _open_place(layout, a, SPINNER if spinner else _NO_WORTH)
    else:
        _leave_showing(table, 0, make_move(0, b, a), False)
        _leave_showing(table, 1, move, False)
        layout.places = 2


@inline
def _extend(table: Table, move: int, spinner: bool) -> None:
    layout, place, a = table.layout, place_of(move), touching(move)
    on_spinner = layout.tip[place] >= SPINNER
    if layout.laid == 1 and layout.end[0] == layout.end[1]:
        # The first tile on a led double: its other side is now a tip like any other double.
        _leave_showing(table, 1 - place, make_move(0, a, a), on_spinner)
    elif on_spinner:
        _open_place(layout, a, _NO_WORTH)
        _open_place(layout, a, _NO_WORTH)
    _leave_showing(table, place, move, spinner)


@inline
def lay(table: Table, move: int) -> int:
    """Change the ends and the score for a tile, and return its points."""
    layout = table.layout
    count = layout.count = count_after(layout, move)
    spinner = layout.spinners < table.rules.spinners and is_double(move)
    layout.spinners += spinner
    if layout.laid:
        _extend(table, move, spinner)
    else:
        _lead(table, move, spinner)
    layout.laid += 1
    table.playable = _distinct_places(layout)
    points = score_of(table, count)
    credit(table, table.turn, points)
    return points


@inline
def end_turn(table: Table) -> None:
    table.turn = next_seat(table, table.turn)
    table.drawn = 0


@inline
def pass_turn(table: Table) -> None:
    table.passes += table.rules.draws == 0 or table.boneyard <= table.rules.reserve
    if table.passes == table.rules.players:
        table.ending = BLOCKED
    end_turn(table)


@inline
def _side_pips(table: Table, hidden: Hidden, seat: int) -> int:
    partners_pips = pips_in(table, hidden.hands[partner(table, seat)]) if table.rules.teams else 0
    return pips_in(table, hidden.hands[seat]) + partners_pips


@inline
def award(table: Table, own_pips: int, other_pips: int) -> int:
    """What the side that won a round gets, from its own pips and all the other sides'."""
    rules = table.rules
    if rules.award == AWARD_NONE:
        return 0
    other_sides = 1 if rules.teams else rules.players - 1
    pips = other_pips if rules.award == AWARD_TOTAL else max(0, other_pips - other_sides * own_pips)
    if rules.multiple == 0:
        return pips
    return (pips + rules.multiple // 2) // rules.multiple * rules.multiple


@inline
def settle(table: Table, hidden: Hidden) -> None:
    if table.ending == TARGET:
        return
    all_pips, fewest, lightest = 0, 1 << 30, NOBODY
    for side in range(2 if table.rules.teams else table.rules.players):
        pips = _side_pips(table, hidden, side)
        all_pips += pips
        if pips <= fewest:
            lightest = side if pips < fewest else NOBODY
            fewest = pips
    winner = lightest if table.ending == BLOCKED else table.went_out
    if winner != NOBODY:
        own_pips = _side_pips(table, hidden, winner)
        credit(table, winner, award(table, own_pips, all_pips - own_pips))
