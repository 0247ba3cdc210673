"""A made-up whole position, and playing it on to see what it is worth."""

from typing import Any

from dominosim._facade import (
    MAX_TILES,
    PLAYING,
    Belief,
    Hidden,
    Moves,
    Record,
    Rng,
    Table,
    advance,
    inline,
    new_moves,
    note_play,
    note_stuck,
    on_stack,
    parameter,
    play,
    routine,
    settle,
)

from .._judgement.contract import is_over_for
from .._judgement.policy import POLICIES, Judges, quick_choice
from .._judgement.utility import Utility, final_worth, judged_worth, on_own_side


class World(Record):
    table: Table
    hidden: Hidden
    belief: Belief


new_world = on_stack(World)


@inline
def play_in(world: World, move: int) -> None:
    table = world.table
    note_play(world.belief, table, move)
    play(table, world.hidden.hands[table.turn], move)


@inline
def advance_in(world: World, moves: Moves, watched: int) -> int:
    """The engine's `advance`, with the belief kept up."""
    return advance(world.table, world.hidden, moves, note_stuck, world.belief, watched)


class Style(Record):
    """How playouts go. No policy sees any hand but its own, even in a made-up world."""

    policy: int  # for the searcher's side
    opponents: int
    horizon: int  # the searcher's turns before the network judges the rest; 0 plays the round out


new_style = on_stack(Style)


def policy_parameter(default: str, who: str) -> Any:
    return parameter(default, f"the policy of {who} in a playout", choices=POLICIES)


def horizon_parameter(default: int) -> Any:
    summary = "own turns before the network judges a playout; 0 plays the round out"
    return parameter(default, summary, low=0, high=MAX_TILES)


@routine
def playout(world: World, utility: Utility, judges: Judges, style: Style, rng: Rng) -> float:
    table, moves, turns = world.table, new_moves(), 0
    while table.ending == PLAYING:
        seat = utility.seat  # who has passed, if there is no move and the round goes on
        if advance_in(world, moves, seat):
            seat, choice = table.turn, 0
            if moves.count > 1:
                policy = style.policy if on_own_side(utility, table, seat) else style.opponents
                hand = world.hidden.hands[seat]
                choice = quick_choice(judges, policy, table, world.belief, hand, moves, rng)
            play_in(world, moves.move[choice])
            if table.layout.chain:
                continue
        if seat == utility.seat and not is_over_for(table, seat):
            turns += 1
            if turns == style.horizon:
                return judged_worth(utility, table, world.belief, world.hidden.hands[seat])
    settle(table, world.hidden)
    return final_worth(utility, table)
