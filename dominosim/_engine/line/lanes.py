"""The turns of a line game in lanes. `play.py` has the same rules for one game."""

from typing import Annotated

from dominosim._engine.greed import greed_for
from dominosim._engine.lanes.choice import (
    Offer,
    choose,
    count_pass,
    favour_heaviest,
    find_moves,
    new_offer,
    pass_on,
    take_move,
)
from dominosim._engine.lanes.table import (
    LaneGames,
    LaneTable,
    begin_round,
    count_pips,
    lay_out_pile,
    load_table,
    pick,
    shuffle,
    shuffle_boneyards,
    take_hands,
)
from dominosim._engine.line.play import (
    SPINNER,
    adjusted,
    choose_leader,
    give_head_start,
    plain_tip,
    tip_worth,
)
from dominosim._engine.line.rules import BOTH
from dominosim._engine.records import (
    BLOCKED,
    NO_TILE,
    NOBODY,
    OUT,
    PLAYING,
    TARGET,
    Hidden,
    RuleSet,
    Table,
)
from dominosim._engine.rng import below_in_lanes
from dominosim._engine.rules import MAX_PLACES, SUITS
from dominosim._engine.shuffle import lead_rank
from dominosim._engine.tiles import (
    NUMBER_MASK,
    SEAT_MASK,
    make_move,
    place_of,
    showing,
    touching,
    up_to,
)
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import at_address
from dominosim._jit.lanes import WIDTH, Lanes, bit_at, by_lane, scale, some, top_bit, where
from dominosim._jit.records import Record


class LineLanes(Record):
    table: LaneTable
    tip: Annotated[list[Lanes], MAX_PLACES]  # the number showing is in its low bits
    worth: Annotated[list[Lanes], MAX_PLACES]
    count: Lanes
    spinners: Lanes
    led_double: Lanes  # where the only tile on the table is a double
    # The rule `multiple`; its reciprocal, for `scale`; and a bit for each half that it divides:
    multiple: Lanes
    reciprocal: Lanes
    divided: Lanes


STATE = LineLanes
_lanes_at = at_address(LineLanes)


@inline
def _set_multiple(lanes: LineLanes, multiple: int) -> None:
    lanes.multiple, lanes.reciprocal, lanes.divided = multiple, 2**16 // multiple + 1, 0
    for half in range(0, SUITS, multiple):
        lanes.divided |= 1 << half


@inline
def _round_down(lanes: LineLanes, count: Lanes) -> Lanes:
    return scale(count, lanes.reciprocal) * lanes.multiple


@inline
def _score_of(lanes: LineLanes, count: Lanes) -> Lanes:
    return count & (_round_down(lanes, count) == count)


@inline
def _points_for(lanes: LineLanes, seat: int, count: Lanes) -> Lanes:
    table, rules = lanes.table, lanes.table.rules
    if rules.multiple == BOTH:
        thirds, fifths = scale(count, 2**16 // 3 + 1), scale(count, 2**16 // 5 + 1)
        points = (thirds & (3 * thirds == count)) + (fifths & (5 * fifths == count))
    else:
        points = _score_of(lanes, count)
    if not rules.adjusts:
        return points
    side = seat & 1 if rules.teams else seat
    gained, again = table.gained[side], table.last_player == seat + 1
    scoreless = table.scoreless[side] & (gained == 0)
    return adjusted(rules, points, again, scoreless, table.needed[side] - gained)


@routine
def _favour_by_trial(
    lanes: LineLanes, seat: int, halves: Lanes, end: Lanes, base: Lanes, with_double: Lanes
) -> tuple[Lanes, Lanes]:
    """The best half and its rank, where a higher count need not be worth more."""
    favourite, best = halves & 0, halves | -1
    for half in range(lanes.table.rules.highest + 1):
        points = _points_for(lanes, seat, where(end == half, with_double, base + half))
        greed = greed_for(points, end + half) | (halves & 1 << half == 0)
        favourite, best = where(greed > best, half, favourite), max(best, greed)
    return favourite, best


@inline
def _favour(
    lanes: LineLanes, offer: Offer, group: int, seat: int, base: Lanes, with_double: Lanes
) -> None:
    """Find `greedy`'s move in a group, where showing a half makes the count `base` plus that.

    It is the highest half that scores, or else the highest of all, unless the double scores more.
    """
    halves, end = offer.halves[group], touching(offer.stem[group])
    rules = lanes.table.rules
    if rules.multiple == BOTH or rules.exact or rules.entry:
        found = _favour_by_trial(lanes, seat, halves, end, base, with_double)
        offer.favourite[group], offer.greed[group] = found
        return
    double = halves & bit_at(end)
    short = _round_down(lanes, max(base, 1) + lanes.multiple - 1) - base  # of a count that scores
    scoring = (halves ^ double) & lanes.divided * bit_at(short)
    half = top_bit(where(scoring == 0, halves, scoring))
    greed = greed_for(base + half & (scoring != 0), end + half) | (halves == 0)
    double_greed = greed_for(_score_of(lanes, with_double), 2 * end) | (double == 0)
    offer.favourite[group] = where(double_greed > greed, end, half)
    offer.greed[group] = max(greed, double_greed)


@inline
def _tip_of(rules: RuleSet, a: Lanes, b: Lanes, spinner: Lanes) -> Lanes:
    return where(spinner, SPINNER + b, plain_tip(a, b) if rules.multiple else b)


@inline
def _finish_play(
    lanes: LineLanes, suits: int, seat: int, drawn: Lanes, move: Lanes, moving: Lanes
) -> None:
    table = lanes.table
    side = seat & 1 if table.rules.teams else seat
    table.gained[side] += _points_for(lanes, seat, lanes.count) & moving
    table.last_player = where(moving, seat + 1, table.last_player)
    out, won = (
        take_move(table, suits, seat, drawn, move, moving),
        moving & (table.gained[side] >= table.needed[side]),
    )
    table.ending = where(won, TARGET, where(out, OUT, table.ending))
    pass_on(table, seat, moving & ~out)


@inline
def _lead(lanes: LineLanes, suits: int, seat: int, moving: Lanes) -> None:
    table, offer, rules = lanes.table, new_offer(), lanes.table.rules
    forced, groups = table.forced_lead, suits
    for high in range(groups):
        offer.stem[high] = make_move(0, high, 0)
        offer.halves[high] = table.hands[seat].suit[high] & up_to(high)
        if rules.multiple:
            _favour(lanes, offer, high, seat, high, 2 * high)
    if not rules.multiple:
        favour_heaviest(offer, groups)
    move = where(forced < 0, choose(table, offer, groups, seat, moving & (forced < 0)), forced)
    a, b = touching(move), showing(move)
    double = a == b
    spinner = double & -int(rules.spinners > 0)
    for place, (inner, outer) in enumerate(((b, a), (a, b))):
        # Covering one side of a led double takes nothing off the count.
        tip = where(double & ~spinner, a, _tip_of(rules, inner, outer, spinner))
        lanes.tip[place] = where(moving, tip, lanes.tip[place])
        lanes.worth[place] = where(moving, outer & ~double, lanes.worth[place])
    table.places, lanes.count = where(moving, 2, table.places), where(moving, a + b, lanes.count)
    lanes.spinners = where(moving, -spinner, lanes.spinners)
    lanes.led_double = where(moving, double, lanes.led_double)
    _finish_play(lanes, suits, seat, NO_TILE, move, moving)


@inline
def _extend(lanes: LineLanes, places: int, move: Lanes, moving: Lanes) -> None:
    table, rules = lanes.table, lanes.table.rules
    at, a, b = place_of(move), touching(move), showing(move)
    worth, on_spinner = tip_worth(a, b), pick(lanes.tip, places, at) >= SPINNER
    lanes.count += worth - pick(lanes.worth, places, at) & moving
    spinner = moving & (a == b) & (lanes.spinners < rules.spinners)
    lanes.spinners -= spinner
    first, opens = moving & lanes.led_double, moving & on_spinner & ~lanes.led_double
    lanes.led_double &= ~moving
    if some(first):
        # The first tile on a led double: its other side is now a tip like any other double.
        for place in range(2):
            lanes.tip[place] = where(first, _tip_of(rules, a, a, on_spinner), lanes.tip[place])
            lanes.worth[place] = where(first, 2 * a, lanes.worth[place])
    opened, tip = table.places, _tip_of(rules, a, b, spinner)
    table.places += 2 & opens
    for place in range(places):
        here, bare = moving & (at == place), opened <= place
        lanes.tip[place] = where(here, tip, where(bare, a, lanes.tip[place]))
        lanes.worth[place] = where(here, worth, lanes.worth[place] & ~bare)


@inline
def _take_turn(lanes: LineLanes, suits: int, places: int, seat: int, moving: Lanes) -> None:
    table, offer, rules = lanes.table, new_offer(), lanes.table.rules
    for place in range(places):
        tip, distinct = lanes.tip[place], table.places > place
        for earlier in range(place):
            distinct &= lanes.tip[earlier] != tip
        offer.stem[place], offer.playable[place] = make_move(place, tip & NUMBER_MASK, 0), distinct
    stuck = find_moves(table, suits, offer, places, seat, moving)
    count_pass(table, stuck & (table.boneyard <= rules.reserve) if rules.draws else stuck)
    pass_on(table, seat, stuck)
    moving &= ~stuck
    if not rules.multiple:
        favour_heaviest(offer, places)
    elif some(moving & ~table.random[seat]):
        for place in range(places):
            base = lanes.count - lanes.worth[place]
            _favour(lanes, offer, place, seat, base, base + 2 * (lanes.tip[place] & NUMBER_MASK))
    move = choose(table, offer, places, seat, moving)
    if rules.capicua:
        last, fits = moving & (table.held[seat] == 1), moving & 0
        for place in range(places):  # the half that touches fits, of course
            fits |= (lanes.tip[place] & NUMBER_MASK == showing(move)) & (table.places > place)
        table.capicua |= last & fits & (touching(move) != showing(move))
    _extend(lanes, places, move, moving)
    _finish_play(lanes, suits, seat, offer.drawn, move, moving)


@inline
def _force_leads(table: LaneTable, forced: Lanes) -> None:
    """In the lanes of a mask, the holder of the best tile must lead it."""
    rules, best = table.rules, forced | -1
    for index in range(rules.players * rules.hand):
        tile = table.pile[rules.tiles - 1 - index]
        better = forced & (lead_rank(tile) > best)
        best = max(best, lead_rank(tile))
        table.turn = where(better, index // rules.hand, table.turn)
        table.forced_lead = where(better, tile, table.forced_lead)


@inline
def _deal(table: LaneTable, games: LaneGames, suits: int) -> None:
    rules, turn = table.rules, by_lane(table).turn
    state, table.turn = below_in_lanes(games.tiles_key, rules.players, -1)
    for lane in range(WIDTH):
        turn[lane] = choose_leader(games.lane[lane].table, turn[lane])
    lay_out_pile(table)
    state = shuffle(table, state, rules.tiles, rules.tiles - rules.players * rules.hand, -1)
    take_hands(table, suits)
    shuffle_boneyards(table, state)
    if some(table.turn == NOBODY):
        _force_leads(table, table.turn == NOBODY)
    table.first, table.ending = table.turn, where(games.idle, BLOCKED, PLAYING)
    if rules.head_start:
        for lane in range(WIDTH):
            give_head_start(games.lane[lane].table, turn[lane])
            begin_round(table, lane, games.lane[lane])


@inline
def _places_in_reach(table: LaneTable) -> int:
    """The most places that any lane can have after one more tile."""
    places = 4
    while some(table.places + 2 > places):
        places += 2
    return places


@inline
def _play_round(lanes: LineLanes, games: LaneGames, deal: bool, suits: int, places: int) -> int:
    """With 0 for `places`, they are counted at each turn."""
    table = lanes.table
    if table.rules.multiple:
        _set_multiple(lanes, table.rules.multiple)
    if deal:
        _deal(table, games, suits)
    for seat in range(table.rules.players):
        leading = (table.ending == PLAYING) & (table.turn == seat) & (table.places == 0)
        if some(leading):
            _lead(lanes, suits, seat, leading)
    seat = 0
    while some(table.ending == PLAYING):
        moving = (table.ending == PLAYING) & (table.turn == seat)
        if some(moving):
            _take_turn(lanes, suits, places or _places_in_reach(table), seat & SEAT_MASK, moving)
        seat = seat + 1 if seat + 1 < table.rules.players else 0
    count_pips(table, suits)
    return 0


@routine
def _double_six(address: int, games: LaneGames, deal: bool) -> int:
    return _play_round(_lanes_at(address), games, deal, 7, 2)


@routine
def _double_nine(address: int, games: LaneGames, deal: bool) -> int:
    return _play_round(_lanes_at(address), games, deal, 10, 2)


@routine
def _double_six_with_spinner(address: int, games: LaneGames, deal: bool) -> int:
    return _play_round(_lanes_at(address), games, deal, 7, 4)


@routine
def _any_size(address: int, games: LaneGames, deal: bool) -> int:
    lanes = _lanes_at(address)
    return _play_round(lanes, games, deal, lanes.table.rules.highest + 1, 0)


# By the most suits and places that each can play, smallest first.
SIZES = {
    (7, 2): _double_six,
    (7, 4): _double_six_with_spinner,
    (10, 2): _double_nine,
    (SUITS, MAX_PLACES): _any_size,
}


@routine
def load(address: int, lane: int, table: Table, hidden: Hidden) -> int:
    """Put a position in one lane, for `play_round` to go on from."""
    lanes, layout = _lanes_at(address), table.layout
    load_table(lanes.table, lane, table, hidden)
    plain = by_lane(lanes)
    for place in range(layout.places):
        plain.tip[place, lane], plain.worth[place, lane] = layout.tip[place], layout.worth[place]
    plain.count[lane], plain.spinners[lane] = layout.count, layout.spinners
    plain.led_double[lane] = -int(layout.laid == 1 and layout.end[0] == layout.end[1])
    return 0
