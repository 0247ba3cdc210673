"""`Game`, and what it gives: a `Position` with every hand face up, and one seat's `View`.

A view gives games in its turn, so the three are defined together.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import Any, Self

import numpy as np

from dominosim._base import public
from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.inputs import match_name, parse_count, parse_seed
from dominosim._base.pieces import Event, Move, Tile
from dominosim._engine.game import UNNAMED, GameState, set_deal
from dominosim._engine.records import InfoState
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._game.asking.advice import Advice, Effort, consult, play_round
from dominosim._game.beliefs import network_for
from dominosim._game.bindings.codes import move_code, move_from, tile_code, tiles_from, tiles_record
from dominosim._game.bindings.memory import address_of, blank, clone, overwrite
from dominosim._game.bindings.steps import (
    new_state,
    next_round,
    play_move,
    points_for,
    reach_next_move,
    share_of_win,
)
from dominosim._game.history.deal import Hand, chosen_deal, read_hands
from dominosim._game.history.exchange import game_to_dict, read_game
from dominosim._game.history.saved import Saved, restore_table, save_table
from dominosim._game.legality import find_move, why_no_move
from dominosim._game.sample import sample_game
from dominosim._game.table import PublicTable
from dominosim._game.view import SeatView
from dominosim._jit.records import address_in_memory

_MAX_DEAL = 2**53


@public
class View(SeatView):
    """The public table, the round's history and one hand, as they stood at one moment.

    A view is a read-only copy, with no link to its game. Get one from `Game.view` or
    `View.from_history`.
    """

    def sample(self, rng: np.random.Generator | int, reads: bool = False) -> "Game":
        """A game with random hidden tiles that fit all that this view knows, and fresh luck.

        All such games are equally likely, unless it `reads` the plays as `beliefs` does.
        """
        if not isinstance(rng, np.random.Generator):
            if not isinstance(rng, int | np.integer):
                raise InputError(f"rng must be a numpy.random.Generator or a seed, not {rng!r}.")
            rng = np.random.default_rng(parse_seed(rng))
        if not self._moves and self.ending is not None:
            raise IllegalMoveError(f"There is nothing to sample: {why_no_move(self)}.")
        state, key = blank(GameState), int(rng.bit_generator.random_raw()) % 2**63
        network = network_for(self._rules, reads)
        seen = address_of(self._copy), self._seat, self._mover_has_move
        moves = sample_game(address_of(state), *seen, address_in_memory(network), key)
        return Game._resume(self._rules, state, moves)


call_python = View._call_python


@public
class Position(PublicTable):
    """The table and all the hands. Its history shows the tiles that were drawn."""

    def __init__(self, rules: Rules, state: GameState, names: tuple[str, ...] = ()) -> None:
        self._rules, self._state, self._names = rules, state, names

    @property
    def _record(self) -> InfoState:
        return self._state.shown

    @property
    def _shown_hands(self) -> dict[int, tuple[Tile, ...]]:
        return {seat: hand for seat, hand in enumerate(self.hands) if self._is_known(seat)}

    @property
    def hands(self) -> tuple[tuple[Tile, ...], ...]:
        """By seat, the tiles in hand. A hand that a game record leaves unknown has none."""
        highest = self._record.table.rules.highest
        hands = self._state.dealer.hidden.hands[: self.players]
        return tuple(tiles_from(hand, highest) for hand in hands)

    @property
    def over(self) -> bool:
        """Whether the whole game is over."""
        return self._state.over

    @property
    def round_points(self) -> tuple[int, ...]:
        """What this round has added to each seat's score, with any award once it has ended."""
        return self._round_points

    @property
    def wins(self) -> tuple[float, ...] | None:
        """By seat, once the game is over: 1, or 1/k when k sides tie, or 0."""
        return self._wins

    @property
    def _wins(self) -> tuple[float, ...] | None:
        if not self.over:
            return None
        table = address_of(self._record.table)
        return tuple(share_of_win(table, seat) for seat in range(self.players))

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default, the seat to move."""
        if seat is None:
            seat = self._record.table.turn
        else:
            seat = parse_count(seat, "seat", low=0, high=self.players - 1)
        if not self._is_known(seat):
            raise InputError(f"Seat {seat} has no view here, as its hand was not recorded.")
        view = View(self._rules, self._record, seat, self._state.dealer.hidden.hands[seat])
        view._names = self._names
        return view

    def _is_known(self, seat: int) -> bool:
        return not self._state.unknown >> seat & 1

    def _events(self) -> Iterator[Event]:
        pile, left = self._state.dealer.hidden.pile, self._record.start.boneyard
        for event in super()._events():
            left -= event.action == "draw"
            if event.action == "draw" and pile[left] != UNNAMED:
                yield Event(event.seat, "draw", *move_from(pile[left]).tile)
            else:
                yield event

    def __getstate__(self) -> Saved:
        pile = self._state.dealer.hidden.pile[: self._record.start.boneyard]
        return save_table(self) | {
            "hands": [[*map(tuple, hand)] for hand in self.hands],
            "pile": [astuple(move_from(code))[:2] for code in pile],
            "unknown": self._state.unknown,
            "over": self.over,
        }

    def __setstate__(self, saved: Saved) -> None:
        self._rules, self._state = restore_table(saved)
        self._names, self._state.over = tuple(saved["names"]), saved["over"]
        hidden, self._state.unknown = self._state.dealer.hidden, saved.get("unknown", 0)
        for seat, hand in enumerate(saved["hands"]):
            overwrite(hidden.hands[seat], tiles_record(hand))
        hidden.pile[: len(saved["pile"])] = [*map(tile_code, saved["pile"])]


@public
class Game(Position):
    """Deal number `deal` of a seed, with the same tiles as in a run.

    Draws, passes and new rounds involve no choice and happen by themselves, so until the game is
    over the seat whose turn it is always has a move.
    """

    _finished: tuple[Position, ...]
    _advised: tuple[int, int, int] | None  # a round, a seat, and its stream after the last question

    def __init__(
        self,
        rules: RulesName,
        *,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        seed: int = 0,
        deal: int = 0,
    ) -> None:
        resolved = resolve_rules(rules, players, options)
        super().__init__(resolved, new_state(resolved))
        self._restart(parse_seed(seed), parse_count(deal, "deal", low=0, high=_MAX_DEAL))

    @classmethod
    def from_deal(
        cls,
        rules: RulesName,
        hands: Iterable[Hand],
        boneyard: Hand | None = None,
        *,
        leader: int = 0,
        scores: Sequence[int] | None = None,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        round: int = 0,
        outs: Sequence[int] | None = None,
        seed: int = 0,
        forced_lead: bool | None = None,
    ) -> Self:
        """A game whose present round starts with chosen hands, one for each seat.

        The boneyard is drawn from its front. Tiles that are not named come after those that are,
        shuffled by `seed`, which also deals any later rounds. `leader` counts only where the
        rules leave the first move open, and `forced_lead` where they leave that in doubt.
        """
        dealt = read_hands(hands)
        resolved = resolve_rules(rules, len(dealt) if players is None else players, options)
        state = chosen_deal(
            resolved, dealt, boneyard, leader, round, scores, outs, forced_lead, parse_seed(seed)
        )
        return cls._resume(resolved, state, reach_next_move(address_of(state)))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Undo `to_dict`. Raises InputError if it is damaged, IllegalMoveError if impossible."""
        rules, state, saved = read_game(data)
        game = cls._resume(rules, state, reach_next_move(address_of(state)))
        for index, move in enumerate(saved.plays):
            try:
                game.play(move)
            except IllegalMoveError as error:
                raise IllegalMoveError(f"plays[{index}] cannot have happened. {error}") from None
        saved.check_outcome(game.hands, game.scores)
        for seat, stream in enumerate(saved.streams):
            state.dealer.streams[seat].state = stream
        if saved.asked is not None:
            game._advised = (game.round, game._record.table.turn, saved.asked)
        return game

    def to_dict(self) -> dict[str, Any]:
        """The game as plain data, for JSON. It gives away every hand, and all the luck to come."""
        rounds = [*map(state_of, self._finished if self.over else (*self._finished, self))]
        return game_to_dict(self._rules, rounds, self._state, self._advised and self._advised[2])

    @property
    def moves(self) -> tuple[Move, ...]:
        """The distinct legal moves of the seat whose turn it is."""
        moves = self._state.shown.moves
        return tuple(map(move_from, moves.move[: moves.count]))

    @property
    def finished_rounds(self) -> tuple[Position, ...]:
        """The last position of each round that has ended."""
        return self._finished

    def play(self, move: Move | Tile | str) -> Event:
        """Play for the seat whose turn it is. An illegal move raises and changes nothing.

        The place may be left out when the tile has only one distinct move.
        """
        moves, state = self.moves, self._state
        if isinstance(move, Move) and move in moves:  # a search's case, which needs no view
            legal = moves[moves.index(move)]
        else:
            self._refuse_if_over()
            legal = find_move(self.view(), move)[1]
        address, code, seat = address_of(state), move_code(legal), state.shown.table.turn
        event = Event(seat, "play", legal.a, legal.b, legal.place, points_for(address, code))
        self._keep_advice()
        self._reach_move(play_move(address, code))
        return event

    def playout(self, agents: object = "greedy", *, until: str = "game") -> Position:
        """Let agents finish the `game` or the `round`, and return the last position that they left.

        `agents` is one for every seat, or a list by seat. They play just as `ask` would.
        """
        whole_game = match_name(until, ("game", "round"), "end of a playout") == "game"
        by_seat = agents if isinstance(agents, list | tuple) else [agents] * self._rules.players
        if len(by_seat) != self._rules.players:
            raise InputError(
                f"Give one agent, or one for each of the {self.players} seats, not {len(by_seat)}."
            )
        self._refuse_if_over()
        self._advised = None
        finished = len(self._finished)
        while True:
            play_round(by_seat, self._rules, self._state, call_python)
            self._reach_move(0)
            if not whole_game or self.over:
                return self._finished[-1 if whole_game else finished]

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default, the seat to move."""
        view = super().view(seat)
        view._mover_has_move = not (view.moves or self.over)
        return view

    def ask(self, agent: object) -> Move:
        """The move that an agent, given as a spec or a function, would play now."""
        return self._consult(agent).move

    def values(self, agent: object) -> dict[Move, float]:
        """The agent's value of each move, best first; empty if it has none, or no choice."""
        return self._consult(agent).values

    def standard_errors(self, agent: object) -> dict[Move, float]:
        """For each of `values`, how much it varies with the agent's luck: 0 unless it samples."""
        return self._consult(agent).standard_errors

    def effort(self, agent: object) -> Effort:
        """The `work` that the agent spends on this choice, the `depth` reached, and `ended_by`."""
        return self._consult(agent).effort

    def copy(self) -> Self:
        """An independent game with the same hands, and the same tiles to come."""
        return self.__copy__()

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _state=clone(self._state))
        return twin

    def __deepcopy__(self, _memo: object) -> Self:
        return self.__copy__()  # finished rounds never change, so they can be shared

    def __getstate__(self) -> Saved:
        dealer = self._state.dealer
        return super().__getstate__() | {
            "luck": [dealer.deal_key, dealer.agent_key, dealer.deal_id],
            "streams": [stream.state for stream in dealer.streams[: self.players]],
            "advised": self._advised,
            "finished_rounds": self._finished,
        }

    def __setstate__(self, saved: Saved) -> None:
        super().__setstate__(saved)
        dealer = self._state.dealer
        dealer.deal_key, dealer.agent_key, dealer.deal_id = saved["luck"]
        for seat, stream in enumerate(saved["streams"]):
            dealer.streams[seat].state = stream
        self._advised, self._finished = saved["advised"], saved["finished_rounds"]
        if not self.over:
            reach_next_move(address_of(self._state))

    @classmethod
    def _resume(cls, rules: Rules, state: GameState, moves: int) -> Self:
        """A game at a state whose mover has that many moves, or with 0 whose round has ended."""
        game = object.__new__(cls)
        game._rules, game._state, game._finished, game._advised = rules, state, (), None
        game._reach_move(moves)
        return game

    def _restart(self, seed: int | None, deal: int) -> None:
        """Start another deal, of the same seed if none is given."""
        if seed is None:
            self._state.dealer.deal_id = deal
        else:
            set_deal(self._state.dealer, seed, deal)
        self._finished = ()
        self._advised = None
        self._reach_move(next_round(address_of(self._state), True))

    def _consult(self, agent: object) -> Advice:
        # The seat's stream moves on only at `play`, so asking twice gives one answer.
        self._refuse_if_over()
        shown, dealer = self._state.shown, self._state.dealer
        seat = shown.table.turn
        hand, stream = dealer.hidden.hands[seat], dealer.streams[seat].state
        advice = consult(agent, self._rules, shown, hand, stream, call_python)
        self._advised = (shown.table.round, seat, advice.stream)
        return advice

    def _keep_advice(self) -> None:
        """Move on the stream that the last question used, unless a new round has replaced it."""
        if self._advised is not None:
            round, seat, stream = self._advised
            if round == self.round:
                self._state.dealer.streams[seat].state = stream
            self._advised = None

    def _refuse_if_over(self) -> None:
        if self.over:
            raise IllegalMoveError("The game is over. Start a new Game to play on.")

    def _reach_move(self, moves: int) -> None:
        while not moves:
            self._finished += (Position(self._rules, clone(self._state), self._names),)
            if self.over:
                return
            moves = next_round(address_of(self._state), False)


def state_of(position: Position) -> GameState:
    return position._state


# These let the environments step a game's state themselves, which is many times quicker.
restart, keep_advice = Game._restart, Game._keep_advice


def game_at(rules: Rules, state: GameState) -> Game:
    """A copy of a state that is at a move or at the end of its game, with no finished rounds."""
    return Game._resume(rules, clone(state), 1)
