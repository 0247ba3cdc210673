"""A view at somebody else's table: from one hand, the scores and the public events alone."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from dominosim._engine import state
from dominosim._errors import IllegalMoveError, InputError
from dominosim._inputs import parse_count
from dominosim._rules import Rules
from dominosim._step.codes import tile_code, tiles_record, whole_set
from dominosim._step.follow import Follower, naming
from dominosim._step.kernels import rank_as_lead
from dominosim._step.pieces import Event, Tile, as_event, as_tiles
from dominosim._step.possible import Evidence
from dominosim._step.view import View

_MAX_SCORE = 10**8  # more than a thousand rounds can give


def view_from_history(
    rules: Rules,
    seat: int,
    hand: str | Iterable[Tile | str],
    history: str | Iterable[Event | str],
    scores: Sequence[int] | None,
    round: int,
    outs: Sequence[int] | None,
) -> View:
    seat = parse_count(seat, "seat", low=0, high=rules.players - 1)
    round = parse_count(round, "round", low=0, high=int(rules.options["rounds"]) - 1)
    tiles = _read_hand(rules, hand)
    lines = filter(str.strip, re.split(r"[\n;]", history)) if isinstance(history, str) else history
    events = [as_event(line) for line in lines]

    # Scores are given as they stand now, and the engine needs them as the round began.
    zeros = [0] * rules.players
    trial = Follower(rules, round, zeros, zeros)
    _follow(trial, seat, tiles, events)
    scores = _before_round(rules, "scores", scores, trial.table.score, _MAX_SCORE)
    outs = _before_round(rules, "outs", outs, trial.table.outs, round + 1)
    if rules.teams and scores[:2] != scores[2:]:
        raise InputError("Partners share a score, so give seats 0 and 2, and 1 and 3, the same.")
    if max(scores) >= trial.table.rules.target:
        raise InputError("With these scores the game was over before this round began.")

    follower = Follower(rules, round, scores, outs)
    evidence = _follow(follower, seat, tiles, events)
    _check_hands(evidence, follower.table.held[seat])
    _end_chain(follower, evidence)
    return follower.view(seat, tiles_record(tiles))


def _read_hand(rules: Rules, hand: str | Iterable[Tile | str]) -> list[Tile]:
    tiles, highest = as_tiles(hand), int(rules.options["set"])
    for tile in tiles:
        if tile not in whole_set(highest):
            raise InputError(f"The hand has {tile}, but the set is double-{highest}.")
        if tiles.count(tile) > 1:
            raise InputError(f"The hand has {tile} twice.")
    return tiles


def _before_round(
    rules: Rules, name: str, now: Sequence[int] | None, gained: Sequence[int], most: int
) -> list[int]:
    if now is None:
        return [0] * rules.players
    given = list(now) if isinstance(now, Iterable) and not isinstance(now, str) else []
    if len(given) != rules.players:
        raise InputError(f"Give {name} as one number for each of the {rules.players} seats.")
    before = [parse_count(n, name, low=0, high=most) - gained[s] for s, n in enumerate(given)]
    if min(before) < 0:
        raise InputError(
            f"This round's events alone make the {name} {gained[: rules.players]}."
            f" Give the {name} as they stand now."
        )
    return before


def _follow(follower: Follower, seat: int, hand: list[Tile], events: list[Event]) -> Evidence:
    """Put the events on the table, and return what they say about the hands."""
    rules, followed = follower.rules, []
    if not events or events[0].action != "engine":
        _open_without_event(follower, seat, hand, events)
    for index, event in enumerate(events):
        with naming(f"history[{index}]", event):
            if index == 0 and rules.family == "line":
                follower.check_bounds(event)
                follower.seat_leader(event.seat, event.tile if rules.tiles_choose_first else None)
            if index == 0 and rules.family == "train" and not follower.table.layout.laid:
                follower.lay_engine(event)
                followed.append(event)
            else:
                followed.append(follower.follow(index, event))
            if event.action != "draw" and event.tile in hand:
                raise IllegalMoveError(f"That tile is still in seat {seat}'s hand.")
    view, best = follower.view(seat, tiles_record(hand)), None
    if view.first_tile in hand:
        raise InputError(f"The hand has {view.first_tile}, which is this round's engine.")
    if rules.options.get("lead") == "double" or rules.options.get("engine") == "heaviest":
        best = view.first_tile or view.moves[0].tile
    aside = view.first_tile if follower.table.rules.countdown else None
    return Evidence(rules, seat, hand, followed, follower.misses, best, aside)


def _open_without_event(
    follower: Follower, seat: int, hand: list[Tile], events: list[Event]
) -> None:
    """Set a countdown's engine aside, or let the viewer lead if nothing has happened yet."""
    rules = follower.rules
    if follower.table.rules.countdown:
        follower.lay_engine(follower.countdown_engine())
    elif not events and rules.family == "train":
        raise InputError("Start the history with the engine and its holder: '2 engine 9-9'.")
    elif not events:
        best = max(hand, key=lambda tile: rank_as_lead(tile_code(tile)), default=Tile(0, 0))
        follower.seat_leader(seat, best if rules.tiles_choose_first else None)


def _check_hands(evidence: Evidence, held: int) -> None:
    if len(evidence.hand) != held:
        raise InputError(
            f"After this history seat {evidence.seat} holds {held} tiles, but the hand has"
            f" {len(evidence.hand)}. Give the hand as it is now, and every play and draw."
        )
    events = evidence.events
    if evidence.allows(len(events)):
        return
    if not events:
        raise IllegalMoveError(f"Seat {evidence.seat} cannot lead: a higher tile was dealt.")
    first = bisect_left(range(len(events)), True, key=lambda last: not evidence.allows(last))
    event = events[first]
    if first == 0 and evidence.best_dealt is not None:
        proof = f"nobody was dealt a tile that outranks {event.tile}"
    elif event.action == "play":
        proof = f"seat {event.seat} plays {event.tile} here"
    else:
        proof = f"seat {event.seat} has to {event.action} here"
    with naming(f"history[{first}]", event):
        raise IllegalMoveError(
            f"Given seat {evidence.seat}'s tiles and the draws and passes before it, there is no"
            f" deal in which {proof}."
        )


def _end_chain(follower: Follower, evidence: Evidence) -> None:
    """No event marks the end of an opening chain, so one that ends the history is judged here.

    The viewer's own is over if nothing fits. That of the seat before is over if it can be.
    """
    viewer, mover, now = evidence.seat, follower.table.turn, len(evidence.events)
    if follower.in_chain and viewer in (mover, (mover + 1) % evidence.rules.players):
        ended = replace(evidence, misses=[*evidence.misses, follower.miss(now)])
        if ended.allows(now):
            follower.go_without_move(now, state.END_CHAIN)
