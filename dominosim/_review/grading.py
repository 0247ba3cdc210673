"""Asking a judge about each decision of a game that has been played.

The rows may come from anybody's log, so they are informal: see `LogReader`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._base.errors import InputError
from dominosim._base.pieces import Event, Move
from dominosim._engine.game import GameState, ask, stream_key
from dominosim._engine.records import END_CHAIN, MAX_MOVES, Entrant, InfoState
from dominosim._engine.rng import subkey
from dominosim._engine.rules import Rules
from dominosim._game.asking.advice import Adviser, _pose, guest_at
from dominosim._game.bindings.codes import move_code
from dominosim._game.bindings.memory import address_of, as_numpy, clone
from dominosim._game.bindings.steps import new_state, reach_next_move, state_at
from dominosim._game.game import Game, Position, call_python, state_of
from dominosim._game.history.exchange import read_game
from dominosim._game.history.rows import BrokenRow, LogReader
from dominosim._game.legality import find_move
from dominosim._inference.history.cursor import cursor_at, next_play
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.fields import F32, I16, I32
from dominosim._jit.intrinsics import at_address
from dominosim._jit.records import Record, address_in_memory, allocate, dtype_of
from dominosim._players.definition import Seating
from dominosim._players.player import Player
from dominosim_agents._slips import marking_lapses

_entrant_at = at_address(Entrant)


class Graded(Record):
    """A decision, and the mover's chance of winning after the best move and after its own."""

    row: I32
    round_id: I16
    step: I16
    seat: I16
    moves: I16
    move: I16
    better: I16
    chance: F32
    chance_after: F32


class GradedMove(Record):
    loss: F32  # how far it is behind the best, in the judge's chance
    lapses: I32  # a bit for each of the bot's that may play it


class Panel(Record):
    judge: int  # the address of a guest
    marker: int  # of an entrant, which marks the bot's lapses
    key: int
    decisions: int  # written so far, as are the next
    moves: int


@routine
def _value_moves(address: int, agent: Entrant, state: GameState, stream: int) -> int:
    """Show an agent what the mover sees, in a guest's state. Return the move it values most."""
    guest, seat, best = guest_at(address), state.shown.table.turn, 0
    own = guest.state.shown
    _pose(guest.state, state.shown, state.dealer.hidden.hands[seat], stream)
    ask(own, guest.state.dealer, agent)
    for index in range(own.moves.count):
        best = index if own.values[index] > own.values[best] else best
    return best


@inline
def _next_step(view: InfoState) -> int:
    """As the `moves` table counts: a step for each tile dealt, and none for a chain's end."""
    step = view.table.rules.players * view.table.rules.hand
    for index in range(view.events):
        step += view.history[index].action != END_CHAIN
    return step


@routine
def _grade(
    panel: Panel,
    state: GameState,
    play: tuple[int, int, int],
    out: list[Graded],
    each: list[GradedMove],
) -> None:
    """Grade a play if it was a choice. It is its row, its index in the legal moves, and itself."""
    view, (row, index, move) = state.shown, play
    if view.moves.count == 1:
        return
    stream = subkey(subkey(panel.key, view.table.round), view.events)
    best = _value_moves(panel.judge, guest_at(panel.judge).entrant, state, stream)
    chances = guest_at(panel.judge).state.shown.values
    graded = out[panel.decisions]
    graded.row, graded.round_id, graded.seat = row, view.table.round, view.table.turn
    graded.step, graded.moves, graded.move = _next_step(view), view.moves.count, move
    graded.chance, graded.chance_after = chances[best], chances[index]
    graded.better = view.moves.move[best] if chances[best] > chances[index] else move
    for other in range(view.moves.count):
        each[panel.moves + other].loss = chances[best] - chances[other]
    _value_moves(panel.judge, _entrant_at(panel.marker), state, stream)
    for other in range(view.moves.count):
        each[panel.moves + other].lapses = int(guest_at(panel.judge).state.shown.values[other])
    panel.moves += view.moves.count
    panel.decisions += 1


@kernel
def _grade_rows(
    address: int, panels: list[Panel], out: list[Graded], each: list[GradedMove]
) -> bool:
    """Grade the plays from known hands. Return False to be called again with more room."""
    cursor, panel = cursor_at(address), panels[0]
    follower = cursor.follower
    while panel.moves + MAX_MOVES <= len(each):
        if not next_play(cursor):
            return True
        _grade(panel, follower.game, (cursor.row, follower.choice, follower.move), out, each)
    return False


@kernel
def _grade_play(
    address: int,
    play: tuple[int, int, int],
    panels: list[Panel],
    out: list[Graded],
    each: list[GradedMove],
) -> None:
    _grade(panels[0], state_at(address), play, out, each)


@dataclass(frozen=True)
class Grades:
    decisions: NDArray[Any]  # of `Graded`
    moves: NDArray[Any]  # of `GradedMove`: every legal move of each decision in turn


class Grader:
    """A judge, seated for one set of rules. Grades gather until they are taken."""

    def __init__(self, judge: Player, rules: Rules, seed: int) -> None:
        self.judge, self.rules, view = judge, rules, new_state(rules).shown
        self._judge = Adviser(judge, rules, view, call_python)
        self._marker = allocate(Entrant)
        seating = Seating(rules, as_numpy(InfoState, self._judge.state.shown), call_python)
        self._network = marking_lapses.seat(self._marker, {"network": ""}, seating)
        self._panels: Any = np.zeros(1, dtype_of(Panel))
        addresses = self._judge.address, address_in_memory(self._marker)
        self._panels[["judge", "marker", "key"]] = *addresses, stream_key(seed, "judge")
        self._out: Any = np.zeros(MAX_MOVES, dtype_of(Graded))
        self._each: Any = np.zeros(2 * MAX_MOVES, dtype_of(GradedMove))

    def load(self, moves: Mapping[str, Any]) -> None:
        """Take the columns of a `moves` table. It needs no `game_id`, as games are given by row."""
        columns = {name: moves[name] for name in ("round_id", *Event._fields)}
        self._reader = LogReader(self.rules, columns, informal=True)

    def grade_rows(self, start: int, end: int) -> GameState:
        """Grade one game's rows, and give the state that they reach. Raises BrokenRow."""
        reader, before = self._reader, self._panels.copy()
        reader.seek(start, end)
        try:
            while not _grade_rows(reader.address, self._panels, self._out, self._each):
                self._grow()
            reader.check()
        except BrokenRow:
            self._panels[:] = before
            raise
        except Exception as error:
            raise self._judge.failure(error) from self._judge.cause(error)
        return reader.state

    def position_before(self, row: int, start: int, end: int) -> Position:
        """The position at a play of a game whose rows have been graded."""
        self._reader.seek(start, end)
        self._reader.reach_play(row)
        return Position(self.rules, clone(self._reader.state))

    def grade_play(self, game: Game, move: Move, row: int) -> None:
        if self._panels["moves"][0] + MAX_MOVES > len(self._each):
            self._grow()
        play = row, find_move(game.view(), move)[0], move_code(move)
        try:
            _grade_play(address_of(state_of(game)), play, self._panels, self._out, self._each)
        except Exception as error:
            raise self._judge.failure(error) from self._judge.cause(error)

    def take(self) -> Grades:
        *_, decisions, moves = self._panels.item()
        self._panels[["decisions", "moves"]] = 0, 0
        grades = Grades(self._out[:decisions].copy(), self._each[:moves].copy())
        best, losses = grades.decisions["chance"], grades.moves["loss"]
        if not (np.all(best <= 1) and np.all(losses <= best.repeat(grades.decisions["moves"]))):
            raise InputError(
                f"{self.judge.label} cannot judge, as its values are not each move's chance of "
                "winning. Use neural, or a search such as expert."
            )
        return grades

    def _grow(self) -> None:
        """A decision has at least two moves, so `_out` never fills before `_each`."""
        self._out, self._each = (np.resize(old, 2 * len(old)) for old in (self._out, self._each))


def rewound(game: Game) -> tuple[Game, list[Move]]:
    """The same game before its first play, and the plays since."""
    rules, state, saved = read_game(game.to_dict())
    return Game._resume(rules, state, reach_next_move(address_of(state))), saved.plays
