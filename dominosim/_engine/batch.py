"""The batch loop: many deals, each played once for each rotation of the line-up."""

from typing import Annotated

from dominosim._engine.game import Dealer, advance, ask, make_play, start_round, stopped
from dominosim._engine.jit import inline, kernel
from dominosim._engine.layout import I8, Record
from dominosim._engine.log import (
    GameRow,
    MoveRow,
    RoundRow,
    Sheet,
    log_game,
    log_moves,
    log_round,
)
from dominosim._engine.rng import below, new_rng, subkey
from dominosim._engine.rounds import game_over, settle, start_game
from dominosim._engine.state import MAX_EVENTS, MAX_PLAYERS, MAX_TILES, Entrant, View

_SEATING_STREAM = -1  # the rounds of a deal take the streams from 0 up


class Job(Record):
    """A range of deals, and all that playing it needs but the view and the rows."""

    dealer: Dealer
    sheet: Sheet
    entrants: Annotated[list[Entrant], MAX_PLAYERS]
    circle: Annotated[list[I8], MAX_PLAYERS]  # who sits after whom in this deal
    games_per_deal: int
    end_deal: int
    rotation: int
    first_mover: int  # the seat that moved first in this game


@inline
def _form_circle(job: Job, view: View) -> None:
    rules, circle, rng = view.table.rules, job.circle, new_rng()
    rng.state = subkey(subkey(job.dealer.deal_key, job.dealer.deal_id), _SEATING_STREAM)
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
def _take_seats(job: Job, view: View, rotation: int) -> None:
    players, sheet = view.table.rules.players, job.sheet
    sheet.deal_id = job.dealer.deal_id
    sheet.game_id = sheet.deal_id * job.games_per_deal + rotation
    position = rotation if job.games_per_deal > 1 else sheet.deal_id % players
    for seat in range(players):
        sheet.player[seat] = job.circle[position]
        position = position + 1 if position + 1 < players else 0


@inline
def _play_round(job: Job, view: View) -> None:
    dealer = job.dealer
    start_round(view, dealer)
    while advance(view, dealer.hidden):
        move = view.moves.move[0]  # a forced move then never leaves its register
        if view.moves.count > 1:
            entrant = job.entrants[job.sheet.player[view.table.turn]]
            move = view.moves.move[ask(view, dealer, entrant)]
        make_play(view, dealer.hidden, move)
    settle(view.table, dealer.hidden)


@kernel
def play_deals(
    job: Job, view: View, games: list[GameRow], rounds: list[RoundRow], moves: list[MoveRow]
) -> None:
    """Play from the dealer's deal up to `job.end_deal`. An empty table is not logged.

    Returns early, between rounds, when stopped or when a table is nearly full. Called again
    with more room, it carries on from that round.
    """
    dealer, sheet, table = job.dealer, job.sheet, view.table
    while dealer.deal_id < job.end_deal:
        rounds_full = 0 < len(rounds) < sheet.rounds + MAX_PLAYERS
        moves_full = 0 < len(moves) < sheet.moves + MAX_TILES + MAX_EVENTS
        if rounds_full or moves_full or stopped(view):
            return
        if table.round == 0:
            if job.rotation == 0:
                _form_circle(job, view)
            _take_seats(job, view, job.rotation)
            start_game(table)
        _play_round(job, view)
        if table.round == 0:
            job.first_mover = table.first
        if len(rounds):
            log_round(sheet, rounds, view, dealer.hidden)
        if len(moves):
            log_moves(sheet, moves, view, dealer.hidden)
        if not game_over(table):
            table.round += 1
            continue
        log_game(sheet, games, table, job.first_mover)
        table.round = 0
        job.rotation += 1
        if job.rotation == job.games_per_deal:
            job.rotation = 0
            dealer.deal_id += 1
