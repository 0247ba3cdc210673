"""The batch loop: many deals, each played once for each rotation of the line-up."""

from typing import Annotated

from dominosim._engine.contract import reckon
from dominosim._engine.game import (
    Dealer,
    ask,
    make_play,
    reach_move,
    round_key,
    start_round,
    stopped,
)
from dominosim._engine.log import Fixture, Log, log_game, log_moves, log_round
from dominosim._engine.records import (
    MAX_EVENTS,
    Entrant,
    InfoState,
    Leftovers,
    RuleSet,
    Table,
    new_leftovers,
)
from dominosim._engine.rng import below, new_rng
from dominosim._engine.rounds import count_hands, game_over, start_game
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._engine.tiles import next_seat
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.fields import I8, I32
from dominosim._jit.intrinsics import at_address
from dominosim._jit.records import Record

_SEATING_STREAM = -1  # the rounds of a deal take the streams from 0 up


class Schedule(Record):
    """A range of games: each deal is played once for each rotation of the line-up."""

    log: Log
    deal_key: int
    games_per_deal: int
    first_game: int
    end_game: int
    next_deal: int
    next_rotation: int
    circle: Annotated[list[I8], MAX_PLAYERS]  # who sits after whom in the latest deal


class Shard(Record):
    """All that playing a schedule one game at a time needs, but the view."""

    schedule: Schedule
    dealer: Dealer
    fixture: Fixture
    entrants: Annotated[list[Entrant], MAX_PLAYERS]


_shard_at = at_address(Shard)


@inline
def _form_circle(schedule: Schedule, rules: RuleSet) -> None:
    circle, rng = schedule.circle, new_rng()
    for position in range(rules.players):
        circle[position] = position
    if rules.players == 2:
        return
    rng.state = round_key(schedule.deal_key, schedule.next_deal, _SEATING_STREAM)
    if rules.teams:
        swap = 2 * below(rng, 2)
        circle[1], circle[3] = 1 + swap, 3 - swap
        return
    # Entry 0 stays where it is, since the rotations move the whole circle.
    for position in range(2, rules.players):
        other = 1 + below(rng, position)
        circle[position], circle[other] = circle[other], circle[position]


@inline
def next_fixture(schedule: Schedule, table: Table, fixture: Fixture) -> bool:
    """Seat the next game's players and start it, unless the schedule has no more."""
    players, deal_id, rotation = table.rules.players, schedule.next_deal, schedule.next_rotation
    fixture.deal_id, fixture.game_id = deal_id, deal_id * schedule.games_per_deal + rotation
    if fixture.game_id == schedule.end_game:
        return False
    if rotation == 0:
        _form_circle(schedule, table.rules)
    position = rotation if schedule.games_per_deal > 1 else deal_id % players
    for seat in range(players):
        fixture.player[seat] = schedule.circle[position]
        position = next_seat(table, position)
    last = rotation + 1 == schedule.games_per_deal
    schedule.next_deal, schedule.next_rotation = deal_id + last, 0 if last else rotation + 1
    start_game(table)
    return True


@inline
def book_round(
    schedule: Schedule, fixture: Fixture, table: Table, before: list[I32], left: Leftovers
) -> None:
    """Settle and log a round that began with the scores `before`. After a game, round 0 is next."""
    log = schedule.log
    reckon(table, left)
    if table.round == 0:
        fixture.first_mover = table.first
    if log.rounds_room:
        log_round(log, fixture, table, before, left)
    if game_over(table):
        log_game(log.games, fixture.game_id - schedule.first_game, fixture, table)
        table.round = 0
    else:
        table.round += 1


@inline
def _play_round(shard: Shard, view: InfoState) -> None:
    dealer = shard.dealer
    start_round(view, dealer)
    while reach_move(view, dealer.hidden):
        move = view.moves.move[0]  # a forced move then never leaves its register
        if view.moves.count > 1:
            entrant = shard.entrants[shard.fixture.player[view.table.turn]]
            move = view.moves.move[ask(view, dealer, entrant)]
        make_play(view, dealer.hidden, move)


@kernel
def play_deals(address: int, view: InfoState) -> bool:
    """Play the schedule of the shard at an address, and say whether it is finished.

    Returns early, between rounds, when stopped or when a table is nearly full. Called again
    with more room, it carries on from that round.
    """
    shard, left = _shard_at(address), new_leftovers()
    log, table, hidden = shard.schedule.log, view.table, shard.dealer.hidden
    while True:
        rounds_full = 0 < log.rounds_room < log.rounds_filled + MAX_PLAYERS
        moves_full = 0 < log.moves_room < log.moves_filled + MAX_TILES + MAX_EVENTS
        if rounds_full or moves_full or stopped(view):
            return False
        if table.round == 0 and not next_fixture(shard.schedule, table, shard.fixture):
            return True
        shard.dealer.deal_id = shard.fixture.deal_id
        _play_round(shard, view)
        if log.moves_room:
            log_moves(log, shard.fixture, view, hidden)
        count_hands(table, hidden, left)
        book_round(shard.schedule, shard.fixture, table, view.start.score, left)
