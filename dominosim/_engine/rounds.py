"""What happens between turns of play: the deal, the reckoning, and the end of the game."""

import numpy as np

from dominosim._engine import line, train
from dominosim._engine.intrinsics import clear, highest_bit
from dominosim._engine.jit import inline, routine
from dominosim._engine.rng import Rng, below, new_rng
from dominosim._engine.state import (
    LEAD_DOUBLE,
    LEAD_ROTATE,
    LEAD_WINNER,
    MAX_PLAYERS,
    MAX_TILES,
    NO_TILE,
    NOBODY,
    PLAYING,
    SUITS,
    Hidden,
    Table,
)
from dominosim._engine.tiles import add, is_double, make_move, remove, showing, touching, weight

# In this order every smaller set comes first, and ends with its highest double.
ALL_TILES = np.array([a << 4 | b for a in range(SUITS) for b in range(a + 1)], np.uint8)


@inline
def start_game(table: Table) -> None:
    for seat in range(MAX_PLAYERS):
        table.score[seat] = 0
        table.outs[seat] = 0
    table.round = 0
    table.went_out = NOBODY


@inline
def tiles_in_play(table: Table) -> int:
    """How many tiles are shuffled: the set, less an engine that is set aside."""
    return table.rules.tiles - table.rules.countdown


@inline
def clear_table(table: Table) -> None:
    """Set the table as it is after the deal, before anyone knows who starts."""
    rules = table.rules
    clear(table.layout)
    for seat in range(MAX_PLAYERS):
        table.held[seat] = rules.hand if seat < rules.players else 0
    table.boneyard = tiles_in_play(table) - rules.players * rules.hand
    table.playable = table.drawn = table.passes = 0
    table.forced_lead = NO_TILE
    table.ending = PLAYING
    table.went_out = NOBODY


@inline
def countdown_engine(table: Table) -> int:
    return table.rules.highest - table.round % (table.rules.highest + 1)


@inline
def open_trains(table: Table, engine: int, holder: int) -> None:
    """Lay the engine, from the hand of `holder` unless that is NOBODY, and start the first turn."""
    rules = table.rules
    if holder != NOBODY:
        table.held[holder] -= 1
    train.lay_engine(table, engine, holder if rules.holder_starts else table.round % rules.players)


@inline
def lead_rank(tile: int) -> int:
    """Ranks tiles for `lead=double`: doubles first, then by weight, then by the higher half."""
    return is_double(tile) << 9 | weight(tile) << 4 | max(touching(tile), showing(tile))


@inline
def dealt_tile(table: Table, hidden: Hidden, seat: int, index: int) -> int:
    return hidden.pile[tiles_in_play(table) - 1 - seat * table.rules.hand - index]


@inline
def take_tile(hidden: Hidden, rng: Rng, left: int) -> int:
    """One step of a shuffle: move one of the pile's first `left` tiles to the last of those."""
    index, last = below(rng, left), left - 1 & 255
    tile = hidden.pile[index]
    hidden.pile[index] = hidden.pile[last]
    hidden.pile[last] = tile
    return tile


@inline
def shuffle_boneyard(table: Table, hidden: Hidden, rng: Rng) -> None:
    # Shuffling as tiles are drawn does less work, but a turn then waits on the generator.
    if table.rules.draws:
        for left in range(table.boneyard, 1, -1):
            take_tile(hidden, rng, left)


@inline
def _deal_hands(table: Table, hidden: Hidden, rng: Rng) -> int:
    """Deal every hand, and return the mask of the doubles that were dealt."""
    left, doubles = tiles_in_play(table), 0
    for seat in range(table.rules.players):
        hand = hidden.hands[seat]
        clear(hand)
        for _ in range(table.rules.hand):
            tile = take_tile(hidden, rng, left)
            add(hand, tile)
            doubles |= is_double(tile) << showing(tile)
            left -= 1
    return doubles


@inline
def _deal_trains(table: Table, hidden: Hidden, rng: Rng) -> int:
    if table.rules.countdown:
        engine = countdown_engine(table)
        position = (engine + 1) * (engine + 2) // 2 - 1
        hidden.pile[position] = hidden.pile[table.rules.tiles - 1]
        _deal_hands(table, hidden, rng)
        open_trains(table, engine, NOBODY)
        return NOBODY
    doubles = 0
    while not doubles:
        doubles = _deal_hands(table, hidden, rng)
    engine, holder = highest_bit(doubles), 0
    for seat in range(table.rules.players):
        holder += seat * (hidden.hands[seat].suit[engine] >> engine & 1)
    remove(hidden.hands[holder], make_move(0, engine, engine))
    open_trains(table, engine, holder)
    return holder


@inline
def _deal_line(table: Table, hidden: Hidden, rng: Rng, last_out: int) -> None:
    rules = table.rules
    # The lot is cast even when it is not needed, so that the tiles do not depend on past play.
    leader = below(rng, rules.players)
    _deal_hands(table, hidden, rng)
    if rules.lead == LEAD_DOUBLE:
        best = -1
        for seat in range(rules.players):
            for index in range(rules.hand):
                tile = dealt_tile(table, hidden, seat, index)
                if lead_rank(tile) > best:
                    best, leader, table.forced_lead = lead_rank(tile), seat, tile
    elif rules.lead == LEAD_ROTATE or table.round == 0:
        leader = table.round % rules.players
    elif rules.lead == LEAD_WINNER and last_out != NOBODY:
        leader = last_out
    table.first = table.turn = leader


@routine
def deal(table: Table, hidden: Hidden, key: int) -> int:
    """Deal round `table.round` from the stream `key`. Return who laid the engine, or NOBODY."""
    last_out = table.went_out
    clear_table(table)
    for index in range(MAX_TILES):
        hidden.pile[index] = ALL_TILES[index]
    rng, holder = new_rng(), NOBODY
    rng.state = key
    if table.rules.train:
        holder = _deal_trains(table, hidden, rng)
    else:
        _deal_line(table, hidden, rng, last_out)
    shuffle_boneyard(table, hidden, rng)
    return holder


@inline
def settle(table: Table, hidden: Hidden) -> None:
    """Add what the hands are worth to the scores, once the round has ended."""
    if table.rules.train:
        train.settle(table, hidden)
    else:
        line.settle(table, hidden)


@inline
def game_over(table: Table) -> bool:
    """Whether the round just settled was the last."""
    best = 0
    for seat in range(MAX_PLAYERS):
        best = max(best, table.score[seat])
    return best >= table.rules.target or table.round + 1 >= table.rules.rounds


@inline
def standing(table: Table, seat: int) -> int:
    """A number that is highest for whoever would win if the game ended now."""
    if table.rules.train:
        return table.outs[seat] - (table.score[seat] << 10)  # there are under 2**10 rounds
    return table.score[seat]


@inline
def win_share(table: Table, seat: int) -> float:
    """1 for a win, 1/k if k sides tie, and otherwise 0."""
    own, ahead, level = standing(table, seat), 0, 0
    for other in range(table.rules.players):
        ahead += standing(table, other) > own
        level += standing(table, other) == own
    return (ahead == 0) * (1 + table.rules.teams) / level
