"""A person's game against bots, and the games that a server keeps."""

import secrets
import sys
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from dominosim._base.errors import AgentError, IllegalMoveError
from dominosim._game.game import Game, Position
from dominosim._players.player import Player
from dominosim._render.snapshot import YOU

PERSON = 0  # the seat
MAX_GAMES = 200
MAX_UNDOS = 20
STAND_IN = "greedy"  # it makes a move for a bot that has failed
_NAMES = (YOU, "Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus")


@dataclass(frozen=True, eq=False)
class Visit:
    """It never changes, so no thread waits for another. Each step gives the next `version`."""

    game: Game
    bots: Mapping[int, Player]  # by seat
    seed: int
    version: int = 0
    rounds_seen: int = 0
    earlier: tuple[Game, ...] = ()  # as it stood before each of the person's moves

    @property
    def names(self) -> tuple[str, ...]:
        return _NAMES[: self.game.players]

    @property
    def position(self) -> Position:
        """A round that has ended stays on the table until the person asks for the next."""
        return next(iter(self.game.finished_rounds[self.rounds_seen :]), self.game)

    @property
    def bot_to_move(self) -> Player | None:
        turn = self.position.turn
        return None if turn is None else self.bots.get(turn)

    @property
    def can_undo(self) -> bool:
        """Never once the hands have been shown."""
        return bool(self.earlier) and self.position.ending is None

    def play(self, move: str) -> "Visit":
        if self.position.turn != PERSON:
            raise IllegalMoveError("It is not your turn.")
        (game := self.game.copy()).play(move)
        return self._next(game=game, earlier=(*self.earlier, self.game)[-MAX_UNDOS:])

    def undo(self) -> "Visit":
        if not self.can_undo:
            raise IllegalMoveError("There is no move of yours in play to take back.")
        return self._next(game=self.earlier[-1], earlier=self.earlier[:-1])

    def advance(self, stand_in: str | None = None) -> "Visit":
        """Have a bot make one play, or another agent make it for the bot."""
        if (bot := self.bot_to_move) is None:
            raise IllegalMoveError("It is no bot's turn.")
        game = self.game.copy()
        try:
            game.play(game.ask(stand_in or bot))
        except AgentError as error:
            print(f"Error: {error}", file=sys.stderr)  # and no further: it may name hidden tiles
            raise AgentError(f"{bot.label} failed. The server has printed why.") from None
        return self._next(game=game)

    def deal(self) -> "Visit":
        if self.position.ending is None or self.position.over:
            raise IllegalMoveError("There is no round to deal now.")
        return self._next(rounds_seen=self.rounds_seen + 1, earlier=())

    def _next(self, **changes: Any) -> "Visit":
        return replace(self, version=self.version + 1, **changes)


class Visits:
    """When it is full, a new game takes the place of the one that has lain idle longest."""

    def __init__(self) -> None:
        self._by_key: OrderedDict[str, Visit] = OrderedDict()

    def add(self, visit: Visit) -> str:
        self._by_key[key := secrets.token_urlsafe(16)] = visit
        if len(self._by_key) > MAX_GAMES:
            self._by_key.popitem(last=False)
        return key

    def move_on(self, key: str, before: Visit, after: Visit) -> None:
        """A step is dropped if another has overtaken it, as an undo may a bot's move."""
        if self._by_key.get(key) is before:
            self._by_key[key] = after

    def get(self, key: str) -> Visit | None:
        if key in self._by_key:
            self._by_key.move_to_end(key)
        return self._by_key.get(key)
