"""The rules of line games: Muggins, Five-Up, All Fives and Block."""

from dominosim._engine.jit import inline
from dominosim._engine.seats import credit, next_seat, partner
from dominosim._engine.state import (
    AWARD_NONE,
    AWARD_TOTAL,
    BLOCKED,
    NOBODY,
    TARGET,
    Hidden,
    Layout,
    Table,
)
from dominosim._engine.tiles import is_double, place_of, showing, touching

# What lies at a place, which decides what covering it does. `Layout.tip` is one of these plus
# the number that the place shows.
_NO_WORTH, _HALF, _DOUBLE, _SPINNER = range(0, 64, 16)


@inline
def score_of(table: Table, count: int) -> int:
    """The points for making `count`."""
    # Lemire's divisibility test, since dividing by a run-time value is slow. The magic number
    # is 2**32 / multiple rounded up, or 0 when plays never score.
    magic = table.rules.multiple_magic
    return count if count * magic & 0xFFFFFFFF < magic else 0


@inline
def count_after(layout: Layout, move: int) -> int:
    both_halves_count = is_double(move) | (layout.laid == 0)
    added = showing(move) + touching(move) * both_halves_count
    return layout.count - layout.worth[place_of(move)] + added


@inline
def _set_tip(table: Table, place: int, number: int, halves: int, spinner: bool) -> None:
    """Make a place show `number`, with that many `halves` of it in the count."""
    layout = table.layout
    layout.end[place] = number
    layout.worth[place] = number * halves
    counts = (number != 0) & (table.rules.multiple != 0)
    layout.tip[place] = number + (_SPINNER if spinner else _HALF * halves * counts)


@inline
def _distinct_places(layout: Layout) -> int:
    seen = distinct = 0
    for group in range(0, layout.places, 4):
        for offset in range(4):  # a fixed count, so that the loop unrolls
            tip = layout.tip[group + offset]
            distinct |= (~seen >> tip & 1) << group + offset
            seen |= 1 << tip
    return distinct & (1 << layout.places) - 1


@inline
def _extend(table: Table, move: int, spinner: bool) -> None:
    layout, place, a = table.layout, place_of(move), touching(move)
    opens_ends = layout.tip[place] >= _SPINNER
    if layout.laid == 1 and layout.end[0] == layout.end[1]:
        # The first tile on a led double: its other side is now a tip like any other double.
        _set_tip(table, 1 - place, a, 2, opens_ends)
        opens_ends = False
    # Always writing the next two places, opened or not, spares an unpredictable branch.
    _set_tip(table, layout.places, a, 0, False)
    _set_tip(table, layout.places + 1, a, 0, False)
    layout.places += 2 * opens_ends
    _set_tip(table, place, showing(move), 1 + is_double(move), spinner)


@inline
def lay(table: Table, move: int) -> int:
    """Change the ends and the score for a tile, and return its points."""
    layout = table.layout
    layout.count = count_after(layout, move)
    spinner = is_double(move) & (layout.spinners < table.rules.spinners)
    layout.spinners += spinner
    if layout.laid:
        _extend(table, move, spinner)
    else:
        # Covering one side of a led double takes nothing off the count.
        halves = 0 if is_double(move) else 1
        _set_tip(table, 0, touching(move), halves, spinner)
        _set_tip(table, 1, showing(move), halves, spinner)
        layout.places = 2
    table.playable = _distinct_places(layout)
    points = score_of(table, layout.count)
    credit(table, table.turn, points)
    if table.score[table.turn] >= table.rules.target:
        table.ending = TARGET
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
    partners_pips = hidden.hands[partner(table, seat)].pips if table.rules.teams else 0
    return hidden.hands[seat].pips + partners_pips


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
