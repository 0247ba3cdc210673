"""A view at somebody else's table: from one hand, the scores and the public events alone."""

import re
import struct
from collections.abc import Iterable, Sequence
from functools import lru_cache

from dominosim._base.errors import DominosimError, IllegalMoveError, InputError
from dominosim._base.inputs import parse_count
from dominosim._base.pieces import UNUSED, Event, Tile, as_event, as_tiles
from dominosim._engine.records import NO_TILE, PLAYING, InfoState
from dominosim._engine.rules import Rules
from dominosim._game.bindings.codes import tiles_record
from dominosim._game.bindings.memory import address_of, blank, clone, copy_of, overwrite
from dominosim._game.history.causes import Causes, impossible
from dominosim._game.history.follower import blank_follower, follower_at, lead_told, step_fields
from dominosim._inference.history import faults
from dominosim._inference.history.follower import FollowerState
from dominosim._inference.history.request import UNSAID, BySeat, MoveRequest, follow_request
from dominosim._jit.decorators import kernel
from dominosim._jit.intrinsics import at_address

MAX_SCORE = 10**8  # more than a thousand rounds can give

_OF_INPUT = {
    faults.LEAD_IN_DOUBT: "With after_block=double, say whether the last round was blocked: give"
    " forced_lead.",
    faults.WRONG_HAND_SIZE: "After this history seat {seat} holds {held} tiles, but the hand has"
    " {hand}. Give the hand as it is now, and every play and draw.",
    faults.SCORES_TOO_LOW: "This round's events alone make the scores {scores}. Give the scores as"
    " they stand now.",
    faults.SCORES_IN_DOUBT: "With exact or entry, no one set of scores at the round's start leads"
    " to these. Check the scores, and give start_scores too.",
    faults.SCORES_DIFFER: "From start_scores {start_scores}, this history makes the scores"
    " {scores}.",
    faults.OUTS_TOO_LOW: "A seat has gone out in this round. Give the outs as they stand now.",
}
_OF_HISTORY = {
    faults.CHAIN_GOES_ON: "The last opening chain cannot be over: a tile still fits it.",
    faults.TURN_DIFFERS: "After this history 'turn' is {turn}.",
}
CAUSES = _OF_INPUT | _OF_HISTORY
_request_at = at_address(MoveRequest)


@kernel
def _follow_request(follower: int, request: int) -> int:
    return follow_request(follower_at(follower), _request_at(request))


@lru_cache(maxsize=4096)
def _packed(event: Event) -> bytes:
    return struct.pack("=6i", *step_fields(event))


def read_hand(rules: Rules, hand: str | Iterable[Tile | str]) -> list[Tile]:
    tiles, highest = as_tiles(hand), int(rules.options["set"])
    for tile in tiles:
        if tile.high > highest:
            raise InputError(f"The hand has {tile}, but the set is double-{highest}.")
        if tiles.count(tile) > 1:
            raise InputError(f"The hand has {tile} twice.")
    return tiles


def read_round(rules: Rules, round: int) -> int:
    return parse_count(round, "round", low=0, high=int(rules.options["rounds"]) - 1)


def by_seat(rules: Rules, name: str, numbers: Sequence[int], most: int = MAX_SCORE) -> list[int]:
    given = list(numbers) if isinstance(numbers, Iterable) and not isinstance(numbers, str) else []
    if len(given) != rules.players:
        raise InputError(f"Give {name} as one number for each of the {rules.players} seats.")
    return [parse_count(number, name, low=0, high=most) for number in given]


def follow_history(
    rules: Rules,
    seat: int,
    hand: str | Iterable[Tile | str],
    history: str | Iterable[Event | str] = (),
    scores: Sequence[int] | None = None,
    round: int = 0,
    outs: Sequence[int] | None = None,
    start_scores: Sequence[int] | None = None,
    forced_lead: bool | None = None,
    turn: int = UNSAID,
    first_tile: int = NO_TILE,
) -> tuple[InfoState, int]:
    """The seat's view, and the seat. The last two arguments are as in a `MoveRequest`."""
    request, follower = blank(MoveRequest), clone(blank_follower(rules))
    request.seat = parse_count(seat, "seat", low=0, high=rules.players - 1)
    request.round, tiles = read_round(rules, round), read_hand(rules, hand)
    lines = filter(str.strip, re.split(r"[\n;]", history)) if isinstance(history, str) else history
    events = [*map(as_event, lines)]
    steps = copy_of(b"".join(map(_packed, events)))
    request.steps, request.count = address_of(steps), len(events)
    overwrite(request.hand, tiles_record(tiles))
    for name, numbers in (("scores", scores), ("start_scores", start_scores), ("outs", outs)):
        if numbers is not None:
            most = request.round + 1 if name == "outs" else MAX_SCORE
            given: BySeat = getattr(request, name)
            given.given, given.seat[: rules.players] = True, by_seat(rules, name, numbers, most)
    request.lead = lead_told(forced_lead)
    request.turn, request.first_tile = turn, first_tile
    if fault := _follow_request(address_of(follower), address_of(request)):
        raise _error(fault, rules, follower, request, events, len(tiles))
    return follower.game.shown, request.seat


def _error(
    fault: int,
    rules: Rules,
    follower: FollowerState,
    request: MoveRequest,
    events: list[Event],
    hand: int,
) -> DominosimError:
    view, table = follower.game.shown, follower.game.shown.table
    if words := CAUSES.get(fault):
        cause = words.format(
            seat=request.seat,
            held=table.held[request.seat],
            hand=hand,
            scores=table.score[: rules.players],
            start_scores=view.start.score[: rules.players],
            turn=table.turn if table.ending == PLAYING else None,
        )
        return InputError(cause) if fault in _OF_INPUT else IllegalMoveError(cause)
    if request.culprit == UNUSED:
        if fault == faults.NO_DEAL_FITS:
            return IllegalMoveError(f"Seat {table.turn} cannot lead: a higher tile was dealt.")
        error = Causes(rules, follower).error(fault, None)
        return InputError(*error.args) if fault == faults.NO_ENGINE else error
    event = events[request.culprit]
    error = Causes(rules, follower).error(fault, event)
    if isinstance(error, InputError):
        return error
    return IllegalMoveError(impossible(f"history[{request.culprit}]", event, error))
