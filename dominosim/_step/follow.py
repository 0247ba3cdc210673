"""Following a round from its events, on the engine's table and with no hand known."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from dominosim._engine import state
from dominosim._errors import IllegalMoveError
from dominosim._rules import Rules
from dominosim._step.codes import bits, move_code, tile_code, tiles_from, tiles_record
from dominosim._step.kernels import action_if_stuck, engine_set_aside, set_table, show_event
from dominosim._step.memory import address_of
from dominosim._step.pieces import Event, Move, Tile
from dominosim._step.position import new_desk
from dominosim._step.view import View


class Miss(NamedTuple):
    """Just before event number `before`, a seat held no tile with any of these numbers."""

    before: int
    seat: int
    numbers: frozenset[int]


@contextmanager
def naming(where: str, event: Event) -> Iterator[None]:
    """Add the event to any complaint about it."""
    try:
        yield
    except IllegalMoveError as error:
        raise IllegalMoveError(f"{where}, '{event}', cannot have happened. {error}") from None


class Follower:
    """Raises IllegalMoveError at an event that the public table rules out."""

    def __init__(
        self, rules: Rules, round: int, scores: Sequence[int], outs: Sequence[int]
    ) -> None:
        self.rules, self.desk = rules, new_desk(rules)
        self.table = self.desk.shown.table
        self.table.round = round
        self.table.score[: rules.players] = scores
        self.table.outs[: rules.players] = outs
        self.misses: list[Miss] = []

    def countdown_engine(self) -> Event:
        number = engine_set_aside(address_of(self.table))
        return Event(state.NOBODY, "engine", number, number)

    def lay_engine(self, event: Event) -> None:
        if self.table.rules.countdown:
            if event != self.countdown_engine():
                raise IllegalMoveError(
                    f"Round {self.table.round} starts with '{self.countdown_engine()}',"
                    " which no seat lays. Check the number of the round."
                )
        elif event.action != "engine" or event.a != event.b or event.seat == state.NOBODY:
            raise IllegalMoveError(
                "The round starts with the highest double that was dealt, as in '2 engine 9-9'."
            )
        else:
            self.check_bounds(event)
        set_table(address_of(self.desk.shown), event.seat, tile_code(Tile(event.a, event.b)))

    def seat_leader(self, seat: int, forced: Tile | None) -> None:
        due = self.table.round % self.rules.players
        if self.rules.options["lead"] == "rotate" and seat != due:
            raise IllegalMoveError(f"With lead=rotate, seat {due} leads round {self.table.round}.")
        tile = state.NO_TILE if forced is None else tile_code(forced)
        set_table(address_of(self.desk.shown), seat, tile)

    def check_bounds(self, event: Event) -> None:
        if event.seat not in range(self.rules.players):
            raise IllegalMoveError(f"The seats are 0 to {self.rules.players - 1}.")
        if max(event.a, event.b) > self.table.rules.highest:
            raise IllegalMoveError(f"The set is double-{self.table.rules.highest}.")

    def view(self, seat: int, hand: state.Tiles) -> View:
        return View(self.rules, self.desk.shown, seat, hand)

    @property
    def in_chain(self) -> bool:
        return self.table.ending == state.PLAYING and self.table.layout.chain > 0

    def miss(self, before: int) -> Miss:
        """What it would prove if the mover had no move now."""
        ends = self.table.layout.end
        return Miss(before, self.table.turn, frozenset(ends[p] for p in bits(self.table.playable)))

    def go_without_move(self, before: int, action: int) -> None:
        self.misses.append(self.miss(before))
        show_event(address_of(self.desk.shown), action, 0)

    def follow(self, index: int, event: Event) -> Event:
        """Follow a draw, play or pass, and return it with its place and points filled in."""
        if event.action not in ("draw", "play", "pass"):
            raise IllegalMoveError("Only a play, a draw or a pass can come here.")
        self.check_bounds(event)
        if self.table.ending != state.PLAYING:
            raise IllegalMoveError(f"The round is over ({state.ENDINGS[self.table.ending]}).")
        if self.in_chain and event.seat != self.table.turn:
            self.go_without_move(index, state.END_CHAIN)
        if event.seat != self.table.turn:
            raise IllegalMoveError(f"It is seat {self.table.turn}'s turn.")
        if event.tile in tiles_from(self.table.layout.tiles, self.table.rules.highest):
            raise IllegalMoveError("That tile is on the table already.")
        if event.action == "play":
            return self._play(event)
        self.go_without_move(index, self._stuck_action(event))
        return event

    def _play(self, event: Event) -> Event:
        wanted = Move(event.a, event.b, event.place)
        move = self.view(event.seat, tiles_record([wanted.tile]))._find(wanted)[1]
        points = show_event(address_of(self.desk.shown), state.PLAY, move_code(move))
        if event.points not in (0, points):
            raise IllegalMoveError(f"That play scores {points}.")
        return Event(event.seat, "play", move.a, move.b, move.place, points)

    def _stuck_action(self, event: Event) -> int:
        if not self.table.layout.laid:
            raise IllegalMoveError("A round starts with a play.")
        action = action_if_stuck(address_of(self.table))
        if action == state.END_CHAIN:
            raise IllegalMoveError("An opening chain ends with neither a draw nor a pass.")
        if state.ACTIONS[action] != event.action:
            raise IllegalMoveError(f"With no move here, the seat has to {state.ACTIONS[action]}.")
        return action
