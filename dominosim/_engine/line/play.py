"""How a line game is played, as `contract.py` asks."""

from inspect import unwrap

import numpy as np

from dominosim._engine.line.award import find_award, new_award
from dominosim._engine.line.rules import (
    BOTH,
    FIRST_DOUBLE,
    LEAD_DOUBLE,
    LEAD_LOT,
    LEAD_ROTATE,
    LEAD_TRAILER,
    THEN_DOUBLE,
    THEN_LIGHTEST,
    THEN_LOT,
    THEN_WINNER,
    TIE_THEN_DOUBLE,
    points_for_count,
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
    RuleSet,
    Table,
    Tiles,
)
from dominosim._engine.rng import Rng, below
from dominosim._engine.rules import SUITS
from dominosim._engine.shuffle import clear_table, deal_hands, dealt_tile, lead_rank
from dominosim._engine.tiles import (
    TILE_MASK,
    credit,
    go_out,
    is_double,
    make_move,
    next_seat,
    partner,
    place_of,
    set_end,
    showing,
    side_of,
    take_from_hand,
    touching,
)
from dominosim._jit.decorators import inline, shared
from dominosim._jit.fields import BYTE, I32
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
    [[points_for_count(m, n) for n in range(MAX_COUNT + 1)] for m in range(BOTH + 1)], np.int16
)


@inline
def score_of(table: Table, count: int) -> int:
    """The points for making `count`."""
    return int(_POINTS[table.rules.multiple & BYTE, count & MAX_COUNT])


@shared
def adjusted(rules: RuleSet, points: Each, again: Each, scoreless: Each, needed: Each) -> Each:
    """A play's points, from what its count scores.

    `again` is where the last play was this seat's too, `scoreless` where its side has no score,
    and `needed` how far that is from the target.
    """
    points += where(again, rules.pass_bonus, 0)
    points = where(scoreless & (points < rules.entry), 0, points)
    return where(points > needed, 0, points) if rules.exact else points


@inline
def _adjusted_for_mover(table: Table, points: int) -> int:
    score, again = table.score[table.turn], table.layout.last_player == table.turn + 1
    return adjusted(table.rules, points, again, score == 0, table.rules.target - score)


@inline
def count_after(layout: Layout, move: int) -> int:
    added: int = _WORTH[int(layout.laid == 0), move & TILE_MASK]
    return layout.count - layout.worth[place_of(move)] + added


@inline
def _leave_showing(table: Table, place: int, tile: int, spinner: bool) -> None:
    layout = table.layout
    set_end(layout, place, showing(tile))
    layout.worth[place] = _TIP_WORTH[tile & TILE_MASK]
    # Where plays never score, what a tip is worth does not set it apart.
    layout.tip[place] = _TIP[tile & TILE_MASK] if table.rules.multiple else showing(tile)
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
    if table.rules.adjusts:
        points = _adjusted_for_mover(table, points)
    layout.last_player = table.turn + 1
    credit(table, table.turn, points)
    return points


@inline
def count_with(table: Table, move: int) -> int:
    return count_after(table.layout, move)


@inline
def points_of(table: Table, move: int) -> int:
    points = score_of(table, count_after(table.layout, move))
    return _adjusted_for_mover(table, points) if table.rules.adjusts else points


@inline
def keep_legal(table: Table, hand: Tiles, moves: Moves, count: int) -> int:
    return count


@inline
def must_be_longest(table: Table) -> bool:
    return False


@inline
def relax_rules(table: Table) -> None:
    pass


@inline
def are_alike(table: Table, place: int, other: int) -> bool:
    return table.layout.tip[place] == table.layout.tip[other]


@inline
def is_spinner(table: Table, place: int) -> bool:
    return table.layout.tip[place] >= SPINNER


@inline
def _next_turn(table: Table) -> None:
    table.turn = next_seat(table, table.turn)
    table.drawn = 0


@inline
def _fits_both_ways(layout: Layout, move: int) -> bool:
    ends = 0
    for place in range(layout.places):
        ends |= 1 << layout.end[place]
    return not is_double(move) and ends >> touching(move) & ends >> showing(move) & 1 != 0


@inline
def show_play(table: Table, move: int) -> int:
    held = take_from_hand(table, move)
    if not held and table.rules.capicua:
        table.layout.capicua = _fits_both_ways(table.layout, move)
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
def _first_with_least(table: Table, amounts: list[I32], side: int) -> int:
    """The seat with the least amount, on a side unless that is NOBODY.

    Of equals, it is the first after this round's leader.
    """
    best, seat = NOBODY, next_seat(table, table.first)
    for _ in range(table.rules.players):
        eligible = side == NOBODY or side == side_of(table, seat)
        if eligible and (best == NOBODY or amounts[seat] < amounts[best]):
            best = seat
        seat = next_seat(table, seat)
    return best


@inline
def choose_leader(table: Table, lot: int) -> int:
    rules = table.rules
    if rules.lead == LEAD_DOUBLE:
        return NOBODY
    if table.round == 0:
        return NOBODY if rules.first_lead == FIRST_DOUBLE else 0
    if rules.lead == LEAD_LOT:
        return lot
    if rules.lead == LEAD_ROTATE:
        return next_seat(table, table.first)
    if rules.lead == LEAD_TRAILER:
        return _first_with_least(table, table.score, NOBODY)
    if table.went_out != NOBODY:
        return table.went_out
    forced_by_tie = table.layout.tied and rules.after_tie == TIE_THEN_DOUBLE
    if forced_by_tie or rules.after_block == THEN_DOUBLE:
        return NOBODY
    return lot if rules.after_block == THEN_LOT else table.layout.lightest


@inline
def give_head_start(table: Table, leader: int) -> None:
    if table.rules.head_start and table.round == 0:
        for seat in range(table.rules.players):
            leads = seat == leader or seat == partner(table, leader)
            table.score[seat] = 0 if leads else table.rules.head_start


@inline
def engine_set_aside(table: Table) -> int:
    return NO_TILE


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
    give_head_start(table, leader)
    return NOBODY


@inline
def reckon(table: Table, left: Leftovers) -> None:
    award = new_award()
    find_award(table, left, award)
    if award.winner != NOBODY:
        credit(table, award.winner, award.points)
    if table.ending == BLOCKED:
        table.layout.tied = award.winner == NOBODY
        if table.rules.after_block == THEN_LIGHTEST:
            table.layout.lightest = _first_with_least(table, left.pips, NOBODY)
        elif table.rules.after_block == THEN_WINNER:
            table.layout.lightest = _first_with_least(table, left.pips, award.winner)


@inline
def standing(table: Table, seat: int) -> int:
    return table.score[seat]
