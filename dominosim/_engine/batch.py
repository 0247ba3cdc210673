"""The batch loop: many deals, each played once for each rotation of the line-up."""

from typing import Annotated

from dominosim._engine.game import Dealer, ask, make_play, reach_move, start_round, stopped
from dominosim._engine.log import (
    GameRow,
    LogCursor,
    MoveRow,
    RoundRow,
    log_game,
    log_moves,
    log_round,
)
from dominosim._engine.records import MAX_EVENTS, Entrant, InfoState
from dominosim._engine.rng import below, new_rng, subkey
from dominosim._engine.rounds import game_over, settle, start_game
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.fields import I8
from dominosim._jit.records import Record

_SEATING_STREAM = -1  # the rounds of a deal take the streams from 0 up


class Shard(Record):
    """A range of deals, and all that playing it needs but the view and the rows."""

    dealer: Dealer
    cursor: LogCursor
    entrants: Annotated[list[Entrant], MAX_PLAYERS]
    circle: Annotated[list[I8], MAX_PLAYERS]  # who sits after whom in this deal
    games_per_deal: int
    end_deal: int
    rotation: int
    first_mover: int  # the seat that moved first in this game


@inline
def _form_circle(shard: Shard, view: InfoState) -> None:
    rules, circle, rng = view.table.rules, shard.circle, new_rng()
    rng.state = subkey(subkey(shard.dealer.deal_key, shard.dealer.deal_id), _SEATING_STREAM)
    for position in range(rules.players):
        circle[position] = position
    if rules.teams:
        if below(rng, 2):
            circle[1], circle[3] = 3, 1
        return
    # Entry 0 stays where it is, since the rotations move the whole circle.
    for position in range(2, rules.players):
        other = 1 + below(rng, position)
        circle[position], circle[other] = circle[other], circle[position]


@inline
def _take_seats(shard: Shard, view: InfoState, rotation: int) -> None:
    players, cursor = view.table.rules.players, shard.cursor
    cursor.deal_id = shard.dealer.deal_id
    cursor.game_id = cursor.deal_id * shard.games_per_deal + rotation
    position = rotation if shard.games_per_deal > 1 else cursor.deal_id % players
    for seat in range(players):
        cursor.player[seat] = shard.circle[position]
        position = position + 1 if position + 1 < players else 0


@inline
def _play_round(shard: Shard, view: InfoState) -> None:
    dealer = shard.dealer
    start_round(view, dealer)
    while reach_move(view, dealer.hidden):
        move = view.moves.move[0]  # a forced move then never leaves its register
        if view.moves.count > 1:
            entrant = shard.entrants[shard.cursor.player[view.table.turn]]
            move = view.moves.move[ask(view, dealer, entrant)]
        make_play(view, dealer.hidden, move)
    settle(view.table, dealer.hidden)


@kernel
def play_deals(
    shard: Shard,
    view: InfoState,
    games: list[GameRow],
    rounds: list[RoundRow],
    moves: list[MoveRow],
) -> None:
    """Play from the dealer's deal up to `shard.end_deal`. An empty table is not logged.

    Returns early, between rounds, when stopped or when a table is nearly full. Called again
    with more room, it carries on from that round.
    """
    dealer, cursor, table = shard.dealer, shard.cursor, view.table
    while dealer.deal_id < shard.end_deal:
        rounds_full = 0 < len(rounds) < cursor.rounds + MAX_PLAYERS
        moves_full = 0 < len(moves) < cursor.moves + MAX_TILES + MAX_EVENTS
        if rounds_full or moves_full or stopped(view):
            return
        if table.round == 0:
            if shard.rotation == 0:
                _form_circle(shard, view)
            _take_seats(shard, view, shard.rotation)
            start_game(table)
        _play_round(shard, view)
        if table.round == 0:
            shard.first_mover = table.first
        if len(rounds):
            log_round(cursor, rounds, view, dealer.hidden)
        if len(moves):
            log_moves(cursor, moves, view, dealer.hidden)
        if not game_over(table):
            table.round += 1
            continue
        log_game(cursor, games, table, shard.first_mover)
        table.round = 0
        shard.rotation += 1
        if shard.rotation == shard.games_per_deal:
            shard.rotation = 0
            dealer.deal_id += 1
