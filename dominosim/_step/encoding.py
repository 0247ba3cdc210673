"""A view as a vector of numbers, and moves as numbered actions. The docs give the layout."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.intrinsics import at_address, copy, on_stack
from dominosim._engine.jit import inline, kernel
from dominosim._engine.layout import F32, I8, I16, Record
from dominosim._engine.line import SPINNER
from dominosim._engine.seats import turn_order
from dominosim._engine.state import (
    DRAW,
    ENGINE,
    MAX_PLAYERS,
    PLAY,
    PLAYING,
    SUITS,
    Table,
    Tiles,
    View,
)
from dominosim._engine.tiles import contains, is_double, make_move, place_of, showing, touching
from dominosim._engine.turn import show_play, show_stuck
from dominosim._rules import Rules
from dominosim._step.kernels import desk_at, open_round, play_move, tiles_at, view_at
from dominosim._step.memory import address_of, blank
from dominosim._step.position import new_desk

# The most that one round can add to a score: every tile making the highest count, and an award.
_ROUND_POINTS = 100_000


class Shape(Record):
    """Where each section of the observation starts, and how many places there can be."""

    places: int
    hand: int
    table: int
    played: int
    ends: int
    worth: int
    doubles: int
    spinners: int
    markers: int
    opening: int
    may_hold: int
    tile_counts: int
    scores: int
    outs: int
    turn: int
    boneyard: int
    count: int
    rounds_left: int


class _Bounds(Record):
    """For each seat and number, the most tiles with that number that the seat can hold."""

    most: Annotated[list[I16], MAX_PLAYERS * SUITS]


_shape_at = at_address(Shape)
_new_table = on_stack(Table)
_new_bounds = on_stack(_Bounds)


@inline
def _tile_index(tile: int) -> int:
    high = max(touching(tile), showing(tile))
    return high * (high + 1) // 2 + min(touching(tile), showing(tile))


@inline
def _relative(table: Table, place: int, seat: int) -> int:
    """Personal trains are numbered from the viewer's own, so that one policy serves every seat."""
    personal = table.rules.train and place < table.rules.players
    return turn_order(table, place, seat) if personal else place


@inline
def _action(shape: Shape, table: Table, move: int) -> int:
    return _tile_index(move) * shape.places + _relative(table, place_of(move), table.turn)


@inline
def _learn(bounds: _Bounds, table: Table, action: int, move: int) -> None:
    """Update the mover's bounds for an action that they are about to take."""
    own = table.turn * SUITS
    if action != PLAY:
        for place in range(table.layout.places):
            if table.playable >> place & 1:
                bounds.most[own + table.layout.end[place]] = 0
    for number in range(SUITS):
        most = bounds.most[own + number] + (action == DRAW)
        if action == PLAY:
            most -= number == touching(move) or number == showing(move)
            most = min(most, table.held[table.turn] - 1)
        bounds.most[own + number] = most


@inline
def _encode_history(shape: Shape, view: View, seat: int, out: list[F32]) -> None:
    table, bounds, rules = _new_table(), _new_bounds(), view.table.rules
    copy(table, view.start)
    for index in range(rules.players * SUITS):
        bounds.most[index] = table.held[index // SUITS]
    for index in range(view.events):
        event = view.history[index]
        if event.action == ENGINE:
            continue
        _learn(bounds, table, event.action, event.move)
        if event.action != PLAY:
            show_stuck(table, event.action)
            continue
        player = turn_order(table, event.seat, seat)
        out[shape.played + player * rules.tiles + _tile_index(event.move)] = 1
        if table.layout.laid == 0:
            out[shape.doubles + 1] = is_double(event.move)
        out[shape.doubles + _relative(table, place_of(event.move), seat)] = is_double(event.move)
        show_play(table, event.move)
    numbers = rules.highest + 1
    for other in range(rules.players):
        start = shape.may_hold + turn_order(table, other, seat) * numbers
        for number in range(numbers):
            out[start + number] = bounds.most[other * SUITS + number]


@inline
def _encode_table(shape: Shape, table: Table, hand: Tiles, seat: int, out: list[F32]) -> None:
    layout, rules = table.layout, table.rules
    for high in range(rules.highest + 1):
        for low in range(high + 1):
            tile = make_move(0, high, low)
            out[shape.hand + _tile_index(tile)] = contains(hand, tile)
            out[shape.table + _tile_index(tile)] = contains(layout.tiles, tile)
    for place in range(layout.places):
        at = _relative(table, place, seat)
        out[shape.ends + at * (rules.highest + 1) + layout.end[place]] = 1
        out[shape.worth + at] = layout.worth[place]
        out[shape.spinners + at] = layout.tip[place] >= SPINNER
        out[shape.markers + at] = layout.marked >> place & 1
    for other in range(rules.players):
        at = turn_order(table, other, seat)
        out[shape.opening + at] = layout.unopened >> other & 1
        out[shape.tile_counts + at] = table.held[other]
        out[shape.scores + at] = table.score[other]
        out[shape.outs + at] = table.outs[other]
        out[shape.turn + at] = table.ending == PLAYING and other == table.turn
    out[shape.boneyard] = table.boneyard
    out[shape.count] = layout.count
    out[shape.rounds_left] = rules.rounds - 1 - table.round


@kernel
def _encode(shape: int, address: int, hand: int, seat: int, out: list[F32], mask: list[I8]) -> None:
    view = view_at(address)
    _encode_table(_shape_at(shape), view.table, tiles_at(hand), seat, out)
    _encode_history(_shape_at(shape), view, seat, out)
    if seat == view.table.turn:
        for index in range(view.moves.count):
            mask[_action(_shape_at(shape), view.table, view.moves.move[index])] = 1


@kernel
def index_of_action(shape: int, address: int, action: int) -> int:
    """Which of a view's moves an action stands for, or -1."""
    view = view_at(address)
    for index in range(view.moves.count):
        if _action(_shape_at(shape), view.table, view.moves.move[index]) == action:
            return index
    return -1


@kernel
def take_action(shape: int, address: int, action: int) -> bool:
    """If the action is legal, play it, and go on to the next move or the end of the game."""
    desk = desk_at(address)
    index = index_of_action(shape, address, action)  # a desk starts with its view
    if index >= 0:
        moves = play_move(address, desk.shown.moves.move[index])
        while not moves and not desk.over:
            moves = open_round(address, False)
    return index >= 0


class Encoding:
    def __init__(self, rules: Rules) -> None:
        known, seats = new_desk(rules).shown.table.rules, rules.players
        tiles, numbers = known.tiles, known.highest + 1
        places = (
            seats + bool(known.shared_train)
            if known.train
            else 2 + 2 * min(known.spinners, numbers)
        )
        sizes_and_bounds = {
            "hand": (tiles, 1),
            "table": (tiles, 1),
            "played": (seats * tiles, 1),
            "ends": (places * numbers, 1),
            "worth": (places, 2 * known.highest),
            "doubles": (places, 1),
            "spinners": (places, 1),
            "markers": (places, 1),
            "opening": (seats, 1),
            "may_hold": (seats * numbers, tiles),
            "tile_counts": (seats, tiles),
            "scores": (seats, known.rounds * _ROUND_POINTS),
            "outs": (seats, known.rounds),
            "turn": (seats, 1),
            "boneyard": (1, tiles),
            "count": (1, places * 2 * known.highest),
            "rounds_left": (1, known.rounds),
        }
        self.shape, self.sections, self.size = blank(Shape), {}, 0
        self.shape.places, self.actions = places, tiles * places
        for name, (size, _) in sizes_and_bounds.items():
            setattr(self.shape, name, self.size)
            self.sections[name] = slice(self.size, self.size + size)
            self.size += size
        sizes, bounds = zip(*sizes_and_bounds.values(), strict=True)
        self.highs = np.repeat(np.array(bounds, np.float32), sizes)

    def observe(self, view: View, hand: Tiles, seat: int) -> dict[str, NDArray[np.generic]]:
        out, mask = np.zeros(self.size, np.float32), np.zeros(self.actions, np.int8)
        _encode(address_of(self.shape), address_of(view), address_of(hand), seat, out, mask)  # type: ignore[arg-type]
        return {"observation": out, "action_mask": mask}


encoding_for = lru_cache(maxsize=32)(Encoding)
