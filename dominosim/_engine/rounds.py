"""What happens between turns of play: the deal, the reckoning, and the end of the game."""

from dominosim._engine.contract import deal_round, reckon, standing
from dominosim._engine.records import NOBODY, Hidden, Leftovers, Table, new_leftovers
from dominosim._engine.rng import new_rng
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._engine.shuffle import ALL_TILES, shuffle_boneyard
from dominosim._engine.tiles import doubles_in, pips_in
from dominosim._jit.decorators import inline, routine


@inline
def start_game(table: Table) -> None:
    for seat in range(MAX_PLAYERS):
        table.score[seat] = 0
        table.outs[seat] = 0
    table.round = 0
    table.went_out = NOBODY


@routine
def deal(table: Table, hidden: Hidden, key: int) -> int:
    """Deal round `table.round` from the stream `key`. Return who laid the engine, or NOBODY."""
    for index in range(MAX_TILES):
        hidden.pile[index] = ALL_TILES[index]
    rng = new_rng()
    rng.state = key
    holder = deal_round(table, hidden, rng)
    shuffle_boneyard(table, hidden, rng)
    return holder


@inline
def count_hands(table: Table, hidden: Hidden, left: Leftovers) -> None:
    for seat in range(table.rules.players):
        left.pips[seat] = pips_in(table, hidden.hands[seat])
        left.doubles[seat] = doubles_in(table, hidden.hands[seat])


@inline
def settle(table: Table, hidden: Hidden) -> None:
    """Add what the hands are worth to the scores, once the round has ended."""
    left = new_leftovers()
    count_hands(table, hidden, left)
    reckon(table, left)


@inline
def game_over(table: Table) -> bool:
    """Whether the round just settled was the last."""
    best = 0
    for seat in range(MAX_PLAYERS):
        best = max(best, table.score[seat])
    return best >= table.rules.target or table.round + 1 >= table.rules.rounds


@inline
def win_share(table: Table, seat: int) -> float:
    """1 for a win, 1/k if k sides tie, and otherwise 0."""
    own, ahead, level = standing(table, seat), 0, 0
    for other in range(table.rules.players):
        ahead += standing(table, other) > own
        level += standing(table, other) == own
    return (ahead == 0) * (1 + table.rules.teams) / level
