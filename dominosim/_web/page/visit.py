"""A person's game against bots, and the games that a server keeps."""

import secrets
import sys
import threading
from collections import OrderedDict, deque
from collections.abc import Sequence

from dominosim._base.errors import AgentError, IllegalMoveError
from dominosim._game.game import Game, Position
from dominosim._players.player import Player
from dominosim._render.snapshot import YOU

PERSON = 0  # the seat
MAX_GAMES = 200
MAX_UNDOS = 20
_NAMES = (YOU, "Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus")


class Visit:
    """Hold `lock` to read or change it. `version` counts its changes."""

    def __init__(self, game: Game, opponents: Sequence[Player], seed: int) -> None:
        self.game, self.seed = game, seed
        self.bots = dict(enumerate(opponents, PERSON + 1))
        self.names = _NAMES[: game.players]
        self.version, self.lock = 0, threading.Lock()
        self._rounds_seen = 0
        self._earlier: deque[Game] = deque(maxlen=MAX_UNDOS)

    @property
    def position(self) -> Position:
        """A round that has ended stays on the table until the person asks for the next."""
        return next(iter(self.game.finished_rounds[self._rounds_seen :]), self.game)

    @property
    def bot_to_move(self) -> Player | None:
        turn = self.position.turn
        return None if turn is None else self.bots.get(turn)

    @property
    def can_undo(self) -> bool:
        """Never once the hands have been shown."""
        return bool(self._earlier) and self.position.ending is None

    def play(self, move: str) -> None:
        if self.position.turn != PERSON:
            raise IllegalMoveError("It is not your turn.")
        before = self.game.copy()
        self.game.play(move)
        self._earlier.append(before)

    def undo(self) -> None:
        if not self.can_undo:
            raise IllegalMoveError("There is no move of yours in play to take back.")
        self.game = self._earlier.pop()

    def advance(self) -> None:
        """Have a bot make one play."""
        if (bot := self.bot_to_move) is None:
            raise IllegalMoveError("It is no bot's turn.")
        try:
            self.game.play(self.game.ask(bot))
        except AgentError as error:
            print(f"Error: {error}", file=sys.stderr)  # and no further: it may name hidden tiles
            raise AgentError(f"{bot.label} failed. The server has printed why.") from None

    def deal(self) -> None:
        if self.position.ending is None or self.position.over:
            raise IllegalMoveError("There is no round to deal now.")
        self._rounds_seen += 1
        self._earlier.clear()


class Visits:
    """When it is full, a new game takes the place of the one that has lain idle longest."""

    def __init__(self) -> None:
        self._by_key: OrderedDict[str, Visit] = OrderedDict()

    def add(self, visit: Visit) -> str:
        self._by_key[key := secrets.token_urlsafe(16)] = visit
        if len(self._by_key) > MAX_GAMES:
            self._by_key.popitem(last=False)
        return key

    def get(self, key: str) -> Visit | None:
        if key in self._by_key:
            self._by_key.move_to_end(key)
        return self._by_key.get(key)
