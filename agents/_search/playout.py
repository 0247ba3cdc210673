"""A made-up whole position, and playing it on to see what it is worth.

No policy sees any hand but its own, even in a made-up world.
"""

from typing import Annotated, Any

from dominosim._engine.contract import relax_rules
from dominosim._engine.greed import greediest
from dominosim._engine.records import PLAYING, Hidden, InfoState, Moves, Table, new_moves
from dominosim._engine.rng import Rng, below, scaled, subkey
from dominosim._engine.rounds import settle
from dominosim._engine.rules import MAX_TILES
from dominosim._engine.turn import advance, play
from dominosim._inference.suggested.clues import Clues, clue_play, clue_stuck
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import F32, I32
from dominosim._jit.intrinsics import clear, copy, on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import new_chances
from dominosim._players.definition import parameter

from .._judgement.contract import is_over_for
from .._judgement.judge import Judges, judge_choice, judge_pass, judge_settled, on_side_of
from .._judgement.ply import weigh_move
from .choice import BEYOND

POLICIES = ("random", "greedy", "heuristic", "learned")
RANDOM, GREEDY, HEURISTIC, LEARNED = range(4)

_MEMORIES = 2048


class World(Record):
    table: Table
    hidden: Hidden
    clues: Clues
    path: int  # a hash of what everyone has seen happen since the search began


class _Memory(Record):
    key: int
    chance: F32
    choice: I32


class Style(Record):
    """How playouts go."""

    seat: int  # the searcher's
    policy: int  # for its side
    opponents: int
    horizon: int  # its turns before the evaluation judges the rest; 0 plays the round out
    # The same hand after the same events is judged alike in every world, so once is enough.
    memory: Annotated[list[_Memory], _MEMORIES]


new_world = on_stack(World)


def policy_parameter(default: str, who: str) -> Any:
    return parameter(default, f"the policy of {who} in a playout", choices=POLICIES)


def horizon_parameter(default: int) -> Any:
    summary = "own turns before the network judges a playout; 0 plays the round out"
    return parameter(default, summary, low=0, high=MAX_TILES)


@inline
def set_style(style: Style, seat: int, policy: int, opponents: int, horizon: int) -> None:
    clear(style)
    style.seat, style.policy, style.opponents, style.horizon = seat, policy, opponents, horizon


@inline
def start_world(view: InfoState, clues: Clues, world: World) -> None:
    """All but the hidden tiles."""
    copy(world.table, view.table)
    copy(world.clues, clues)
    world.path = 0
    relax_rules(world.table)


@inline
def play_in(world: World, move: int) -> None:
    table = world.table
    clue_play(world.clues, table, move)
    world.path = subkey(world.path, move)
    play(table, world.hidden.hands[table.turn], move)


@inline
def _note_stuck(world: World, table: Table, action: int) -> None:
    clue_stuck(world.clues, table, action)
    world.path = subkey(world.path, -action)


@routine
def advance_in(world: World, moves: Moves, watched: int) -> int:
    """The engine's `advance`, with the clues kept up."""
    return advance(world.table, world.hidden, moves, _note_stuck, world, watched)


@inline
def _key(world: World, seat: int) -> int:
    hand, key = world.hidden.hands[seat], world.path
    for group in range(0, world.table.rules.highest + 1, 4):
        suits = 0
        for offset in range(4):
            suits |= hand.suit[group + offset & 15] << 16 * offset
        key = subkey(key, suits)
    return key | 1  # 0 is an empty memory


@routine
def _think(world: World, judges: Judges, style: Style, moves: Moves) -> _Memory:
    """The evaluation's choice for the mover, and the chance that it leaves them."""
    table, chances = world.table, new_chances()
    key = _key(world, table.turn)
    memory = style.memory[key >> 8 & _MEMORIES - 1]
    if memory.key != key:
        judge_choice(judges, table, world.clues, world.hidden.hands[table.turn], moves, chances)
        # Starting anywhere in the list keeps ties from favouring some seats' trains.
        best = scaled(key, moves.count)
        for index in range(moves.count):
            best = index if chances.of[index] > chances.of[best] else best
        memory.key, memory.choice, memory.chance = key, best, chances.of[best]
    return memory


@inline
def _weigh_all(world: World, judges: Judges, moves: Moves, rng: Rng) -> int:
    table, best_value = world.table, -BEYOND
    best = index = below(rng, moves.count)
    for _ in range(moves.count):
        hand, move = world.hidden.hands[table.turn], moves.move[index]
        value = weigh_move(judges.weights, table, world.clues.belief, hand, move)
        if value > best_value:
            best, best_value = index, value
        index = index + 1 if index + 1 < moves.count else 0
    return best


@inline
def choose(world: World, judges: Judges, style: Style, policy: int, moves: Moves, rng: Rng) -> int:
    if policy == GREEDY:
        return greediest(world.table, moves, rng)
    if policy == HEURISTIC:
        return _weigh_all(world, judges, moves, rng)
    if policy == LEARNED:
        return _think(world, judges, style, moves).choice
    return below(rng, moves.count)


@routine
def playout(world: World, judges: Judges, style: Style, rng: Rng) -> float:
    """The searcher's chance, by one way for the round to go on."""
    table, moves, turns, own = world.table, new_moves(), 0, style.seat
    while table.ending == PLAYING:
        if not advance_in(world, moves, own):  # the searcher has passed, if the round goes on
            turns += 1
            if turns == style.horizon and not is_over_for(table, own):
                return judge_pass(judges, table, world.clues, own, world.hidden.hands[own])
            continue
        policy = style.policy if on_side_of(table, own, table.turn) else style.opponents
        turns += table.turn == own and not table.layout.chain
        last = table.turn == own and 0 < turns == style.horizon and table.held[own] > 1
        if moves.count > 1 and not (last and policy == LEARNED):
            chosen = moves.move[choose(world, judges, style, policy, moves, rng)]
            moves.move[0], moves.count = chosen, 1
        if last:
            return _think(world, judges, style, moves).chance
        play_in(world, moves.move[0])
    settle(table, world.hidden)
    return judge_settled(judges, table, own)
