"""A round as far as chance and the players have decided it.

A `Game` deals and draws by itself. So a round's game is played from the tiles that chance has
given, and the first draw that it makes beyond those marks a chance node.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyspiel

from dominosim._base.errors import IllegalMoveError
from dominosim._base.pieces import Event, Move, Tile
from dominosim._game.game import Game, Position, View
from dominosim.rl.openspiel._rules import NumberedRules, number_of

CHANCE, TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)

Step = tuple[int, int]  # a player, and their action


@dataclass(frozen=True)
class Opening:
    """What is known before the deal."""

    number: int = 0
    scores: tuple[int, ...] | None = None
    outs: tuple[int, ...] | None = None
    leader: int | None = 0  # None until the lot is cast, and 0 where the rules or tiles decide
    forced_lead: bool | None = None
    past: str = ""  # the earlier rounds, with all their tiles shown


@dataclass(frozen=True)
class Round:
    rules: NumberedRules
    opening: Opening
    dealt: tuple[Tile, ...] = ()  # hand after hand
    drawn: tuple[Tile, ...] = ()
    plays: tuple[Move, ...] = ()
    luck: np.random.Generator | None = None  # for resampling, if it is not to be the caller's

    @classmethod
    def fitting(cls, rules: NumberedRules, view: View, rng: np.random.Generator) -> Self:
        """A random round that a seat could have this view of."""
        world = view.sample(rng)
        position = next(iter(world.finished_rounds), world)
        hands, events = [set(hand) for hand in position.hands], position.history
        for event in reversed(events):
            if event.tile and event.seat in range(rules.players):
                hands[event.seat] ^= {event.tile}
        plays = tuple(Move(e.a, e.b, e.place) for e in events if e.action == "play")
        drawn = tuple(Tile(e.a, e.b) for e in events if e.action == "draw")
        first = events[0].seat if events else view.turn
        leader = 0 if rules.is_train or view.forced_lead else first
        opening = Opening(view.round, view.start_scores, view.outs, leader, view.forced_lead)
        return cls(rules, opening, tuple(t for hand in hands for t in sorted(hand)), drawn, plays)

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def resampled(self, seat: int, rng: np.random.Generator) -> "Round":
        """One that looks the same to a seat. Unlike its view, the seat recalls what it drew."""
        other, size = self.fitting(self.rules, self.game.view(seat), rng), self.rules.hand
        dealt = (*other.dealt[: seat * size], *self.hand(seat), *other.dealt[(seat + 1) * size :])
        drawers = [event.seat for event in self.events if event.action == "draw"]
        draws = zip(drawers, self.drawn, other.drawn, strict=True)
        drawn = tuple(real if drawer == seat else sampled for drawer, real, sampled in draws)
        return replace(self, dealt=dealt, drawn=drawn)

    def hand(self, seat: int) -> tuple[Tile, ...]:
        """As it was dealt."""
        return self.dealt[seat * self.rules.hand : (seat + 1) * self.rules.hand]

    @property
    def is_dealt(self) -> bool:
        return len(self.dealt) == self.rules.players * self.rules.hand

    @cached_property
    def game(self) -> Game:
        rules, opening = self.rules, self.opening
        game = Game.from_deal(
            rules.preset,
            [*map(self.hand, range(rules.players))],
            self.drawn,
            leader=opening.leader or 0,
            scores=opening.scores,
            options=rules.options,
            round=opening.number,
            outs=opening.outs,
            forced_lead=opening.forced_lead,
        )
        for move in self.plays:
            game.play(move)
        return game

    @property
    def position(self) -> Position:
        return next(iter(self.game.finished_rounds), self.game)

    @cached_property
    def _history(self) -> tuple[tuple[Event, ...], bool]:
        """The events so far, and whether chance has a draw to decide."""
        events = self.position.history if self.is_dealt else ()
        draws = [index for index, event in enumerate(events) if event.action == "draw"]
        undecided = draws[len(self.drawn) :]
        return (events[: undecided[0]], True) if undecided else (events, False)

    @property
    def events(self) -> tuple[Event, ...]:
        return self._history[0]

    @cached_property
    def player(self) -> int:
        if not self.is_dealt or self._history[1]:
            return CHANCE
        return TERMINAL if (turn := self.position.turn) is None else turn

    @cached_property
    def moves(self) -> dict[int, Move]:
        return {self.rules.action(self.player, move): move for move in self.game.moves}

    @cached_property
    def chances(self) -> dict[int, float]:
        """An outcome is the number of a tile or, after those, of the seat that wins the lot."""
        rules = self.rules
        if self.opening.leader is None:
            return {len(rules.tiles) + seat: 1 / rules.players for seat in range(rules.players)}
        taken = {*self.dealt, *self.drawn}
        free = [tile for tile in rules.in_play(self.opening.number) if tile not in taken]
        if self.is_dealt:
            return {number_of(tile): 1 / len(free) for tile in free}
        return {number_of(tile): p for tile, p in rules.next_dealt(free, self.dealt).items()}

    def after(self, action: int) -> "Round":
        """The round after a legal action, or the next if that ends it."""
        tiles = self.rules.tiles
        if action not in (legal := self.chances if self.player == CHANCE else self.moves):
            raise IllegalMoveError(f"Action {action} is not one of the legal {sorted(legal)}.")
        if self.player != CHANCE:
            after = replace(self, plays=(*self.plays, self.moves[action]))
            vars(after)["game"] = self.game.copy()  # quicker than playing it all again
            after.game.play(self.moves[action])
        elif self.opening.leader is None:
            after = replace(self, opening=replace(self.opening, leader=action - len(tiles)))
        elif self.is_dealt:
            after = replace(self, drawn=(*self.drawn, tiles[action]))
        else:
            after = replace(self, dealt=(*self.dealt, tiles[action]))
        if after.player == TERMINAL and not after.position.over:
            return Round(self.rules, after.next_opening(), luck=self.luck)
        return after

    def next_opening(self) -> Opening:
        """The game has dealt the next round by itself, and so shows who leads, but for a lot."""
        ended, game, option = self.position, self.game, self.rules.options.get
        follows = next(iter(game.finished_rounds[1:]), game)
        after_block = option("lead") == "winner" and ended.ending == "blocked"
        by_lot = option("after_block" if after_block else "lead") == "lot"
        leader = 0 if self.rules.is_train or follows.forced_lead else None if by_lot else game.turn
        past = f"{self.text(None)}\n"
        return Opening(ended.round + 1, ended.scores, ended.outs, leader, follows.forced_lead, past)

    def steps(self) -> list[Step]:
        """Those from its first tile on."""
        steps = [(CHANCE, number_of(tile)) for tile in self.dealt]
        for event in self.events:
            if event.action == "draw":
                steps.append((CHANCE, number_of(Tile(event.a, event.b))))
            elif event.action == "play":
                move = Move(event.a, event.b, event.place)
                steps.append((event.seat, self.rules.action(event.seat, move)))
        return steps

    def text(self, seat: int | None) -> str:
        """All that a seat has seen since the game began, or all that has happened."""
        opening, seats = self.opening, range(self.rules.players) if seat is None else [seat]
        lines = [f"round {opening.number}, from {opening.scores}"] if opening.number else []
        lines += [f"seat {each} gets {' '.join(map(str, self.hand(each)))}" for each in seats]
        for event in self.events:
            hidden = event.action == "draw" and event.seat not in seats
            lines.append(f"seat {event.seat} draws" if hidden else str(event))
        if self.player >= 0:
            lines.append(f"seat {self.player} to move")
        elif not self.is_dealt and opening.leader:
            lines.append(f"seat {opening.leader} to lead")
        return opening.past + "; ".join(lines)
