"""Following a game from Python, one event at a time."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from dominosim._base.pieces import Event, Tile
from dominosim._engine.records import NO_TILE, set_rules
from dominosim._engine.rules import Rules
from dominosim._game.bindings.codes import move_from, tile_code
from dominosim._game.bindings.memory import address_of, blank, clone
from dominosim._game.history.causes import ACTION_WORDS, Causes
from dominosim._game.table import SeatTable
from dominosim._inference.history import faults
from dominosim._inference.history.follow import (
    NO_POINTS,
    Step,
    add_certain_pass,
    follow_step,
    reach_next_round,
)
from dominosim._inference.history.follower import (
    EITHER,
    FORCED,
    FREE,
    FollowerState,
    start_following,
    start_play,
)
from dominosim._jit.decorators import kernel
from dominosim._jit.intrinsics import at_address, on_stack

StepFields = tuple[int, int, int, int, int, int]

_ACTION_CODES = {word: code for code, word in ACTION_WORDS.items()}
follower_at, _new_step = at_address(FollowerState), on_stack(Step)


@kernel
def _start(follower: int, round: int) -> None:
    start_following(follower_at(follower), round)


@kernel
def _start_play(follower: int, seat: int, tile: int) -> int:
    return start_play(follower_at(follower), seat, tile)


@kernel
def _follow(follower: int, fields: StepFields) -> int:
    step = _new_step()
    step.seat, step.action, step.a, step.b, step.place, step.points = fields
    return follow_step(follower_at(follower), step)


@kernel
def _next_round(follower: int) -> int:
    return reach_next_round(follower_at(follower))


@kernel
def _add_pass(follower: int) -> bool:
    return add_certain_pass(follower_at(follower))


def step_fields(event: Event) -> StepFields:
    """A play that is written with no points need not have scored none."""
    points = NO_POINTS if event.action == "play" and not event.points else event.points
    return event.seat, _ACTION_CODES[event.action], event.a, event.b, event.place, points


def lead_told(forced: bool | None) -> int:
    return EITHER if forced is None else FORCED if forced else FREE


@lru_cache(maxsize=64)
def blank_follower(rules: Rules) -> FollowerState:
    """To be copied. It holds all that the kernels need of the rules."""
    follower, forced = blank(FollowerState), rules.lead_is_forced
    set_rules(follower.game.shown.table.rules, rules)
    leads, out, block = follower.leads, forced(False, False), forced(False, True)
    leads.has_engine, leads.rotate = rules.has_engine, rules.due_leader(0) is not None
    leads.first = lead_told(forced(True, False))
    leads.later = lead_told(out) | lead_told(block) | lead_told(forced(False, True, tied=True))
    leads.often_in_doubt = out != block
    return follower


class Follower:
    """A game from one of its rounds on. A hand that is not dealt is unknown.

    It raises IllegalMoveError, or InputError for the scores, with the bare cause, and is then of
    no more use. An `informal` one is for a person's account: see `LogReader`.
    """

    def __init__(
        self, rules: Rules, round: int = 0, informal: bool = False, names: Sequence[str] = ()
    ) -> None:
        self._record = record = clone(blank_follower(rules))
        self._address, self._causes = address_of(record), Causes(rules, record, names)
        self.state, self.table, record.informal = record.game, record.game.shown.table, informal
        _start(self._address, round)

    def deal(self, seat: int, tiles: Iterable[Sequence[int]]) -> None:
        for a, b in tiles:
            self.follow(Event(seat, "deal", a, b))

    def set_scores(self, scores: Sequence[int]) -> None:
        """By seat, as the round begins."""
        for seat, score in enumerate(scores):
            self.follow(Event(seat, "score", points=score))

    def start_play(self, seat: int, tile: Tile | None = None, forced: bool | None = None) -> None:
        """Set the table for the first turn, as a first event by that seat, of that tile, would."""
        self._record.lead = lead_told(forced)
        self._check(_start_play(self._address, seat, tile_code(tile) if tile else NO_TILE))

    def follow(self, event: Event) -> Event:
        """Return the event with a play's place and points filled in."""
        self._check(_follow(self._address, step_fields(event)), event)
        if event.action != "play":
            return event
        view, move = self.state.shown, move_from(self._record.move)
        # All that can come after it is the end of a chain, and neither scores.
        points = view.history[view.events - 1].points
        return Event(event.seat, "play", move.a, move.b, move.place, points)

    def next_round(self) -> None:
        while (fault := _next_round(self._address)) == faults.IMPLIED:
            pass
        self._check(fault)

    def finish(self) -> None:
        """At the end of an informal account, add the passes that must have come next."""
        while _add_pass(self._address):
            pass

    def view_with(self, tile: Tile) -> SeatTable:
        """The mover's view. If their hand is unknown, it is taken to be this one tile."""
        return self._causes.view_with(tile)

    def _check(self, fault: int, event: Event | None = None) -> None:
        if fault:
            raise self._causes.error(fault, None if fault == faults.NO_DEAL_FITS else event)
