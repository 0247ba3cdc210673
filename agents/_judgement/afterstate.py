"""The position that a move leads to, as far as the mover can tell."""

from dominosim._engine.intrinsics import copy
from dominosim._engine.jit import inline, routine
from dominosim._engine.state import END_CHAIN, PLAYING, Table, Tiles
from dominosim._engine.tiles import make_move
from dominosim._engine.turn import play, show_stuck

from .plan import new_plan, plan_chain


@routine
def _finish_chain(table: Table, hand: Tiles) -> None:
    seat, plan = table.turn, new_plan()
    plan_chain(hand, table.layout.end[seat], plan)
    for step in range(plan.length):
        play(table, hand, make_move(seat, plan.path.number[step], plan.path.number[step + 1]))
    if table.ending == PLAYING:
        show_stuck(table, END_CHAIN)


@inline
def try_move(table: Table, hand: Tiles, move: int, after: Table, rest: Tiles) -> int:
    """Play a move on copies, with the best end to any opening chain. Return its points."""
    copy(after, table)
    copy(rest, hand)
    points = play(after, rest, move)
    if after.layout.chain and after.ending == PLAYING:
        _finish_chain(after, rest)
    return points
