"""Playing made-up rounds out at random or greedily, as many at once as there are lanes.

Each has its own key, from which its seats' streams come. So it ends the same in any lane, at any
width, and where there are no lanes.
"""

from typing import Annotated

from dominosim._engine.contract import reckon, relax_rules
from dominosim._engine.greed import greediest
from dominosim._engine.lanes.setup import family_lanes, new_lanes
from dominosim._engine.lanes.table import LaneGames, LaneTable, unload
from dominosim._engine.records import BLOCKED, Hidden, Table, new_leftovers, new_moves
from dominosim._engine.rng import Rng, below, subkey
from dominosim._engine.rounds import settle
from dominosim._engine.rules import MAX_PLAYERS, Rules
from dominosim._engine.tiles import add
from dominosim._engine.turn import advance, play
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import at_address, call_at, copy, on_stack
from dominosim._jit.lanes import HAS_WIDE_VECTORS, WIDTH, by_lane
from dominosim._jit.records import Record, address_in_memory

MOST_AT_ONCE = 32  # at any width


class LaneKit(Record):
    """The addresses of a family's record of lanes, and of its routines; or 0 for no lanes."""

    state: int
    load: int
    play_round: int


class Playouts(Record):
    count: int
    table: Annotated[list[Table], WIDTH]  # each one's: as it starts, and then settled


class _Streams(Record):
    seat: Annotated[list[Rng], MAX_PLAYERS]


new_playouts, _new_streams, _new_hidden = on_stack(Playouts), on_stack(_Streams), on_stack(Hidden)
_lanes_at, _games_at = at_address(LaneTable), at_address(LaneGames)


def fit_out(kit: LaneKit, rules: Rules) -> object:
    """Fill a zeroed record, if lanes would help. Keep the result while they play."""
    if not HAS_WIDE_VECTORS or rules.lanes_obstacle():
        return None
    state, kit.play_round = new_lanes(rules)
    kit.state, kit.load = address_in_memory(state), family_lanes(rules).load.address()
    return state


@inline
def _ignore(streams: _Streams, table: Table, action: int) -> None:
    pass


@routine
def _play_singly(table: Table, dealt: Hidden, key: int, at_random: int) -> None:
    streams, moves, hidden = _new_streams(), new_moves(), _new_hidden()
    copy(hidden, dealt)
    for seat in range(table.rules.players):
        streams.seat[seat].state = subkey(key, seat)
    while advance(table, hidden, moves, _ignore, streams):
        seat, choice = table.turn, 0
        if moves.count > 1:
            rng = streams.seat[seat]
            by_lot = at_random >> seat & 1
            choice = below(rng, moves.count) if by_lot else greediest(table, moves, rng)
        play(table, hidden.hands[seat], moves.move[choice])
    settle(table, hidden)


@routine
def add_playout(
    kit: LaneKit, start: Table, hidden: Hidden, move: int, key: int, at_random: int, batch: Playouts
) -> bool:
    """From a move on. `at_random` has a bit for each seat that is not greedy. True when full."""
    lane, table, hand = batch.count, batch.table[batch.count], hidden.hands[start.turn]
    copy(table, start)
    relax_rules(table)
    play(table, hand, move)
    if kit.state:
        call_at(kit.load, kit.state, lane, table, hidden)
        lanes = by_lane(_lanes_at(kit.state))
        for seat in range(table.rules.players):
            lanes.streams[seat, lane], lanes.random[seat, lane] = key, -(at_random >> seat & 1)
    else:
        _play_singly(table, hidden, key, at_random)
    add(hand, move)
    batch.count += 1
    return batch.count == WIDTH


@routine
def finish_playouts(kit: LaneKit, batch: Playouts) -> None:
    """Leave each one's table settled. The caller reads them, and sets the count to 0."""
    if not (kit.state and batch.count):
        return
    lanes, left = _lanes_at(kit.state), new_leftovers()
    for lane in range(batch.count, WIDTH):
        by_lane(lanes).ending[lane] = BLOCKED
    for seat in range(lanes.rules.players):
        lanes.streams[seat] = subkey(lanes.streams[seat], seat)
    call_at(kit.play_round, kit.state, _games_at(0), False)  # the games are only for dealing
    for lane in range(batch.count):
        unload(lanes, lane, batch.table[lane], left)
        reckon(batch.table[lane], left)
