"""A logged game, played back from its `moves` rows into a sequence of positions."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any, overload

import numpy as np

from dominosim._base.errors import IllegalMoveError
from dominosim._base.inputs import Count, parse_count
from dominosim._base.pieces import Event, Tile, as_event
from dominosim._engine.records import ACTIONS, END_CHAIN, NOBODY, PLAYING
from dominosim._engine.rules import Rules
from dominosim._game.codes import tile_code
from dominosim._game.follow import Follower, naming
from dominosim._game.game import Position
from dominosim._game.memory import address_of, clone
from dominosim._game.steps import change_hand, close_round, rank_as_lead
from dominosim._render.snapshot import short_name


def logged_positions(
    rules: Rules, moves: Mapping[str, Any]
) -> Iterator[tuple[Event | None, Position]]:
    """Each event of one game with the position after it, from columns as in `Batch.tables`.

    A round starts with its deal: its event is the engine, or None in a line game. Raises
    IllegalMoveError, naming the row, if the rows break the rules or stop early.
    """
    rows = zip(*(moves[name].tolist() for name in ("round_id", *Event._fields)), strict=True)
    scores = outs = (0,) * rules.players
    over = blocked = tied = False
    for number, (_, group) in enumerate(groupby(rows, key=lambda row: row[0])):
        if over:
            raise IllegalMoveError(f"Round {number} comes after the end of the game.")
        events = [as_event(Event(row[1], ACTIONS[row[2]], *row[3:])) for row in group]
        logged = _LoggedRound(rules, number, scores, outs)
        forced = rules.lead_is_forced(number == 0, blocked, tied)
        for event, position in logged.positions(events, forced):
            yield event, position
            scores, outs, over = position.scores, position.outs, position.over
        blocked, tied = position.ending == "blocked", logged.table.layout.tied
    if not over:
        raise IllegalMoveError("The moves stop before the end of the game.")


class _LoggedRound(Follower):
    """A follower that knows the hands too."""

    def positions(
        self, events: Sequence[Event], forced: bool
    ) -> Iterator[tuple[Event | None, Position]]:
        self._taken: set[Tile] = set()
        dealt = self.rules.players * self.table.rules.hand
        for step, event in enumerate(events):
            with naming(f"Step {step} of round {self.table.round}", event):
                if step < dealt:
                    self._deal(event)
                    continue
                if step == dealt:
                    self._open(event, forced)
                    yield event if self.rules.has_engine else None, self._position()
                if step > dealt or not self.rules.has_engine:
                    yield self._follow_with_hand(event), self._position()
        if self.table.ending == PLAYING or len(events) <= dealt:
            raise IllegalMoveError(f"The moves of round {self.table.round} stop before its end.")

    def _position(self) -> Position:
        return Position(self.rules, clone(self.state))

    def _hand(self, seat: int) -> tuple[Tile, ...]:
        return Position(self.rules, self.state).hands[seat]

    def _change_hand(self, event: Event, gained: bool) -> None:
        tile = event.tile
        if tile is None or (tile in self._taken if gained else tile not in self._hand(event.seat)):
            raise IllegalMoveError(f"That tile is not in the {'boneyard' if gained else 'hand'}.")
        self._taken.add(tile)
        hand = self.state.dealer.hidden.hands[event.seat]
        change_hand(address_of(hand), tile_code(tile), gained)

    def _deal(self, event: Event) -> None:
        self.check_bounds(event)
        if event.action != "deal" or len(self._hand(event.seat)) == self.table.rules.hand:
            raise IllegalMoveError(f"Each seat is first dealt {self.table.rules.hand} tiles.")
        self._change_hand(event, gained=True)

    def _open(self, event: Event, forced: bool) -> None:
        best = max(self._taken, key=lambda tile: rank_as_lead(tile_code(tile)))
        if not self.rules.has_engine:
            self.check_bounds(event)
            if self.table.round == 0:
                self.table.score[: self.rules.players] = self.rules.opening_scores(event.seat)
            self.seat_leader(event.seat, best if forced else None)
            return
        self.lay_engine(event)
        if event.seat != NOBODY:
            if event.tile != best:
                raise IllegalMoveError(f"The highest double dealt is {best}.")
            self._change_hand(event, gained=False)
        elif event.tile in self._taken:
            raise IllegalMoveError("That tile was dealt.")

    def _mover_can_play(self) -> bool:
        return bool(Position(self.rules, self.state).view().moves)

    def go_without_move(self, action: int) -> None:
        if self._mover_can_play():
            raise IllegalMoveError(f"Seat {self.table.turn} holds a tile that it has to play.")
        super().go_without_move(action)

    def _follow_with_hand(self, event: Event) -> Event:
        followed = self.follow(event)
        if event.action != "pass":
            self._change_hand(event, gained=event.action == "draw")
        if event.action == "draw":
            self.state.dealer.hidden.pile[self.table.boneyard] = tile_code(Tile(event.a, event.b))
        # No row marks the end of an opening chain, but the hand shows that the turn has moved on.
        if self.in_chain and not self._mover_can_play():
            self.go_without_move(END_CHAIN)
        if self.table.ending != PLAYING:
            close_round(address_of(self.state))
        return followed


class PlayedGame(Sequence[Position]):
    """What a `Replay` is, less the ways to print it. It steps only as far as it is asked to."""

    def __init__(
        self,
        rules: Rules,
        moves: Mapping[str, Any],
        game_id: int,
        agents: tuple[str, ...],
        source: str,
    ) -> None:
        self.game_id, self.agents, self.source = game_id, agents, source
        self._rules, self._moves = rules, moves
        # A game of 1,000 rounds has gigabytes of positions, so one round's are kept at a time.
        self._kept: list[Position] = []

    @property
    def rounds(self) -> int:
        """How many rounds the game had."""
        return int(np.count_nonzero(np.diff(self._moves["round_id"]))) + 1

    def at(self, round: Count, step: Count | None = None) -> Position:
        """The position after a row of the `moves` table; without `step`, at the round's end."""
        positions = self._round(parse_count(round, "round", 0, self.rounds - 1))
        if step is None:
            return positions[-1]
        first = step_of(positions[0])
        # All the rows of the deal lead to the round's first position.
        return positions[max(0, parse_count(step, "step", 0, step_of(positions[-1])) - first)]

    def __iter__(self) -> Iterator[Position]:
        names = tuple(map(short_name, self.agents))
        for _, position in logged_positions(self._rules, self._moves):
            position._names = names
            yield position

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Position: ...
    @overload
    def __getitem__(self, index: slice) -> list[Position]: ...
    def __getitem__(self, index: int | slice) -> Position | list[Position]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"The game has {len(self)} positions, so there is none at {index}.")
        index %= len(self)
        number = bisect_right(self._starts, index) - 1
        return self._round(number)[index - self._starts[number]]

    @cached_property
    def _starts(self) -> list[int]:
        """The index of each round's first position, and then the number of positions."""
        return [0, *accumulate(map(len, self._each_round()))]

    def _each_round(self) -> Iterator[list[Position]]:
        for _, positions in groupby(self, lambda position: position.round):
            self._kept = list(positions)
            yield self._kept

    def _round(self, number: int) -> list[Position]:
        if self._kept and self._kept[0].round == number:
            return self._kept
        return next(each for each in self._each_round() if each[0].round == number)


def step_of(position: Position) -> int:
    """The `step` of the last row of the `moves` table that led to a position."""
    return position.players * int(position.options["hand"]) + len(position.history) - 1
