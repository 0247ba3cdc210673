"""From a request to the view that it describes: one hand as it is now, and the public events.

The numbers of a request must be in range, and the rest is checked here. Its hand says nothing of
which tiles were drawn, so the history is followed with no hand known, and then has to fit it.
"""

from typing import Annotated

from dominosim._base.pieces import UNUSED
from dominosim._engine.contract import show_play
from dominosim._engine.records import (
    END_CHAIN,
    NO_TILE,
    NOBODY,
    PLAY,
    PLAYING,
    InfoState,
    RuleSet,
    Tiles,
    new_table,
)
from dominosim._engine.rules import MAX_PLAYERS, NO_TARGET
from dominosim._engine.shuffle import ALL_TILES
from dominosim._engine.tiles import contains, credit, next_seat
from dominosim._inference.history import faults
from dominosim._inference.history.follow import NO_POINTS, Step, follow_step, list_moves_with
from dominosim._inference.history.follower import (
    EITHER,
    FollowerState,
    best_lead_in,
    everyone,
    start_following,
    start_play,
)
from dominosim._inference.history.possible import first_impossible, some_deal_fits
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32
from dominosim._jit.intrinsics import at_address, copy, on_stack
from dominosim._jit.records import Record, dtype_of

UNSAID = -2


class BySeat(Record):
    given: bool
    seat: Annotated[list[I32], MAX_PLAYERS]


class MoveRequest(Record):
    seat: int
    round: int
    hand: Tiles
    steps: int  # the address of `count` steps
    count: int
    start_scores: BySeat
    scores: BySeat  # as they stand now, like the next
    outs: BySeat
    lead: int  # FREE, FORCED or EITHER
    first_tile: int  # a forced lead that is still to be made, or NO_TILE for the hand's best
    turn: int  # a seat, NOBODY once the round is over, or UNSAID
    culprit: int  # set to the index of the step at fault, or UNUSED


_STEP_BYTES = dtype_of(Step).itemsize
_step_at, _new_step, _new_rules = at_address(Step), on_stack(Step), on_stack(RuleSet)
_new_follower = on_stack(FollowerState)


@inline
def _await_first_turn(follower: FollowerState, request: MoveRequest) -> int:
    """With no history, the seat that asks is taken to lead."""
    table, tile = follower.game.shown.table, request.first_tile
    if follower.leads.has_engine:
        return start_play(follower, NOBODY, NO_TILE)
    if tile == NO_TILE:
        tile = best_lead_in(table, request.hand)
    fault = start_play(follower, request.turn if request.turn >= 0 else request.seat, tile)
    in_doubt = follower.lead == EITHER and follower.leads.often_in_doubt
    return fault or (faults.LEAD_IN_DOUBT if in_doubt else faults.SOUND)


@routine
def _follow_steps(follower: FollowerState, request: MoveRequest, trial: bool) -> int:
    """A trial leaves out all that depends on the scores as the round began."""
    table, step = follower.game.shown.table, _new_step()
    start_following(follower, request.round)
    copy(follower.game.dealer.hidden.hands[request.seat], request.hand)
    if request.round or request.start_scores.given:
        follower.scored = everyone(table)
        for seat in range(table.rules.players):
            table.score[seat] = request.start_scores.seat[seat]
    follower.lead = EITHER if trial else request.lead
    if not request.count:
        return _await_first_turn(follower, request)
    for index in range(request.count):
        copy(step, _step_at(request.steps + index * _STEP_BYTES))
        if trial:
            step.points = NO_POINTS
        fault = follow_step(follower, step)
        if fault:
            request.culprit = index
            return fault
    return faults.SOUND


@inline
def _score_from(view: InfoState, rules: RuleSet, seat: int, start: int) -> int:
    """A seat's score after the round's plays, had it begun the round on `start`."""
    table = new_table()
    copy(table, view.start)
    copy(table.rules, rules)
    credit(table, seat, start - table.score[seat])
    for index in range(view.events):
        event = view.history[index]
        if event.action == PLAY:
            table.turn = event.seat
            show_play(table, event.move)
    return table.score[seat]


@inline
def _find_start_scores(follower: FollowerState, request: MoveRequest) -> int:
    """Follow the round with no points lost, and take what it added off the scores."""
    view, table, rules = follower.game.shown, follower.game.shown.table, _new_rules()
    copy(rules, table.rules)
    table.rules.target, table.rules.exact, table.rules.entry = NO_TARGET, False, 0
    fault = _follow_steps(follower, request, True)
    copy(table.rules, rules)
    if fault and fault != faults.LEAD_IN_DOUBT:
        return fault
    request.start_scores.given = True
    for seat in range(rules.players):
        now, fitting = request.scores.seat[seat], 0
        least = now - (table.score[seat] - view.start.score[seat])
        if not (rules.exact or rules.entry):
            request.start_scores.seat[seat] = least
            if least < 0:
                return faults.SCORES_TOO_LOW
            continue
        for start in range(max(least, 0), now + 1):
            if _score_from(view, rules, seat, start) == now:
                request.start_scores.seat[seat], fitting = start, fitting + 1
        if fitting != 1:
            return faults.SCORES_IN_DOUBT
    return faults.SOUND


@inline
def _check_totals(follower: FollowerState, request: MoveRequest) -> int:
    view, table, held = follower.game.shown, follower.game.shown.table, 0
    if follower.leads.rotate and table.first != table.round % table.rules.players:
        table.turn, request.culprit = table.round % table.rules.players, min(request.count - 1, 0)
        return faults.WRONG_LEADER
    for seat in range(table.rules.players):
        if request.outs.given:
            view.start.outs[seat] = request.outs.seat[seat] - table.outs[seat]
            if view.start.outs[seat] < 0:
                return faults.OUTS_TOO_LOW
            table.outs[seat] = request.outs.seat[seat]
        if request.scores.given and request.scores.seat[seat] != table.score[seat]:
            return faults.SCORES_DIFFER
    for index in range(table.rules.tiles):
        held += contains(request.hand, ALL_TILES[index])
    return faults.SOUND if held == table.held[request.seat] else faults.WRONG_HAND_SIZE


@inline
def _check_hand(follower: FollowerState, request: MoveRequest) -> int:
    game, view = follower.game, follower.game.shown
    if some_deal_fits(game, 1 << request.seat, view.events):
        return faults.SOUND
    steps = request.count - follower.shown  # an engine that is set aside may have been left out
    for index in range(first_impossible(game, 1 << request.seat)):
        steps += view.history[index].action != END_CHAIN
    request.culprit = max(steps, 0) if request.count else UNUSED
    return faults.NO_DEAL_FITS


@routine
def _try_ending_chain(follower: FollowerState, seat: int) -> bool:
    """End the mover's opening chain, unless no deal fits that."""
    ended, step = _new_follower(), _new_step()
    copy(ended, follower)
    step.seat, step.action, step.a = follower.game.shown.table.turn, END_CHAIN, UNUSED
    if follow_step(ended, step) or not some_deal_fits(
        ended.game, 1 << seat, ended.game.shown.events
    ):
        return False
    copy(follower, ended)
    return True


@inline
def _reach_turn(follower: FollowerState, request: MoveRequest) -> int:
    """No event marks the end of an opening chain, so one that ends the history is judged here.

    Unless the turn is given, the seat's own chain or the one before it is over if it can be.
    """
    table = follower.game.shown.table
    in_chain = table.ending == PLAYING and table.layout.chain > 0
    if request.turn == UNSAID:
        if in_chain and (
            request.seat == table.turn or request.seat == next_seat(table, table.turn)
        ):
            _try_ending_chain(follower, request.seat)
        return faults.SOUND
    if in_chain and request.turn != table.turn and not _try_ending_chain(follower, request.seat):
        return faults.CHAIN_GOES_ON
    due = table.turn if table.ending == PLAYING else NOBODY
    return faults.SOUND if request.turn == due else faults.TURN_DIFFERS


@routine
def follow_request(follower: FollowerState, request: MoveRequest) -> int:
    """One of `faults`. If SOUND, the follower's view has the seat's hand and any moves."""
    view, fault, request.culprit = follower.game.shown, faults.SOUND, UNUSED
    if request.scores.given and not request.start_scores.given:
        fault = _find_start_scores(follower, request)
    fault = (
        fault
        or _follow_steps(follower, request, False)
        or _check_totals(follower, request)
        or _check_hand(follower, request)
        or _reach_turn(follower, request)
    )
    copy(view.hand, request.hand)
    view.moves.count = 0
    if not fault and view.table.ending == PLAYING and view.table.turn == request.seat:
        list_moves_with(view, view.hand)
    return fault
