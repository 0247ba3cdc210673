"""Asking a judge about each decision of a game that has been played.

The rows may come from anybody's log, so each is checked against the rules. Unlike a stored run's,
they may turn a tile round, leave out its points or an obvious place, and stop before the end.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._base.errors import InputError
from dominosim._base.pieces import UNUSED, Move
from dominosim._engine.contract import open_round
from dominosim._engine.game import ask, start_history, stream_key
from dominosim._engine.line.play import give_head_start
from dominosim._engine.line.rules import LEAD_ROTATE
from dominosim._engine.log import MoveColumns, column_types
from dominosim._engine.records import (
    END_CHAIN,
    ENGINE,
    MAX_MOVES,
    NO_TILE,
    NOBODY,
    PLAY,
    PLAYING,
    InfoState,
    set_rules,
)
from dominosim._engine.rng import subkey
from dominosim._engine.rounds import start_game
from dominosim._engine.rules import Rules
from dominosim._engine.tiles import make_move, place_of, showing, touching
from dominosim._game.advice import Adviser, _pose, guest_at
from dominosim._game.codes import move_code
from dominosim._game.exchange import read_game
from dominosim._game.game import Game, Position, state_of
from dominosim._game.memory import address_of, clone, from_numpy
from dominosim._game.steps import GameState, go_on, new_state, play_on, reach_next_move, state_at
from dominosim._game.tape import BrokenRow, Tape, _deal_from_rows, _need, _tape_at, _tile_at
from dominosim._game.view import View, call_python
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.fields import F32, I16, I32
from dominosim._jit.records import Record, address_in_memory, allocate, dtype_of
from dominosim._players.player import Player, resolve_agent

NO_POINTS = -1  # in a row that does not give them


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
    """How far a move is behind the best: in the judge's chance, and in `heuristic`'s points."""

    loss: F32
    shortfall: F32


class Panel(Record):
    judge: int  # the address of a guest, as is the next
    heuristic: int
    key: int
    stop: int  # a row to stop at, with no judge, or 0
    decisions: int  # written so far, as are the next
    moves: int


@routine
def _value_moves(address: int, state: GameState, stream: int) -> int:
    """Show a guest what the mover sees, and no more. Return the move that it values most."""
    guest, seat, best = guest_at(address), state.shown.table.turn, 0
    own = guest.state.shown
    _pose(guest.state, state.shown, state.dealer.hidden.hands[seat], stream)
    ask(own, guest.state.dealer, guest.entrant)
    for index in range(own.moves.count):
        best = index if own.values[index] > own.values[best] else best
    return best


@inline
def _listed_as(state: GameState, move: int) -> int:
    """The index of the one legal move that is meant, whichever way round the tile is."""
    table, moves, place = state.shown.table, state.shown.moves, move >> 8
    turned, found, matches = make_move(0, showing(move), touching(move)), 0, 0
    may_be_alike = not table.rules.own_places and 0 <= place < table.layout.places
    for index in range(moves.count):
        listed = moves.move[index]
        serves = place == UNUSED or place == place_of(listed)
        if may_be_alike:
            serves |= table.layout.tip[place] == table.layout.tip[place_of(listed)]
        if serves and (listed & 255 == move & 255 or listed & 255 == turned):
            found, matches = index, matches + 1
    _need(matches == 1)
    return found


@inline
def _next_step(view: InfoState) -> int:
    """As the `moves` table counts: a step for each tile dealt, and none for a chain's end."""
    step = view.table.rules.players * view.table.rules.hand
    for index in range(view.events):
        step += view.history[index].action != END_CHAIN
    return step


@routine
def _grade(
    panel: Panel, state: GameState, move: int, row: int, out: list[Graded], each: list[GradedMove]
) -> int:
    """Grade a play if it was a choice. Return it as the engine has to be given it."""
    view, index = state.shown, _listed_as(state, move)
    listed = view.moves.move[index]
    move = listed if move >> 8 == UNUSED else listed & 255 | move >> 8 << 8
    if view.moves.count > 1 and panel.judge:
        stream = subkey(subkey(panel.key, view.table.round), view.events)
        best = _value_moves(panel.judge, state, stream)
        usual = _value_moves(panel.heuristic, state, stream)
        chances = guest_at(panel.judge).state.shown.values
        points = guest_at(panel.heuristic).state.shown.values
        graded = out[panel.decisions]
        graded.row, graded.round_id, graded.seat = row, view.table.round, view.table.turn
        graded.step, graded.moves, graded.move = _next_step(view), view.moves.count, move
        graded.chance, graded.chance_after = chances[best], chances[index]
        graded.better = view.moves.move[best] if chances[best] > chances[index] else move
        for other in range(view.moves.count):
            each[panel.moves].loss = chances[best] - chances[other]
            each[panel.moves].shortfall = points[usual] - points[other]
            panel.moves += 1
        panel.decisions += 1
    return move


@inline
def _pass_rows(tape: Tape) -> None:
    """Move past the rows of all that the engine has done since the last call, or as many as are."""
    view, rows = tape.game.shown, tape.rows
    for index in range(tape.seen, view.events):
        event, row = view.history[index], tape.row
        if event.action != END_CHAIN and row < tape.length:
            _need(rows.action[row] == event.action and rows.seat[row] == event.seat)
            _need(rows.points[row] == NO_POINTS or rows.points[row] == event.points)
            _need(rows.round_id[row] == view.table.round)
            _need(event.action != ENGINE or _tile_at(tape, row) == event.move)
            tape.row += 1
    tape.seen = view.events


@inline
def _let_any_seat_start(tape: Tape) -> None:
    """Seat 0 leads a game's first round only by convention, and a log numbers its own seats."""
    view, leader = tape.game.shown, tape.rows.seat[tape.row]
    table = view.table
    free = not table.layout.laid and table.forced_lead == NO_TILE
    if table.round == 0 and free and table.rules.lead != LEAD_ROTATE:
        open_round(table, leader, NO_TILE)
        give_head_start(table, leader)
        start_history(view, NOBODY)


@kernel
def _grade_rows(
    address: int, panels: list[Panel], out: list[Graded], each: list[GradedMove]
) -> bool:
    """Follow one game. Return False if it has to be called again with more room in `each`."""
    tape, panel = _tape_at(address), panels[0]
    state, table, rows, first = tape.game, tape.game.shown.table, tape.rows, tape.row
    start_game(table)
    state.over = False
    while tape.row < (panel.stop if panel.stop else tape.length):
        row = tape.row
        _need(not state.over)
        if row == first or table.ending != PLAYING:
            table.round += row != first
            _need(rows.round_id[row] == table.round)
            _deal_from_rows(tape)
            _let_any_seat_start(tape)
            go_on(state)
        elif panel.moves + MAX_MOVES > len(each):
            return False
        else:
            _need(rows.action[row] == PLAY and rows.seat[row] == table.turn)
            move = _tile_at(tape, row) | rows.place[row] << 8
            play_on(state, _grade(panel, state, move, row, out, each))
        _pass_rows(tape)
    return True


@kernel
def _grade_play(
    address: int,
    move: int,
    row: int,
    panels: list[Panel],
    out: list[Graded],
    each: list[GradedMove],
) -> None:
    _grade(panels[0], state_at(address), move, row, out, each)


@dataclass(frozen=True)
class Grades:
    decisions: NDArray[Any]  # of `Graded`
    moves: NDArray[Any]  # of `GradedMove`: every legal move of each decision in turn


class Grader:
    """A judge, seated for one set of rules. Grades gather until they are taken."""

    def __init__(self, judge: Player, rules: Rules, seed: int) -> None:
        self.judge, self.rules, view = judge, rules, new_state(rules).shown
        self._judge = Adviser(judge, rules, view, call_python)
        self._heuristic = Adviser(resolve_agent("heuristic"), rules, view, call_python)
        self._panels: Any = np.zeros(1, dtype_of(Panel))
        guests = self._judge.address, self._heuristic.address
        self._panels[["judge", "heuristic", "key"]] = *guests, stream_key(seed, "judge")
        self._tape = allocate(Tape)
        set_rules(self._tape.game.shown.table.rules, rules)
        self._out: Any = np.zeros(MAX_MOVES, dtype_of(Graded))
        self._each: Any = np.zeros(2 * MAX_MOVES, dtype_of(GradedMove))

    def load(self, moves: Mapping[str, Any]) -> None:
        """Take the columns of a `moves` table, with each round's deal in the order of the seats."""
        kinds = column_types(MoveColumns).items()
        self._rows = {k: np.ascontiguousarray(moves[k], kind) for k, kind in kinds if k in moves}
        for name, column in self._rows.items():
            setattr(self._tape.rows, name, column.ctypes.data)

    @property
    def row(self) -> int:
        """After a BrokenRow: that row, or an earlier one in its round."""
        return int(min(self._tape.row, self._tape.length - 1))

    def grade_rows(self, start: int, end: int) -> bool:
        """Grade one game's rows, and say whether they reach its end. Raises BrokenRow."""
        before = self._panels.copy()
        try:
            while not self._follow(start, end, self._panels):
                self._panels[:] = before
                self._grow()
        except BrokenRow:
            self._panels[:] = before
            raise
        except Exception as error:
            raise self._judge.failure(error) from self._judge.cause(error)
        return bool(self._tape.game.over)

    def view_before(self, row: int, start: int, end: int) -> View:
        """What the mover saw at a play of a game whose rows have been graded."""
        panels = np.zeros_like(self._panels)
        panels["stop"] = row
        self._follow(start, end, panels)
        return Position(self.rules, clone(from_numpy(GameState, self._tape.game))).view()

    def grade_play(self, game: Game, move: Move, row: int) -> None:
        if self._panels["moves"][0] + MAX_MOVES > len(self._each):
            self._grow()
        try:
            state = address_of(state_of(game))
            _grade_play(state, move_code(move), row, self._panels, self._out, self._each)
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

    def _follow(self, start: int, end: int, panels: Any) -> bool:
        self._tape.row, self._tape.length = start, end
        return _grade_rows(address_in_memory(self._tape), panels, self._out, self._each)

    def _grow(self) -> None:
        """A decision has at least two moves, so `_out` never fills before `_each`."""
        self._out, self._each = (np.resize(old, 2 * len(old)) for old in (self._out, self._each))


def rewound(game: Game) -> tuple[Game, list[Move]]:
    """The same game before its first play, and the plays since."""
    rules, state, saved = read_game(game.to_dict())
    return Game._resume(rules, state, reach_next_move(address_of(state))), saved.plays
