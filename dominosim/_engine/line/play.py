"""How a line game is played, as `contract.py` asks."""

from inspect import unwrap

import numpy as np

from dominosim._engine.line.rules import (
    AWARD_NONE,
    AWARD_TOTAL,
    LEAD_DOUBLE,
    LEAD_ROTATE,
    LEAD_WINNER,
)
from dominosim._engine.records import (
    BLOCKED,
    NO_TILE,
    NOBODY,
    TARGET,
    Hidden,
    Layout,
    Leftovers,
    Moves,
    Table,
    Tiles,
)
from dominosim._engine.rng import Rng, below
from dominosim._engine.rules import SUITS
from dominosim._engine.shuffle import clear_table, deal_hands, dealt_tile, lead_rank
from dominosim._engine.tiles import (
    credit,
    go_out,
    is_double,
    make_move,
    next_seat,
    partner,
    place_of,
    set_end,
    showing,
    take_from_hand,
    touching,
)
from dominosim._jit.decorators import inline, shared
from dominosim._jit.lanes import Each, where

# `Layout.tip` is the number that a place shows plus one of these, which says what lies there.
NO_WORTH, HALF, DOUBLE, SPINNER = range(0, 64, 16)


@shared
def tip_worth(a: Each, b: Each) -> Each:
    """What a tile adds to the count at a tip, with `b` showing."""
    return b + where(a == b, a, 0)


@shared
def plain_tip(a: Each, b: Each) -> Each:
    """The `tip` that a tile leaves where plays score, unless it is a spinner."""
    return b + where(b == 0, NO_WORTH, where(a == b, DOUBLE, HALF))


# Tables, because for one game they take a third of the instructions that the arithmetic would.
_HALVES = [divmod(tile, SUITS) for tile in range(SUITS**2)]
_TIP_WORTH = np.array([unwrap(tip_worth)(a, b) for a, b in _HALVES], np.uint8)
_WORTH = np.array([_TIP_WORTH, [a + b for a, b in _HALVES]], np.uint8)  # row 1 is for a lead
_TIP = np.array([unwrap(plain_tip)(a, b) for a, b in _HALVES], np.uint8)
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
        _open_place(layout, a, SPINNER if spinner else NO_WORTH)
        _open_place(layout, a, SPINNER if spinner else NO_WORTH)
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
        _open_place(layout, a, NO_WORTH)
        _open_place(layout, a, NO_WORTH)
    _leave_showing(table, place, move, spinner)


@inline
def _lay(table: Table, move: int) -> int:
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
def points_of(table: Table, move: int) -> int:
    return score_of(table, count_after(table.layout, move))


@inline
def keep_legal(table: Table, hand: Tiles, moves: Moves, count: int) -> int:
    return count


@inline
def _next_turn(table: Table) -> None:
    table.turn = next_seat(table, table.turn)
    table.drawn = 0


@inline
def show_play(table: Table, move: int) -> int:
    held = take_from_hand(table, move)
    points = _lay(table, move)
    if table.score[table.turn] >= table.rules.target:
        table.ending = TARGET
    elif held:
        _next_turn(table)
    else:
        go_out(table)
    return points


@inline
def end_turn(table: Table, action: int) -> None:
    table.passes += table.rules.draws == 0 or table.boneyard <= table.rules.reserve
    if table.passes == table.rules.players:
        table.ending = BLOCKED
    _next_turn(table)


@inline
def choose_leader(table: Table, lot: int) -> int:
    """Who leads round `table.round`, from how the last one ended; NOBODY if the tiles choose."""
    rules = table.rules
    if rules.lead == LEAD_DOUBLE:
        return NOBODY
    if table.round == 0:
        return 0
    if rules.lead == LEAD_ROTATE:
        return table.round % rules.players
    return table.went_out if rules.lead == LEAD_WINNER and table.went_out != NOBODY else lot


@inline
def open_round(table: Table, seat: int, tile: int) -> None:
    table.first = table.turn = seat
    table.forced_lead = tile
    if tile != NO_TILE:
        table.best_dealt = lead_rank(tile)


@inline
def deal_round(table: Table, hidden: Hidden, rng: Rng) -> int:
    # The lot is cast even when it is not needed, so that the tiles do not depend on past play.
    leader, forced = choose_leader(table, below(rng, table.rules.players)), NO_TILE
    clear_table(table)
    deal_hands(table, hidden, rng)
    if leader == NOBODY:
        best = -1
        for seat in range(table.rules.players):
            for index in range(table.rules.hand):
                tile = dealt_tile(table, hidden, seat, index)
                if lead_rank(tile) > best:
                    best, leader, forced = lead_rank(tile), seat, tile
    open_round(table, leader, forced)
    return NOBODY


@inline
def _side_pips(table: Table, left: Leftovers, seat: int) -> int:
    return left.pips[seat] + (left.pips[partner(table, seat)] if table.rules.teams else 0)


@inline
def _award(table: Table, own_pips: int, other_pips: int) -> int:
    """What the side that won a round gets, from its own pips and all the other sides'."""
    rules = table.rules
    if rules.award == AWARD_NONE:
        return 0
    other_sides = 1 if rules.teams else rules.players - 1
    pips = other_pips if rules.award == AWARD_TOTAL else max(0, other_pips - other_sides * own_pips)
    if rules.multiple == 0:
        return pips
    return (pips + 2) // 5 * 5 if rules.multiple == 5 else (pips + 1) // 3 * 3


@inline
def reckon(table: Table, left: Leftovers) -> None:
    if table.ending == TARGET:
        return
    all_pips, fewest, lightest = 0, 1 << 30, NOBODY
    for side in range(2 if table.rules.teams else table.rules.players):
        pips = _side_pips(table, left, side)
        all_pips += pips
        if pips <= fewest:
            lightest = side if pips < fewest else NOBODY
            fewest = pips
    winner = lightest if table.ending == BLOCKED else table.went_out
    if winner != NOBODY:
        own_pips = _side_pips(table, left, winner)
        credit(table, winner, _award(table, own_pips, all_pips - own_pips))


@inline
def standing(table: Table, seat: int) -> int:
    return table.score[seat]
