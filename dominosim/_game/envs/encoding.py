"""A view as a vector of numbers, and moves as numbered actions. The docs give the layout."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.contract import is_spinner, points_of
from dominosim._engine.records import ENGINE, PLAY, PLAYING, InfoState, Table, Tiles
from dominosim._engine.rules import MAX_TILES, SUITS, Rules
from dominosim._engine.tiles import is_double, place_of, showing, touching, turn_order
from dominosim._engine.turn import show_entry
from dominosim._game.bindings.memory import address_of, blank
from dominosim._game.bindings.steps import new_state, tiles_at, view_at
from dominosim._inference.proved.bounds import Bounds, start_bounds, tighten_bounds
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.fields import F32, I8, U8
from dominosim._jit.intrinsics import at_address, copy, on_stack
from dominosim._jit.records import Record

# The most that one round can add to a score: every tile making the highest count, and an award.
_ROUND_POINTS = 100_000
_PLAY_POINTS = 1023  # more than any count can score


class Shape(Record):
    """Where each section of the observation starts, and how many places there can be."""

    size: int
    actions: int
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
    action_points: int  # 0 if the observation has no such section


class Trail(Record):
    """What the first `events` of a round have shown. Kept up, it saves going through them again."""

    events: int  # set it to 0 for a new round
    doubles: int  # a bit for each place whose last tile is one
    plays: int
    tile: Annotated[list[U8], MAX_TILES]  # the index of each play's tile
    player: Annotated[list[U8], MAX_TILES]
    bounds: Bounds
    table: Table


shape_at, _new_trail = at_address(Shape), on_stack(Trail)


@inline
def _tile_index(tile: int) -> int:
    high = max(touching(tile), showing(tile))
    return high * (high + 1) // 2 + min(touching(tile), showing(tile))


@inline
def _relative(table: Table, place: int, seat: int) -> int:
    """Personal trains are numbered from the viewer's own, so that one policy serves every seat."""
    return turn_order(table, place, seat) if place < table.rules.own_places else place


@inline
def action_of(shape: Shape, table: Table, move: int) -> int:
    return _tile_index(move) * shape.places + _relative(table, place_of(move), table.turn)


@inline
def _catch_up(trail: Trail, view: InfoState) -> None:
    table = trail.table
    if trail.events == 0:
        copy(table, view.start)
        start_bounds(table, trail.bounds)
        trail.doubles = trail.plays = 0
    for index in range(trail.events, view.events):
        event = view.history[index]
        if event.action != ENGINE:
            tighten_bounds(trail.bounds, table, event.action, event.move)
        if event.action == PLAY:
            trail.tile[trail.plays], trail.player[trail.plays] = _tile_index(event.move), event.seat
            trail.plays += 1
            covered = 1 << place_of(event.move) if table.layout.laid else 3  # a lead has two ends
            trail.doubles = trail.doubles & ~covered | covered * is_double(event.move)
        show_entry(table, event)
    trail.events = view.events


@inline
def _encode_history(shape: Shape, view: InfoState, trail: Trail, seat: int, out: list[F32]) -> None:
    table, rules = view.table, view.table.rules
    if view.start.layout.laid:
        out[shape.table + _tile_index(view.history[0].move)] = 1
    for index in range(trail.plays):
        tile, player = trail.tile[index], turn_order(table, trail.player[index], seat)
        out[shape.table + tile] = out[shape.played + player * rules.tiles + tile] = 1
    for place in range(table.layout.places):
        out[shape.doubles + _relative(table, place, seat)] = trail.doubles >> place & 1
    numbers = rules.highest + 1
    for other in range(rules.players):
        start = shape.may_hold + turn_order(table, other, seat) * numbers
        for number in range(numbers):
            out[start + number] = trail.bounds.most[other * SUITS + number]


@inline
def _encode_table(shape: Shape, table: Table, hand: Tiles, seat: int, out: list[F32]) -> None:
    layout, rules, at = table.layout, table.rules, shape.hand
    for high in range(rules.highest + 1):
        for low in range(high + 1):
            out[at] = hand.suit[high] >> low & 1
            at += 1
    for place in range(layout.places):
        at = _relative(table, place, seat)
        out[shape.ends + at * (rules.highest + 1) + layout.end[place]] = 1
        out[shape.worth + at] = layout.worth[place]
        out[shape.spinners + at] = is_spinner(table, place)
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


@routine
def encode_row(
    shape: Shape,
    view: InfoState,
    trail: Trail,
    hand: Tiles,
    seat: int,
    row: int,
    observations: list[F32],
    masks: list[I8],
) -> None:
    """Fill one zeroed row of each array, which are given flat."""
    out, table = observations[row * shape.size :], view.table
    _catch_up(trail, view)
    _encode_table(shape, table, hand, seat, out)
    _encode_history(shape, view, trail, seat, out)
    if seat == table.turn:
        for index in range(view.moves.count):
            move = view.moves.move[index]
            masks[row * shape.actions + action_of(shape, table, move)] = 1
            if shape.action_points:
                out[shape.action_points + action_of(shape, table, move)] = points_of(table, move)


@kernel
def _encode(shape: int, address: int, hand: int, seat: int, out: list[F32], mask: list[I8]) -> None:
    trail = _new_trail()
    trail.events = 0
    encode_row(shape_at(shape), view_at(address), trail, tiles_at(hand), seat, 0, out, mask)


@inline
def find_action(shape: Shape, view: InfoState, action: int) -> int:
    """Which of a view's moves an action stands for, or -1."""
    for index in range(view.moves.count):
        if action_of(shape, view.table, view.moves.move[index]) == action:
            return index
    return -1


@kernel
def index_of_action(shape: int, address: int, action: int) -> int:
    return find_action(shape_at(shape), view_at(address), action)


@kernel
def action_for(shape: int, address: int, move: int) -> int:
    return action_of(shape_at(shape), view_at(address).table, move)


class Encoding:
    def __init__(self, rules: Rules, action_points: bool = False) -> None:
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
        if action_points:
            sizes_and_bounds["action_points"] = (tiles * places, _PLAY_POINTS + known.pass_bonus)
        self.shape, self.sections, self.size = blank(Shape), {}, 0
        self.actions = tiles * places
        for name, (size, _) in sizes_and_bounds.items():
            setattr(self.shape, name, self.size)
            self.sections[name] = slice(self.size, self.size + size)
            self.size += size
        self.shape.size, self.shape.actions, self.shape.places = self.size, self.actions, places
        sizes, bounds = zip(*sizes_and_bounds.values(), strict=True)
        self.highs = np.repeat(np.array(bounds, np.float32), sizes)

    def blank_rows(self, rows: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """Observations and masks, for `encode_row` to fill."""
        return np.zeros((rows, self.size), np.float32), np.zeros((rows, self.actions), np.int8)

    def observe(self, view: InfoState, hand: Tiles, seat: int) -> dict[str, NDArray[np.generic]]:
        out, mask = np.zeros(self.size, np.float32), np.zeros(self.actions, np.int8)
        _encode(address_of(self.shape), address_of(view), address_of(hand), seat, out, mask)  # type: ignore[arg-type]
        return {"observation": out, "action_mask": mask}


encoding_for = lru_cache(maxsize=32)(Encoding)
