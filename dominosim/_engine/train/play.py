"""How a train game is played, as `contract.py` asks."""

from dominosim._engine.chain import keep_longest
from dominosim._engine.records import (
    BLOCKED,
    END_CHAIN,
    NO_TILE,
    NOBODY,
    OUT,
    PLAYING,
    Hidden,
    Leftovers,
    Moves,
    Table,
    Tiles,
)
from dominosim._engine.rng import Rng
from dominosim._engine.shuffle import clear_table, deal_hands, lead_rank, position_of_double
from dominosim._engine.tiles import (
    add,
    doubles_in,
    go_out,
    is_double,
    make_move,
    next_seat,
    pips_in,
    place_of,
    remove,
    set_end,
    showing,
    take_from_hand,
    up_to,
)
from dominosim._engine.train.rules import (
    COVER_FREE,
    COVER_NEXT,
    DOUBLES_TWICE,
    ENGINE_COUNTDOWN,
    FINISH_LAP,
    OPENING_CHAIN,
    OPENING_LONGEST,
    OPENING_SINGLE,
    STARTER_HOLDER,
)
from dominosim._jit.decorators import inline
from dominosim._jit.intrinsics import highest_bit, lowest_bit, without_lowest


@inline
def _is_open(table: Table, number: int) -> bool:
    """Whether some tile that would cover this number's double is not yet on the table."""
    return table.layout.tiles.suit[number] != up_to(table.rules.highest)


@inline
def _double_to_cover(table: Table) -> int:
    """The bit of the train with the oldest open double, or 0."""
    layout = table.layout
    while layout.doubles:
        train, others = lowest_bit(layout.doubles), without_lowest(layout.doubles)
        while others:
            if layout.laid_at[lowest_bit(others)] < layout.laid_at[train]:
                train = lowest_bit(others)
            others = without_lowest(others)
        if _is_open(table, layout.end[train]):
            return 1 << train
        layout.doubles &= ~(1 << train)
    return 0


@inline
def _start_go(table: Table, seat: int, due: int) -> None:
    table.turn = seat
    table.drawn = 0
    table.playable = due if due else 1 << seat | table.layout.marked | table.rules.shared_train


@inline
def _start_ordinary_turn(table: Table, seat: int) -> None:
    table.layout.free_go = False
    _start_go(table, seat, _double_to_cover(table))


@inline
def _start_turn(table: Table, seat: int) -> None:
    if table.layout.unopened:
        table.turn = seat
        table.drawn = 0
        table.playable = 1 << seat
    else:
        _start_ordinary_turn(table, seat)


@inline
def countdown_engine(table: Table) -> int:
    return table.rules.highest - table.round % (table.rules.highest + 1)


@inline
def engine_set_aside(table: Table) -> int:
    engine = countdown_engine(table)
    return make_move(0, engine, engine) if table.rules.set_aside else NO_TILE


@inline
def choose_leader(table: Table, lot: int) -> int:
    return NOBODY


@inline
def give_head_start(table: Table, leader: int) -> None:
    pass


@inline
def first_to_move(table: Table, holder: int) -> int:
    holder_starts = holder != NOBODY and table.rules.starter == STARTER_HOLDER
    return holder if holder_starts else table.round % table.rules.players


@inline
def open_round(table: Table, seat: int, tile: int) -> None:
    layout, rules = table.layout, table.rules
    if seat != NOBODY:
        table.held[seat] -= 1
        table.best_dealt = lead_rank(tile)
    add(layout.tiles, tile)
    layout.laid = 1
    layout.engine = showing(tile)
    layout.places = rules.players + rules.shared
    for train in range(layout.places):
        set_end(layout, train, showing(tile))
    layout.unopened = 0 if rules.opening == OPENING_SINGLE else up_to(rules.players - 1)
    table.first = first_to_move(table, seat)
    _start_turn(table, table.first)


@inline
def deal_round(table: Table, hidden: Hidden, rng: Rng) -> int:
    clear_table(table)
    engine, holder = countdown_engine(table), NOBODY
    if table.rules.engine == ENGINE_COUNTDOWN:
        hidden.pile[position_of_double(engine)] = hidden.pile[table.rules.tiles - 1]
        deal_hands(table, hidden, rng)
    else:
        doubles = 0
        while not doubles:
            doubles = deal_hands(table, hidden, rng)
        engine, holder = highest_bit(doubles), 0
        for seat in range(table.rules.players):
            holder += seat * (hidden.hands[seat].suit[engine] >> engine & 1)
        remove(hidden.hands[holder], make_move(0, engine, engine))
    open_round(table, holder, make_move(0, engine, engine))
    return holder


@inline
def must_be_longest(table: Table) -> bool:
    return table.rules.opening == OPENING_LONGEST and table.layout.unopened != 0


@inline
def keep_legal(table: Table, hand: Tiles, moves: Moves, count: int) -> int:
    return keep_longest(hand, moves, count) if must_be_longest(table) else count


@inline
def relax_rules(table: Table) -> None:
    if table.rules.opening == OPENING_LONGEST:
        table.rules.opening = OPENING_CHAIN


@inline
def are_alike(table: Table, place: int, other: int) -> bool:
    return False


@inline
def is_spinner(table: Table, place: int) -> bool:
    return False


@inline
def count_with(table: Table, move: int) -> int:
    return 0


@inline
def points_of(table: Table, move: int) -> int:
    return 0


@inline
def _end_first_turn(table: Table) -> None:
    table.layout.unopened &= ~(1 << table.turn)
    table.layout.chain = 0
    if table.went_out != NOBODY and not table.layout.unopened:
        table.ending = OUT
    else:
        _start_turn(table, next_seat(table, table.turn))


@inline
def _lay(table: Table, move: int) -> None:
    """Change the trains and markers for a tile."""
    layout, train = table.layout, place_of(move)
    set_end(layout, train, showing(move))
    layout.laid += 1
    layout.marked &= ~(1 << train & 1 << table.turn)
    layout.doubles &= ~(1 << train)
    if is_double(move):
        layout.doubles |= 1 << train
        layout.laid_at[train] = layout.laid


@inline
def _go_on(table: Table, move: int) -> None:
    """Decide whose turn it is after a play that did not end the round."""
    if table.layout.unopened:
        table.layout.chain += 1
    elif table.rules.cover == COVER_NEXT or not (
        is_double(move) and _is_open(table, showing(move))
    ):
        _start_ordinary_turn(table, next_seat(table, table.turn))
    else:
        table.layout.free_go = table.rules.cover == COVER_FREE
        _start_go(table, table.turn, 0 if table.layout.free_go else 1 << place_of(move))


@inline
def show_play(table: Table, move: int) -> int:
    held = take_from_hand(table, move)
    _lay(table, move)
    if held:
        _go_on(table, move)
    else:
        go_out(table)
        if table.rules.finish == FINISH_LAP and table.layout.unopened & ~(1 << table.turn):
            table.ending = PLAYING
            _end_first_turn(table)
    return 0


@inline
def _pass_turn(table: Table) -> None:
    layout, rules = table.layout, table.rules
    # A pass shows that the passer fits no train only if every train was open to them.
    if table.boneyard == 0 and table.playable == up_to(layout.places - 1):
        table.passes += 1
        if table.passes == rules.players:
            table.ending = BLOCKED
    layout.marked |= 1 << table.turn
    if layout.unopened:
        _end_first_turn(table)
    else:
        _start_ordinary_turn(table, next_seat(table, table.turn))


@inline
def end_turn(table: Table, action: int) -> None:
    if action == END_CHAIN:
        _end_first_turn(table)
    else:
        _pass_turn(table)


@inline
def blank_cost(table: Table, doubles: int) -> int:
    """What 0-0 adds to a hand's pips. `doubles` is as `doubles_in` gives it."""
    return table.rules.blank * (doubles & 1)


@inline
def doubles_cost(table: Table, doubles: int) -> int:
    """What counting its doubles again adds."""
    cost = 0
    if table.rules.doubles == DOUBLES_TWICE:
        for number in range(1, table.rules.highest + 1):
            cost += 2 * number * (doubles >> number & 1)
    return cost


@inline
def _cost(table: Table, pips: int, doubles: int) -> int:
    return pips + blank_cost(table, doubles) + doubles_cost(table, doubles)


@inline
def penalty(table: Table, hand: Tiles) -> int:
    """What a hand scores if the round ends now."""
    return _cost(table, pips_in(table, hand), doubles_in(table, hand))


@inline
def reckon(table: Table, left: Leftovers) -> None:
    for seat in range(table.rules.players):
        table.score[seat] += _cost(table, left.pips[seat], left.doubles[seat])


@inline
def standing(table: Table, seat: int) -> int:
    return table.outs[seat] - (table.score[seat] << 10)  # there are under 2**10 rounds
