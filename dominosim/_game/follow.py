"""Following a round from its events, on the engine's table and with no hand known."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from dominosim._base.errors import IllegalMoveError
from dominosim._base.pieces import Event, Move, Tile
from dominosim._engine.records import (
    ACTIONS,
    END_CHAIN,
    ENDINGS,
    NO_TILE,
    NOBODY,
    PLAY,
    PLAYING,
    Tiles,
)
from dominosim._engine.rules import MAX_PLACES, Rules
from dominosim._game.codes import move_code, tile_code, tiles_from, tiles_record
from dominosim._game.legality import find_move
from dominosim._game.memory import address_of
from dominosim._game.steps import (
    action_if_stuck,
    engine_set_aside,
    new_state,
    set_table,
    show_event,
    show_listed_play,
)
from dominosim._game.table import SeatTable


@lru_cache(maxsize=4096)
def _code_of(play: Event) -> int:
    return move_code(Move(play.a, play.b, play.place))


def impossible(where: str, event: Event, error: IllegalMoveError) -> IllegalMoveError:
    return IllegalMoveError(f"{where}, '{event}', cannot have happened. {error}")


@contextmanager
def naming(where: str, event: Event) -> Iterator[None]:
    """Add the event to any complaint about it."""
    try:
        yield
    except IllegalMoveError as error:
        raise impossible(where, event, error) from None


class Follower:
    """Raises IllegalMoveError at an event that the public table rules out."""

    def __init__(
        self, rules: Rules, round: int, scores: Sequence[int] = (), outs: Sequence[int] = ()
    ) -> None:
        self.rules, self.state = rules, new_state(rules)
        self.table = self.state.shown.table
        self.table.round = round
        self.table.score[: len(scores)] = scores
        self.table.outs[: len(outs)] = outs

    def countdown_engine(self) -> Event:
        number = engine_set_aside(address_of(self.table))
        return Event(NOBODY, "engine", number, number)

    def lay_engine(self, event: Event) -> None:
        if self.rules.set_aside:
            if event != self.countdown_engine():
                raise IllegalMoveError(
                    f"Round {self.table.round} starts with '{self.countdown_engine()}',"
                    " which no seat lays. Check the number of the round."
                )
        elif event.action != "engine" or event.a != event.b or event.seat == NOBODY:
            raise IllegalMoveError(
                "The round starts with the highest double that was dealt, as in '2 engine 9-9'."
            )
        else:
            self.check_bounds(event)
        set_table(address_of(self.state.shown), event.seat, tile_code(Tile(event.a, event.b)))

    def seat_leader(self, seat: int, forced: Tile | None) -> None:
        if (due := self.rules.due_leader(self.table.round)) not in (None, seat):
            raise IllegalMoveError(f"With lead=rotate, seat {due} leads round {self.table.round}.")
        tile = NO_TILE if forced is None else tile_code(forced)
        set_table(address_of(self.state.shown), seat, tile)

    def check_bounds(self, event: Event) -> None:
        if event.seat not in range(self.rules.players):
            raise IllegalMoveError(f"The seats are 0 to {self.rules.players - 1}.")
        if max(event.a, event.b) > self.table.rules.highest:
            raise IllegalMoveError(f"The set is double-{self.table.rules.highest}.")

    def view(self, seat: int, hand: Tiles) -> SeatTable:
        return SeatTable(self.rules, self.state.shown, seat, hand)

    @property
    def in_chain(self) -> bool:
        return self.table.ending == PLAYING and self.table.layout.chain > 0

    def go_without_move(self, action: int) -> None:
        show_event(address_of(self.state.shown), action, 0)

    def follow(self, event: Event) -> Event:
        """Follow a draw, play or pass, and return it with its place and points filled in."""
        if event.action not in ("draw", "play", "pass"):
            raise IllegalMoveError("Only a play, a draw or a pass can come here.")
        self.check_bounds(event)
        # Most plays are written just as the engine lists them, which is far quicker to check.
        if event.action == "play" and not event.points and 0 <= event.place < MAX_PLACES:
            code = _code_of(event)
            if (points := show_listed_play(address_of(self.state.shown), event.seat, code)) >= 0:
                return event._replace(points=points) if points else event
        if self.in_chain and event.seat != self.table.turn:
            self.go_without_move(END_CHAIN)
        if self.table.ending != PLAYING:
            raise IllegalMoveError(f"The round is over ({ENDINGS[self.table.ending]}).")
        if event.seat != self.table.turn:
            raise IllegalMoveError(f"It is seat {self.table.turn}'s turn.")
        laid = self.table.layout.tiles
        if event.tile and event.tile in tiles_from(laid, self.table.rules.highest):
            raise IllegalMoveError("That tile is on the table already.")
        if event.action == "play":
            return self._play(event)
        self.go_without_move(self._stuck_action(event))
        return event

    def _play(self, event: Event) -> Event:
        wanted = Move(event.a, event.b, event.place)
        move = find_move(self.view(event.seat, tiles_record([wanted.tile])), wanted)[1]
        points = show_event(address_of(self.state.shown), PLAY, move_code(move))
        if event.points not in (0, points):
            raise IllegalMoveError(f"That play scores {points}.")
        return Event(event.seat, "play", move.a, move.b, move.place, points)

    def _stuck_action(self, event: Event) -> int:
        if not self.table.layout.laid:
            raise IllegalMoveError("A round starts with a play.")
        action = action_if_stuck(address_of(self.table))
        if action == END_CHAIN:
            raise IllegalMoveError("An opening chain ends with neither a draw nor a pass.")
        if ACTIONS[action] != event.action:
            raise IllegalMoveError(f"With no move here, the seat has to {ACTIONS[action]}.")
        return action
