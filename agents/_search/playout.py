"""Playing a made-up world on, to see what it is worth."""

from typing import Any

from dominosim._engine.intrinsics import on_stack
from dominosim._engine.jit import routine
from dominosim._engine.layout import Record
from dominosim._engine.rng import Rng
from dominosim._engine.rounds import settle
from dominosim._engine.state import DRAW, MAX_TILES, PLAYING
from dominosim._engine.turn import list_moves
from dominosim._lineup.parameters import parameter

from .._judgement.policy import POLICIES, Judges, quick_choice
from .._judgement.stakes import Stakes, final_worth, judged_worth, on_own_side
from .world import World, go_without_in, new_moves, play_in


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
def playout(world: World, stakes: Stakes, judges: Judges, style: Style, rng: Rng) -> float:
    table, moves, turns = world.table, new_moves(), 0
    while table.ending == PLAYING:
        seat = table.turn
        hand, opening = world.hidden.hands[seat], table.layout.chain
        if list_moves(table, hand, moves):
            choice = 0
            if moves.count > 1:
                policy = style.policy if on_own_side(stakes, table, seat) else style.opponents
                choice = quick_choice(judges, policy, table, world.clues, hand, moves, rng)
            play_in(world, moves.move[choice])
            turn_over = not table.layout.chain
        else:
            turn_over = go_without_in(world) != DRAW and not opening
        if turn_over and seat == stakes.seat and table.ending == PLAYING:
            turns += 1
            if turns == style.horizon:
                return judged_worth(stakes, table, world.clues, hand)
    settle(table, world.hidden)
    return final_worth(stakes, table)
