"""What can happen next, and how likely it is, as one seat sees it."""

from typing import Annotated

from dominosim._engine.contract import points_of, show_play
from dominosim._engine.records import (
    DRAW,
    MAX_MOVES,
    NO_TILE,
    PLAY,
    Hidden,
    Moves,
    Table,
    Tiles,
    new_moves,
    new_table,
    new_tiles,
)
from dominosim._engine.rng import Rng, subkey, uniform
from dominosim._engine.rounds import settle
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._engine.tiles import add, contains, make_move, remove, showing, touching, up_to
from dominosim._engine.turn import list_moves, show_stuck, stuck_action
from dominosim._inference.suggested.clues import Clues, clue_play, clue_stuck, likelihood
from dominosim._inference.unseen import open_numbers, unseen_suit
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import F32, I16, U8
from dominosim._jit.intrinsics import clear, copy, lowest_bit, on_stack, without_lowest
from dominosim._jit.records import Record

from .._judgement.judge import Judges, judge_settled

_RECKONINGS = 2


class Node(Record):
    """A position with only the searcher's own hand in it."""

    table: Table
    hand: Tiles
    clues: Clues
    reach: float  # the chance of getting here, given the searcher's choices
    luck: Rng  # depends on the path alone, so that every first move meets like luck


class Branch(Record):
    action: I16
    move: I16  # or the tile that the searcher draws; NO_TILE if there is neither
    chance: F32


class Branches(Record):
    count: int
    branch: Annotated[list[Branch], MAX_MOVES + 1]


class _Unseen(Record):
    count: int
    tiles: Tiles
    tile: Annotated[list[U8], MAX_TILES]  # by higher half, so roughly by weight


new_node, new_branches = on_stack(Node), on_stack(Branches)
_new_unseen, _new_hidden = on_stack(_Unseen), on_stack(Hidden)


@inline
def add_branch(branches: Branches, action: int, move: int, chance: float) -> None:
    """Keep the likeliest, or the most promising, first."""
    position = branches.count
    while position and branches.branch[position - 1].chance < chance:
        copy(branches.branch[position], branches.branch[position - 1])
        position -= 1
    branch = branches.branch[position]
    branch.action, branch.move, branch.chance = action, move, chance
    branches.count += 1


@inline
def pool_rare(node: Node, branches: Branches, grain: float) -> None:
    """Let a few of the outcomes that are rarer than `grain` stand for them all.

    They are picked at even steps through the rare outcomes' chances, from a random start, so the
    average is right in expectation. A search then follows about 1 / grain lines at most.
    """
    common, rare_chance = 0, 0.0
    for index in range(branches.count):
        if branches.branch[index].chance * node.reach >= grain:
            common += 1
        else:
            rare_chance += branches.branch[index].chance
    picks = max(1, int(rare_chance * node.reach / grain + 0.5)) if rare_chance else 0
    if common + picks >= branches.count:
        return
    step = rare_chance / picks
    ahead, kept = uniform(node.luck) * step, common
    for index in range(common, branches.count):
        branch = branches.branch[index]
        ahead -= branch.chance
        if ahead < 0:
            hits = int(-ahead / step) + 1
            ahead += hits * step
            branch.chance = hits * step
            copy(branches.branch[kept], branch)
            kept += 1
    branches.count = kept


@inline
def follow(node: Node, seat: int, branch: Branch, child: Node) -> None:
    copy(child, node)
    if branch.action != PLAY or node.table.turn != seat:
        child.reach *= branch.chance
        child.luck.state = subkey(node.luck.state, branch.move)
    table, own = child.table, child.table.turn == seat
    if branch.action == PLAY:
        clue_play(child.clues, table, branch.move)
        show_play(table, branch.move)
        if own:
            remove(child.hand, branch.move)
    else:
        clue_stuck(child.clues, table, branch.action)
        show_stuck(table, branch.action)
        if branch.move != NO_TILE:
            add(child.hand, branch.move)


@inline
def _list_unseen(node: Node, unseen: _Unseen) -> None:
    clear(unseen.tiles)
    count = 0
    for high in range(node.table.rules.highest + 1):
        suit = unseen.tiles.suit[high] = unseen_suit(node.table, node.hand, high)
        lows = suit & up_to(high)
        while lows:
            unseen.tile[count & 255] = make_move(0, high, lowest_bit(lows))
            lows, count = without_lowest(lows), count + 1
    unseen.count = count


@routine
def own_draws(node: Node, branches: Branches) -> None:
    """Each unseen tile that fits. One of middling weight stands for all those that do not."""
    unseen, wanted, misses = _new_unseen(), open_numbers(node.table), 0
    _list_unseen(node, unseen)
    for index in range(unseen.count):
        tile = unseen.tile[index]
        if (wanted >> touching(tile) | wanted >> showing(tile)) & 1:
            add_branch(branches, DRAW, tile, 1 / unseen.count)
        else:
            unseen.tile[misses] = tile
            misses += 1
    if misses:
        add_branch(branches, DRAW, unseen.tile[misses // 2], misses / unseen.count)


@inline
def _most_points_below(table: Table, moves: Moves, ceiling: int) -> int:
    most = -1
    for index in range(moves.count):
        points = points_of(table, moves.move[index])
        most = max(most, points if points < ceiling else -1)
    return most


@routine
def their_moves(node: Node, branches: Branches) -> None:
    """Another seat takes the most points that it holds a tile for, and is otherwise indifferent."""
    table, unseen, moves, better = node.table, _new_unseen(), new_moves(), new_tiles()
    mover, held = table.turn, table.held[table.turn]
    _list_unseen(node, unseen)
    pool = 0.0
    for index in range(unseen.count):
        pool += likelihood(node.clues, mover, unseen.tile[index])
    list_moves(table, unseen.tiles, moves)
    clear(better)
    none_yet, points = 1.0, _most_points_below(table, moves, 1 << 30)
    while points >= 0 and none_yet > 0:
        before, shares, counted = none_yet, 0.0, new_tiles()
        copy(counted, better)
        for index in range(moves.count):
            move = moves.move[index]
            if points_of(table, move) == points and not contains(better, move):
                likely = likelihood(node.clues, mover, move)
                shares += likely
                if likely > 0 and not contains(counted, move):
                    # Drawing without replacement: each tile not held makes the others likelier.
                    none_yet *= max(1 - held * likely / max(pool, likely), 0.0)
                    pool -= likely
                    add(counted, move)
        for index in range(moves.count):
            move = moves.move[index]
            likely = likelihood(node.clues, mover, move)
            if points_of(table, move) == points and not contains(better, move) and likely > 0:
                add_branch(branches, PLAY, move, (before - none_yet) * likely / shares)
        copy(better, counted)
        points = _most_points_below(table, moves, points)
    if none_yet > 0:
        add_branch(branches, stuck_action(table), NO_TILE, none_yet)


@routine
def ended_worth(judges: Judges, node: Node, own: int) -> float:
    """Settle an ended round, with the other hands spread evenly over the unseen tiles."""
    unseen, hidden, table, total = _new_unseen(), _new_hidden(), new_table(), 0.0
    _list_unseen(node, unseen)
    to_hold = unseen.count - node.table.boneyard
    for reckoning in range(_RECKONINGS):
        copy(table, node.table)
        for seat in range(MAX_PLAYERS):
            clear(hidden.hands[seat])
        copy(hidden.hands[own], node.hand)
        table.held[own] = seat = 0
        for dealt in range(to_hold):
            while not table.held[seat]:
                seat = (seat + 1) % MAX_PLAYERS
            # The second reckoning deals from the heavy end, so that no seat gets the light tiles.
            rank = to_hold - 1 - dealt if reckoning else dealt
            position = rank + (reckoning + 0.5) / _RECKONINGS
            add(hidden.hands[seat], unseen.tile[int(position * unseen.count / to_hold)])
            table.held[seat] -= 1
            seat = (seat + 1) % MAX_PLAYERS
        settle(table, hidden)
        total += judge_settled(judges, table, own)
    return total / _RECKONINGS
