"""A made-up whole position, and playing it on."""

from dominosim._engine.intrinsics import on_stack
from dominosim._engine.jit import inline
from dominosim._engine.layout import Record
from dominosim._engine.state import PLAYING, Hidden, Moves, Table
from dominosim._engine.turn import go_without_move, list_moves, play, stuck_action

from .._knowledge.clues import Clues, note_play, note_stuck


class World(Record):
    table: Table
    hidden: Hidden
    clues: Clues


new_world = on_stack(World)
new_moves = on_stack(Moves)


@inline
def play_in(world: World, move: int) -> None:
    table = world.table
    note_play(table, world.clues.seat[table.turn], move)
    play(table, world.hidden.hands[table.turn], move)


@inline
def go_without_in(world: World) -> int:
    table = world.table
    note_stuck(table, world.clues.seat[table.turn], stuck_action(table))
    return go_without_move(table, world.hidden)


@inline
def advance_in(world: World, moves: Moves) -> int:
    """Draw and pass until someone has a move. Count their moves: 0 means the round is over."""
    table = world.table
    while table.ending == PLAYING:
        if list_moves(table, world.hidden.hands[table.turn], moves):
            return moves.count
        go_without_in(world)
    return 0
