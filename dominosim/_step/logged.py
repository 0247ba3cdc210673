"""Playing a logged game back from its `moves` rows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from dominosim._engine import state
from dominosim._errors import IllegalMoveError
from dominosim._rules import Rules
from dominosim._step.codes import tile_code
from dominosim._step.follow import Follower, naming
from dominosim._step.kernels import change_hand, close_round, rank_as_lead
from dominosim._step.memory import address_of, clone
from dominosim._step.pieces import Event, Tile, as_event
from dominosim._step.position import Position


def logged_positions(
    rules: Rules, moves: Mapping[str, Any]
) -> Iterator[tuple[Event | None, Position]]:
    """Each event of one game with the position after it, from columns as in `Batch.tables`.

    A round starts with its deal: its event is the engine, or None in a line game. Raises
    IllegalMoveError, naming the row, if the rows break the rules or stop early.
    """
    rows = zip(*(moves[name].tolist() for name in ("round_id", *Event._fields)), strict=True)
    scores = outs = (0,) * rules.players
    over = False
    for number, (_, group) in enumerate(groupby(rows, key=lambda row: row[0])):
        if over:
            raise IllegalMoveError(f"Round {number} comes after the end of the game.")
        events = [as_event(Event(row[1], state.ACTIONS[row[2]], *row[3:])) for row in group]
        for event, position in _LoggedRound(rules, number, scores, outs).positions(events):
            yield event, position
            scores, outs, over = position.scores, position.outs, position.over
    if not over:
        raise IllegalMoveError("The moves stop before the end of the game.")


class _LoggedRound(Follower):
    """A follower that knows the hands too."""

    def positions(self, events: Sequence[Event]) -> Iterator[tuple[Event | None, Position]]:
        self._taken: set[Tile] = set()
        dealt = self.rules.players * self.table.rules.hand
        for step, event in enumerate(events):
            with naming(f"Step {step} of round {self.table.round}", event):
                if step < dealt:
                    self._deal(event)
                    continue
                if step == dealt:
                    self._open(event)
                    yield event if self.table.rules.train else None, self._position()
                if step > dealt or not self.table.rules.train:
                    yield self._follow_with_hand(step, event), self._position()
        if self.table.ending == state.PLAYING or len(events) <= dealt:
            raise IllegalMoveError(f"The moves of round {self.table.round} stop before its end.")

    def _position(self) -> Position:
        return Position(self.rules, clone(self.desk))

    def _hand(self, seat: int) -> tuple[Tile, ...]:
        return Position(self.rules, self.desk).hands[seat]

    def _change_hand(self, event: Event, gained: bool) -> None:
        tile = event.tile
        if tile is None or (tile in self._taken if gained else tile not in self._hand(event.seat)):
            raise IllegalMoveError(f"That tile is not in the {'boneyard' if gained else 'hand'}.")
        self._taken.add(tile)
        hand = self.desk.dealer.hidden.hands[event.seat]
        change_hand(address_of(hand), tile_code(tile), gained)

    def _deal(self, event: Event) -> None:
        self.check_bounds(event)
        if event.action != "deal" or len(self._hand(event.seat)) == self.table.rules.hand:
            raise IllegalMoveError(f"Each seat is first dealt {self.table.rules.hand} tiles.")
        self._change_hand(event, gained=True)

    def _open(self, event: Event) -> None:
        best = max(self._taken, key=lambda tile: rank_as_lead(tile_code(tile)))
        if self.rules.family == "line":
            self.check_bounds(event)
            self.seat_leader(event.seat, best if self.rules.options["lead"] == "double" else None)
            return
        self.lay_engine(event)
        if event.seat != state.NOBODY:
            if event.tile != best:
                raise IllegalMoveError(f"The highest double dealt is {best}.")
            self._change_hand(event, gained=False)
        elif event.tile in self._taken:
            raise IllegalMoveError("That tile was dealt.")

    def _follow_with_hand(self, step: int, event: Event) -> Event:
        known = len(self.misses)
        followed = self.follow(step, event)
        for miss in self.misses[known:]:
            if any(miss.numbers.intersection(tile) for tile in self._hand(miss.seat)):
                raise IllegalMoveError(f"Seat {miss.seat} holds a tile that it has to play.")
        if event.action != "pass":
            self._change_hand(event, gained=event.action == "draw")
        if event.action == "draw":
            self.desk.dealer.hidden.pile[self.table.boneyard] = tile_code(Tile(event.a, event.b))
        if self.table.ending != state.PLAYING:
            close_round(address_of(self.desk))
        return followed
