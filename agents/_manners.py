"""What the bot gets right at any skill, since a player who saw otherwise would think it broken."""

from typing import Annotated

from dominosim._engine.chain import chain_bound
from dominosim._engine.contract import points_of
from dominosim._engine.records import (
    MAX_MOVES,
    PLAYING,
    TARGET,
    InfoState,
    Table,
    Tiles,
    new_moves,
    new_table,
    new_tiles,
)
from dominosim._engine.tiles import partner, place_of, showing, tile_of, up_to
from dominosim._engine.turn import list_moves, play
from dominosim._inference.unseen import open_numbers
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import copy, lowest_bit, on_stack, without_lowest
from dominosim._jit.records import Record

from ._judgement.opinion import Opinion

_REACHES_TARGET = 1 << 20  # above any play's points


class _Manners(Record):
    """What the other players can see of one move."""

    points: int
    lifts_marker: bool
    shuts_out_partner: bool
    ends_round: bool
    allowed: bool


class Conduct(Record):
    of: Annotated[list[_Manners], MAX_MOVES]


new_conduct = on_stack(Conduct)


@routine
def _look_ahead(table: Table, hand: Tiles, move: int, after: Table, rest: Tiles) -> int:
    copy(after, table)
    copy(rest, hand)
    return play(after, rest, move)


@routine
def _finish(table: Table, hand: Tiles, move: int) -> int:
    """0 unless the move reaches the target or goes out in this turn. More is nearer to a win."""
    seat, after, rest, follow_ups = table.turn, new_table(), new_tiles(), new_moves()
    points, left = _look_ahead(table, hand, move, after, rest), table.held[seat] - 1
    if after.ending == TARGET:
        return _REACHES_TARGET
    if not left:  # with the award to come, more points may be the win, unless they can overshoot
        return 1 + points * (not table.rules.exact)
    if after.turn != seat:
        return 0
    if after.layout.chain:  # the bound is the whole hand only if one chain takes it all
        return int(chain_bound(rest, showing(move)) == left)
    for index in range(list_moves(after, rest, follow_ups)):  # a double has earned another go
        if _finish(after, rest, follow_ups.move[index]):
            return 1
    return 0


@routine
def take_any_win(view: InfoState, choice: int) -> int:
    """The choice, unless another move finishes better. `view.values` decides among those."""
    best, best_finish = choice, _finish(view.table, view.hand, view.moves.move[choice])
    for index in range(view.moves.count):
        finish = _finish(view.table, view.hand, view.moves.move[index])
        level = finish == best_finish and best != choice
        if finish > best_finish or (level and view.values[index] > view.values[best]):
            best, best_finish = index, finish
    return best


@inline
def _is_closed(table: Table) -> bool:
    """Whether every tile that would fit a line's ends has been laid."""
    ends = open_numbers(table)
    while ends and table.layout.tiles.suit[lowest_bit(ends)] == up_to(table.rules.highest):
        ends = without_lowest(ends)
    return not ends and not table.rules.own_places


@inline
def _observe(view: InfoState, opinion: Opinion, move: int, manners: _Manners) -> None:
    table, seat, after = view.table, view.table.turn, new_table()
    _look_ahead(table, view.hand, move, after, new_tiles())
    passed_on = opinion.clues.tells.seat[partner(table, seat)].lacks if table.rules.teams else 0
    manners.points = points_of(table, move)
    manners.lifts_marker = table.layout.marked >> seat & 1 != 0 and place_of(move) == seat
    manners.shuts_out_partner = passed_on != 0 and open_numbers(after) & ~passed_on == 0
    manners.ends_round = after.ending != PLAYING or _is_closed(after)


@inline
def _looks_worse(one: _Manners, other: _Manners, same_tile: bool) -> bool:
    return (
        (same_tile and one.points < other.points)
        or (other.lifts_marker and not one.lifts_marker)
        or (one.shuts_out_partner and not other.shuts_out_partner)
    )


@routine
def allow_moves(view: InfoState, opinion: Opinion, conduct: Conduct) -> None:
    """Leave a slip only the moves that look no worse than any that the network likes as well.

    If the network would end the round, that alone is left.
    """
    moves, chances = view.moves, opinion.chances.of
    for index in range(moves.count):
        _observe(view, opinion, moves.move[index], conduct.of[index])
    for index in range(moves.count):
        own, tile = conduct.of[index], tile_of(moves.move[index])
        own.allowed = not conduct.of[opinion.best].ends_round
        for other in range(moves.count):
            if chances[other] >= chances[index] and _looks_worse(
                own, conduct.of[other], tile_of(moves.move[other]) == tile
            ):
                own.allowed = False
    conduct.of[opinion.best].allowed = True
