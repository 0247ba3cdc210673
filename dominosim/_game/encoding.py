"""A view as a vector of numbers, and moves as numbered actions. The docs give the layout."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.belief import new_bounds, start_bounds, tighten_bounds
from dominosim._engine.line.play import SPINNER
from dominosim._engine.records import ENGINE, PLAY, PLAYING, InfoState, Table, Tiles, new_table
from dominosim._engine.rules import SUITS, Rules
from dominosim._engine.tiles import (
    contains,
    is_double,
    make_move,
    place_of,
    showing,
    touching,
    turn_order,
)
from dominosim._engine.turn import show_entry
from dominosim._game.memory import address_of, blank
from dominosim._game.steps import new_state, next_round, play_move, state_at, tiles_at, view_at
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.fields import F32, I8
from dominosim._jit.intrinsics import at_address, copy
from dominosim._jit.records import Record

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


_shape_at = at_address(Shape)


@inline
def _tile_index(tile: int) -> int:
    high = max(touching(tile), showing(tile))
    return high * (high + 1) // 2 + min(touching(tile), showing(tile))


@inline
def _relative(table: Table, place: int, seat: int) -> int:
    """Personal trains are numbered from the viewer's own, so that one policy serves every seat."""
    return turn_order(table, place, seat) if place < table.rules.own_places else place


@inline
def _action(shape: Shape, table: Table, move: int) -> int:
    return _tile_index(move) * shape.places + _relative(table, place_of(move), table.turn)


@inline
def _encode_history(shape: Shape, view: InfoState, seat: int, out: list[F32]) -> None:
    table, bounds, rules = new_table(), new_bounds(), view.table.rules
    copy(table, view.start)
    start_bounds(table, bounds)
    for index in range(view.events):
        event = view.history[index]
        if event.action != ENGINE:
            tighten_bounds(bounds, table, event.action, event.move)
        if event.action == PLAY:
            player, place = turn_order(table, event.seat, seat), place_of(event.move)
            out[shape.played + player * rules.tiles + _tile_index(event.move)] = 1
            if table.layout.laid == 0:
                out[shape.doubles + 1] = is_double(event.move)
            out[shape.doubles + _relative(table, place, seat)] = is_double(event.move)
        show_entry(table, event)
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
    state = state_at(address)
    index = index_of_action(shape, address, action)  # a state starts with its view
    if index >= 0:
        moves = play_move(address, state.shown.moves.move[index])
        while not moves and not state.over:
            moves = next_round(address, False)
    return index >= 0


class Encoding:
    def __init__(self, rules: Rules) -> None:
        known, seats = new_state(rules).shown.table.rules, rules.players
        tiles, numbers = known.tiles, known.highest + 1
        places = rules.max_places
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
            "scores": (seats, known.rounds * _ROUND_POINTS + known.head_start),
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

    def observe(self, view: InfoState, hand: Tiles, seat: int) -> dict[str, NDArray[np.generic]]:
        out, mask = np.zeros(self.size, np.float32), np.zeros(self.actions, np.int8)
        _encode(address_of(self.shape), address_of(view), address_of(hand), seat, out, mask)  # type: ignore[arg-type]
        return {"observation": out, "action_mask": mask}


encoding_for = lru_cache(maxsize=32)(Encoding)
