"""What an exported module does when it is called. Every number from the host is checked here.

Each entry takes the address of the module's `Workspace`, which the weights file follows.
"""

import math
from typing import Annotated

from dominosim._engine.contract import points_of
from dominosim._engine.game import GameState
from dominosim._engine.records import (
    END_CHAIN,
    ENGINE,
    MAX_PARAMETERS,
    NO_TILE,
    NOBODY,
    PASS,
    PLAYING,
    InfoState,
    Tiles,
)
from dominosim._engine.rng import new_rng
from dominosim._engine.rounds import win_share
from dominosim._engine.rules import MAX_TILES
from dominosim._engine.shuffle import ALL_TILES
from dominosim._engine.tiles import add, contains, place_of, showing, touching
from dominosim._engine.turn import stuck_action
from dominosim._export import exchange
from dominosim._export.exchange import (
    MOST_HISTORY,
    MOST_PLAYS,
    NOT_GIVEN,
    Exchange,
    Question,
    Reply,
)
from dominosim._export.seeds import ADVICE, AGENTS, BELIEFS, DEALS, key_for
from dominosim._export.weights import MOST_AGENTS, Contents, checksum_of, contents_at
from dominosim._game.beliefs import USUAL_SAMPLES
from dominosim._game.bindings.steps import deal_on, play_on, show_view
from dominosim._game.history.request import MAX_SCORE
from dominosim._game.sample import count_worlds
from dominosim._inference.history import faults
from dominosim._inference.history.follower import EITHER, FORCED, FREE, FollowerState
from dominosim._inference.history.places import SEVERAL, match_move
from dominosim._inference.history.request import UNSAID, BySeat, MoveRequest, follow_request
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32
from dominosim._jit.intrinsics import at_address, call_at, clear, copy, on_stack
from dominosim._jit.records import Record, dtype_of, offset_of


class Workspace(Record):
    shown: InfoState  # the agent's view
    follower: FollowerState
    loaded: bool
    exchange: Exchange


class Seal(Record):
    """What a module knows of its own export."""

    checksum: int
    size: int
    room: int


class Kernels(Record):
    address: Annotated[list[I32], MOST_AGENTS]


EXCHANGE_OFFSET = offset_of(Workspace, "exchange")
WEIGHTS_OFFSET = (dtype_of(Workspace).itemsize | 63) + 1
_STEPS_OFFSET, _NETWORK_OFFSET = (
    EXCHANGE_OFFSET + offset_of(Question, "step"),
    offset_of(Contents, "network"),
)
_workspace_at, _seal_at, _kernels_at = at_address(Workspace), at_address(Seal), at_address(Kernels)
_new_request = on_stack(MoveRequest)


@routine
def load(base: int, seal: int, kernels: int) -> int:
    """Check the weights file, and turn its offsets into addresses."""
    space, start, sealed = _workspace_at(base), base + WEIGHTS_OFFSET, _seal_at(seal)
    if space.loaded:
        return faults.SOUND
    if checksum_of(start, sealed.size) != sealed.checksum:
        return exchange.WRONG_WEIGHTS
    contents = contents_at(start)
    contents.network.weights += start
    for index in range(contents.agents):
        agent = contents.agent[index]
        agent.entrant.address = _kernels_at(kernels).address[agent.entrant.address]
        for word in range(MAX_PARAMETERS):
            agent.entrant.params.word[word] += start * agent.relative[word]
    space.loaded = True
    return faults.SOUND


@routine
def _report(game: GameState, view: InfoState, reply: Reply) -> None:
    table = view.table
    reply.round, reply.ending, reply.over = table.round, table.ending, game.over
    reply.turn = table.turn if table.ending == PLAYING else NOBODY
    reply.forced_lead, reply.boneyard = view.start.forced_lead != NO_TILE, table.boneyard
    reply.count, reply.markers = table.layout.count, table.layout.marked
    reply.places, reply.moves, reply.events = table.layout.places, view.moves.count, 0
    for place in range(table.layout.places):
        reply.ends[place] = table.layout.end[place]
    for index in range(MAX_TILES):
        reply.holder[index] = NOBODY
    for seat in range(table.rules.players):
        reply.scores[seat], reply.start_scores[seat] = table.score[seat], view.start.score[seat]
        reply.outs[seat], reply.held[seat] = table.outs[seat], table.held[seat]
        reply.wins[seat] = win_share(table, seat)
        for index in range(table.rules.tiles):
            if contains(game.dealer.hidden.hands[seat], ALL_TILES[index]):
                reply.holder[index] = seat
    for index in range(view.moves.count):
        move = reply.move[index] = view.moves.move[index]
        reply.points[index], reply.values[index] = points_of(table, move), view.values[index]
    for index in range(view.events):
        event, step = view.history[index], reply.event[reply.events]
        step.seat, step.action, step.points = event.seat, event.action, event.points
        step.a, step.b, step.place = touching(event.move), showing(event.move), place_of(event.move)
        reply.events += event.action != END_CHAIN


@inline
def _read_hand(question: Question, highest: int, hand: Tiles) -> bool:
    if not 0 <= question.tiles <= MAX_TILES:
        return False
    for index in range(question.tiles):
        tile = question.hand[index]
        if tile >> 8 or max(touching(tile), showing(tile)) > highest or contains(hand, tile):
            return False
        add(hand, tile)
    return True


@routine
def _read_totals(given: list[I32], players: int, most: int, totals: BySeat) -> bool:
    totals.given, sound = given[0] != NOT_GIVEN, True
    for seat in range(players if totals.given else 0):
        totals.seat[seat], sound = given[seat], sound and 0 <= given[seat] <= most
    return sound


@inline
def _read_request(
    contents: Contents, question: Question, request: MoveRequest, reply: Reply
) -> int:
    rules = contents.rules
    if not 0 <= question.agent < contents.agents:
        return exchange.NO_SUCH_AGENT
    if not 0 <= question.seat < rules.players:
        return faults.NO_SUCH_SEAT
    if not 0 <= question.round < rules.rounds:
        return exchange.NO_SUCH_ROUND
    if not _read_hand(question, rules.highest, request.hand):
        return exchange.BAD_HAND
    if not (
        _read_totals(question.scores, rules.players, MAX_SCORE, request.scores)
        and _read_totals(question.start_scores, rules.players, MAX_SCORE, request.start_scores)
        and _read_totals(question.outs, rules.players, question.round + 1, request.outs)
    ):
        return exchange.BAD_TOTALS
    if not 0 <= question.steps <= MOST_HISTORY:
        return exchange.TOO_LONG
    for index in range(question.steps):
        if not ENGINE <= question.step[index].action <= PASS:
            reply.culprit = index
            return faults.MISPLACED
    request.seat, request.round, request.count = question.seat, question.round, question.steps
    forced = question.forced_lead
    request.lead = EITHER if forced == NOT_GIVEN else FORCED if forced else FREE
    request.turn, request.first_tile = UNSAID, NO_TILE
    return faults.SOUND if question.seed >= 0 else exchange.BAD_NUMBER


@inline
def _choose(contents: Contents, question: Question, view: InfoState) -> int:
    if view.moves.count < 2:
        return view.moves.count - 1
    entrant, rng = contents.agent[question.agent].entrant, new_rng()
    rng.state = key_for(question.seed, ADVICE, view.table.round, view.events)
    return call_at(entrant.address, view, rng, entrant.params)


@routine
def ask(base: int) -> int:
    """Answer a request for a move."""
    space, contents = _workspace_at(base), contents_at(base + WEIGHTS_OFFSET)
    question, reply, request = space.exchange.question, space.exchange.reply, _new_request()
    follower, view, reply.culprit = space.follower, space.shown, -1
    if not space.loaded:
        return exchange.NOT_LOADED
    clear(request)
    fault = _read_request(contents, question, request, reply)
    if fault:
        return fault
    clear(follower)
    copy(follower.game.shown.table.rules, contents.rules)
    copy(follower.leads, contents.leads)
    request.steps = base + _STEPS_OFFSET
    fault = follow_request(follower, request)
    table = follower.game.shown.table
    if not fault and (table.ending != PLAYING or table.turn != question.seat):
        fault = faults.ROUND_OVER if table.ending != PLAYING else exchange.NOT_TO_MOVE
    show_view(view, follower.game.shown, request.hand, not fault)
    view.moves.count, view.work, reply.culprit = view.moves.count * (not fault), 0, request.culprit
    for index in range(view.moves.count):
        view.values[index] = math.nan
    if not fault:
        reply.choice, reply.action = _choose(contents, question, view), stuck_action(table)
    _report(follower.game, view, reply)
    if question.beliefs and not fault:
        clear(reply.beliefs)
        reply.beliefs.worlds = USUAL_SAMPLES
        key = key_for(question.seed, BELIEFS, table.round, view.events)
        network = base + WEIGHTS_OFFSET + _NETWORK_OFFSET
        count_worlds(base, question.seat, False, network, key, reply.beliefs)
    return fault


@inline
def _reach_turn(game: GameState, moves: int, last_round: int) -> int:
    while not (moves or game.over or game.shown.table.round == last_round):
        moves = deal_on(game, False)
    return moves


@routine
def game(base: int) -> int:
    """Deal a game and make its plays, as far as the end of a round if one is given."""
    space, contents = _workspace_at(base), contents_at(base + WEIGHTS_OFFSET)
    question, reply, state = space.exchange.question, space.exchange.reply, space.follower.game
    fault, reply.culprit = faults.SOUND, -1
    if not space.loaded:
        return exchange.NOT_LOADED
    if not 0 <= question.steps <= MOST_PLAYS:
        return exchange.TOO_LONG
    if question.seed < 0 or question.deal < 0:
        return exchange.BAD_NUMBER
    clear(state)
    copy(state.shown.table.rules, contents.rules)
    state.dealer.deal_key = key_for(question.seed, DEALS, 0, 0)
    state.dealer.agent_key = key_for(question.seed, AGENTS, 0, 0)
    state.dealer.deal_id = question.deal
    moves = _reach_turn(state, deal_on(state, True), question.round)
    for index in range(question.steps):
        if not moves:
            fault = faults.GAME_OVER if question.round == NOT_GIVEN else faults.SOUND
            break
        step = question.step[index]
        choice, move = match_move(state.shown, step.a, step.b, step.place)
        if choice < 0:
            fault = exchange.SEVERAL_PLACES if choice == SEVERAL else faults.ILLEGAL
            reply.culprit = index
            break
        moves = _reach_turn(state, play_on(state, move), question.round)
    _report(state, state.shown, reply)
    return fault
