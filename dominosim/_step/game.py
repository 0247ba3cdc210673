"""A game that is played one move at a time."""

import copy
from collections.abc import Mapping
from typing import Self

from dominosim._engine.configure import set_deal
from dominosim._errors import IllegalMoveError
from dominosim._inputs import parse_count, parse_seed
from dominosim._rules import resolve_rules
from dominosim._step.advice import Advice
from dominosim._step.codes import move_code, move_from
from dominosim._step.kernels import open_round, play_move
from dominosim._step.memory import address_of, clone
from dominosim._step.pieces import Event, Move, Tile
from dominosim._step.position import Position, new_desk

_MAX_DEAL = 2**53


class Game(Position):
    """Deal number `deal` of a seed, with the same tiles as in a run.

    Draws, passes and new rounds involve no choice and happen by themselves, so until the game is
    over the seat whose turn it is always has a move.
    """

    def __init__(
        self,
        rules: str,
        *,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        seed: int = 0,
        deal: int = 0,
    ) -> None:
        resolved = resolve_rules(rules, players, options)
        super().__init__(resolved, new_desk(resolved))
        self._restart(parse_seed(seed), parse_count(deal, "deal", low=0, high=_MAX_DEAL))

    @property
    def moves(self) -> tuple[Move, ...]:
        """The distinct legal moves of the seat whose turn it is."""
        moves = self._record.moves
        return tuple(map(move_from, moves.move[: moves.count]))

    @property
    def finished_rounds(self) -> tuple[Position, ...]:
        """The last position of each round that has ended."""
        return self._finished

    def play(self, move: Move | Tile | str) -> Event:
        """Play for the seat whose turn it is. An illegal move raises and changes nothing.

        The place may be left out when the tile has only one distinct move.
        """
        self._refuse_if_over()
        view = self.view()
        legal = view._find(move)[1]
        event = Event(view.seat, "play", legal.a, legal.b, legal.place, view.points(legal))
        self._keep_advice()
        self._reach_move(play_move(address_of(self._desk), move_code(legal)))
        return event

    def ask(self, agent: object) -> Move:
        """The move that an agent, given as a spec or a function, would play now."""
        return self._consult(agent).move

    def values(self, agent: object) -> dict[Move, float]:
        """The agent's value of each move, best first; empty if it has none, or no choice."""
        return self._consult(agent).values

    def copy(self) -> Self:
        """An independent game with the same hands, and the same tiles to come."""
        return copy.copy(self)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _desk=clone(self._desk))
        return twin

    def _restart(self, seed: int | None, deal: int) -> None:
        """Start another deal, of the same seed if none is given."""
        if seed is None:
            self._desk.dealer.deal_id = deal
        else:
            set_deal(self._desk.dealer, seed, deal)
        self._finished: tuple[Position, ...] = ()
        self._advised: tuple[int, int, int] | None = None
        self._reach_move(open_round(address_of(self._desk), True))

    def _consult(self, agent: object) -> Advice:
        # The seat's stream moves on only at `play`, so asking twice gives one answer.
        self._refuse_if_over()
        view = self.view()
        advice = view._consult(agent, self._desk.dealer.streams[view.seat].state)
        self._advised = (self.round, view.seat, advice.stream)
        return advice

    def _keep_advice(self) -> None:
        """Move on the stream that the last question used, unless a new round has replaced it."""
        if self._advised is not None:
            round, seat, stream = self._advised
            if round == self.round:
                self._desk.dealer.streams[seat].state = stream
            self._advised = None

    def _refuse_if_over(self) -> None:
        if self.over:
            raise IllegalMoveError("The game is over. Start a new Game to play on.")

    def _reach_move(self, moves: int) -> None:
        while not moves:
            self._finished += (Position(self._rules, clone(self._desk)),)
            if self.over:
                return
            moves = open_round(address_of(self._desk), False)
