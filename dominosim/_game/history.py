"""A view at somebody else's table: from one hand, the scores and the public events alone."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.inputs import parse_count
from dominosim._base.pieces import Event, Tile, as_event, as_tiles
from dominosim._engine.records import ANY_RANK, END_CHAIN, NO_TILE, InfoState
from dominosim._engine.rules import MAX_TILES, NO_TARGET, Rules
from dominosim._game.codes import move_from, tile_code, tiles_record, whole_set
from dominosim._game.follow import Follower, impossible, naming
from dominosim._game.memory import address_of, blank, bytes_of, clone
from dominosim._game.steps import (
    any_world_fits,
    find_onlookers_slots,
    new_state,
    rank_as_lead,
    score_after,
    show_event,
)
from dominosim._game.table import SeatTable
from dominosim._inference.belief import BONEYARD, Slots

MAX_SCORE = 10**8  # more than a thousand rounds can give


def follow_history(
    rules: Rules,
    seat: int,
    hand: str | Iterable[Tile | str],
    history: str | Iterable[Event | str],
    scores: Sequence[int] | None,
    round: int,
    outs: Sequence[int] | None,
    start_scores: Sequence[int] | None,
    forced_lead: bool | None,
) -> SeatTable:
    seat = parse_count(seat, "seat", low=0, high=rules.players - 1)
    round = parse_count(round, "round", low=0, high=int(rules.options["rounds"]) - 1)
    tiles = read_hand(rules, hand)
    lines = filter(str.strip, re.split(r"[\n;]", history)) if isinstance(history, str) else history
    events = [as_event(line) for line in lines]

    opening = rules.opening_scores(events[0].seat if events else seat)
    now = None if scores is None else by_seat(rules, "scores", scores, MAX_SCORE)
    if start_scores is not None:
        before = by_seat(rules, "start_scores", start_scores, MAX_SCORE)
    elif now is None:
        before = opening
    else:
        before = _scores_before(rules, now, _trial(rules, round, seat, tiles, events))
    check_start_scores(rules, before)
    first_round = round == 0 and before == opening
    forced = is_forced(rules, first_round, forced_lead, round == 0, bool(events))

    follower = Follower(rules, round, before)
    followed = follow_events(follower, seat, tiles, events, forced)
    if outs is not None:
        _set_outs(follower, by_seat(rules, "outs", outs, round + 1))
    if now not in (None, reached := follower.table.score[: rules.players]):
        raise InputError(f"From start_scores {before}, this history makes the scores {reached}.")
    check_hands(follower, seat, tiles, followed)
    _end_chain(follower, seat, tiles, followed)
    return follower.view(seat, tiles_record(tiles))


def read_hand(rules: Rules, hand: str | Iterable[Tile | str]) -> list[Tile]:
    tiles, highest = as_tiles(hand), int(rules.options["set"])
    for tile in tiles:
        if tile not in whole_set(highest):
            raise InputError(f"The hand has {tile}, but the set is double-{highest}.")
        if tiles.count(tile) > 1:
            raise InputError(f"The hand has {tile} twice.")
    return tiles


def by_seat(rules: Rules, name: str, numbers: Sequence[int], most: int) -> list[int]:
    given = list(numbers) if isinstance(numbers, Iterable) and not isinstance(numbers, str) else []
    if len(given) != rules.players:
        raise InputError(f"Give {name} as one number for each of the {rules.players} seats.")
    return [parse_count(number, name, low=0, high=most) for number in given]


def check_start_scores(rules: Rules, scores: list[int]) -> None:
    if rules.teams and scores[:2] != scores[2:]:
        raise InputError("Partners share a score, so give seats 0 and 2, and 1 and 3, the same.")
    if max(scores) >= (int(rules.options.get("target", 0)) or NO_TARGET):
        raise InputError("With these scores the game was over before this round began.")


def _less(name: str, now: list[int], gained: list[int]) -> list[int]:
    before = [total - added for total, added in zip(now, gained, strict=True)]
    if min(before) < 0:
        raise InputError(
            f"This round's events alone make the {name} {gained}. Give the {name} as they stand"
            " now."
        )
    return before


def _set_outs(follower: Follower, now: list[int]) -> None:
    seats = len(now)
    follower.state.shown.start.outs[:seats] = _less("outs", now, follower.table.outs[:seats])
    follower.table.outs[:seats] = now


def _trial(
    rules: Rules, round: int, seat: int, hand: list[Tile], events: list[Event]
) -> list[Event]:
    """The events where no points are lost, which shows what the round has added to the scores."""
    trial = Follower(rules, round)
    trial.table.rules.target, trial.table.rules.exact, trial.table.rules.entry = NO_TARGET, False, 0
    return follow_events(trial, seat, hand, [event._replace(points=0) for event in events], False)


def _scores_before(rules: Rules, now: list[int], played: list[Event]) -> list[int]:
    """`played` has each play's points before any are lost."""
    sides = rules.sides
    plays = [
        [e.points for e in played if e.seat % sides == seat % sides] for seat in range(len(now))
    ]
    if not rules.points_depend_on_score:
        return _less("scores", now, [*map(sum, plays)])
    table, before = new_state(rules).shown.table, []
    for score, points in zip(now, plays, strict=True):
        step = partial(score_after, address_of(table))
        starts = range(max(score - sum(points), 0), score + 1)
        fitting = [start for start in starts if reduce(step, points, start) == score]
        if len(fitting) != 1:
            raise InputError(
                f"With exact or entry, {'several' if fitting else 'no'} scores at the round's"
                f" start lead to {score} now. Check the scores, and give start_scores too."
            )
        before += fitting
    return before


def is_forced(
    rules: Rules, first_round: bool, told: bool | None, may_be_first: bool, led: bool
) -> bool:
    """Whether the lead was forced. Taking a lead that has been made as free only loses evidence."""
    likely = {rules.lead_is_forced(first_round, blocked) for blocked in (False, True)}
    if told is None:
        if len(likely) > 1 and not led:
            raise InputError(
                "With after_block=double, say whether the last round was blocked: give forced_lead."
            )
        return all(likely)
    rare = {
        rules.lead_is_forced(may_be_first, False),
        rules.lead_is_forced(first_round, True, True),
    }
    if bool(told) not in likely | rare:
        raise InputError(f"Under these rules, forced_lead cannot be {bool(told)} in this round.")
    return bool(told)


def follow_events(
    follower: Follower, seat: int, hand: list[Tile], events: list[Event], forced: bool
) -> list[Event]:
    """Put the events on the table, and return them with their places filled in."""
    rules, followed = follower.rules, []
    held = {*hand, *(tile[::-1] for tile in hand)}
    if not events or events[0].action != "engine":
        _open_without_event(follower, seat, hand, events, forced)
    for index, event in enumerate(events):
        try:
            if index == 0 and not rules.has_engine:
                follower.check_bounds(event)
                follower.seat_leader(event.seat, event.tile if forced else None)
            if index == 0 and rules.has_engine and not follower.table.layout.laid:
                follower.lay_engine(event)
                followed.append(event)
            else:
                followed.append(follower.follow(event))
            if event.action != "draw" and (event.a, event.b) in held:
                raise IllegalMoveError(f"That tile is still in seat {seat}'s hand.")
        except IllegalMoveError as error:
            raise impossible(f"history[{index}]", event, error) from None
    if (
        rules.has_engine
        and (engine := move_from(follower.state.shown.history[0].move).tile) in hand
    ):
        raise InputError(f"The hand has {engine}, which is this round's engine.")
    return followed


def _open_without_event(
    follower: Follower, seat: int, hand: list[Tile], events: list[Event], forced: bool
) -> None:
    """Set a countdown's engine aside, or let the viewer lead if nothing has happened yet."""
    rules = follower.rules
    if rules.set_aside:
        follower.lay_engine(follower.countdown_engine())
    elif not events and rules.has_engine:
        raise InputError("Start the history with the engine and its holder: '2 engine 9-9'.")
    elif not events:
        best = max(hand, key=lambda tile: rank_as_lead(tile_code(tile)), default=Tile(0, 0))
        follower.seat_leader(seat, best if forced else None)


def check_hands(follower: Follower, seat: int, hand: list[Tile], events: list[Event]) -> None:
    if len(hand) != (held := follower.table.held[seat]):
        raise InputError(
            f"After this history seat {seat} holds {held} tiles, but the hand has"
            f" {len(hand)}. Give the hand as it is now, and every play and draw."
        )
    if some_deal_fits(follower.state.shown, seat, hand, events, len(events)):
        return
    if not events:
        raise IllegalMoveError(f"Seat {seat} cannot lead: a higher tile was dealt.")

    def goes_wrong_by(last: int) -> bool:
        start = follower.state.shown.start
        so_far = Follower(follower.rules, start.round, start.score[:])
        follow_events(so_far, seat, hand, events[: last + 1], start.forced_lead != NO_TILE)
        return not some_deal_fits(so_far.state.shown, seat, hand, events, last + 1)

    first = bisect_left(range(len(events)), True, key=goes_wrong_by)
    event = events[first]
    if first == 0 and follower.table.best_dealt != ANY_RANK:
        proof = f"nobody was dealt a tile that outranks {event.tile}"
    elif event.action == "play":
        proof = f"seat {event.seat} plays {event.tile} here"
    else:
        proof = f"seat {event.seat} has to {event.action} here"
    with naming(f"history[{first}]", event):
        raise IllegalMoveError(
            f"Given seat {seat}'s tiles and the draws and passes before it, there is no"
            f" deal in which {proof}."
        )


def some_deal_fits(
    public: InfoState, seat: int, hand: list[Tile], events: list[Event], shown: int
) -> bool:
    """Whether the first `shown` events, which `public` has, fit all that the viewer ever held."""
    slots = blank(Slots)
    find_onlookers_slots(address_of(public), address_of(slots))
    arrivals = [slots.first[each] + held for each, held in enumerate(public.start.held)]
    ever_held, drawn_later = list[Sequence[int]](hand), 0
    for index, event in enumerate(events):
        if event.action == "play" and event.seat == seat:
            ever_held.append((event.a, event.b))
            if index >= shown:  # it cannot have come from a draw that is later still
                allowed, is_it = _allowances(slots, event)
                allowed[is_it, slots.first[BONEYARD] + drawn_later :] = False
        elif event.action == "draw" and index < shown:
            if event.tile is not None:
                allowed, is_it = _allowances(slots, event)
                allowed[~is_it, arrivals[event.seat]] = False
            arrivals[event.seat] += 1
        elif event.action == "draw" and event.seat == seat:
            drawn_later += 1
    own = tiles_record(ever_held)
    return any_world_fits(address_of(slots), seat, address_of(own), drawn_later)


def _allowances(slots: Slots, event: Event) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The slots that each tile may be in, to write to, and a mask of the event's tile."""
    allowed = np.frombuffer(bytes_of(slots.allowed), np.bool_).reshape(MAX_TILES, -1)
    tile, codes = event.tile, slots.tile[: slots.count]
    return allowed[: slots.count], np.array([move_from(code).tile == tile for code in codes])


def _end_chain(follower: Follower, seat: int, hand: list[Tile], events: list[Event]) -> None:
    """No event marks the end of an opening chain, so one that ends the history is judged here.

    The viewer's own is over if nothing fits. That of the seat before is over if it can be.
    """
    mover = follower.table.turn
    if follower.in_chain and seat in (mover, (mover + 1) % follower.rules.players):
        ended = clone(follower.state.shown)
        show_event(address_of(ended), END_CHAIN, 0)
        if some_deal_fits(ended, seat, hand, events, len(events)):
            follower.go_without_move(END_CHAIN)
