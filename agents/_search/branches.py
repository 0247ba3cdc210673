"""What can happen next, and how likely it is, as one seat sees it."""

from typing import Annotated

from dominosim._engine.contract import points_of, show_play
from dominosim._engine.game import record_event
from dominosim._engine.records import (
    DRAW,
    MAX_EVENTS,
    MAX_MOVES,
    NO_TILE,
    PLAY,
    Hidden,
    InfoState,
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
from dominosim._engine.tiles import (
    add,
    contains,
    make_move,
    remove,
    showing,
    tile_of,
    touching,
    up_to,
)
from dominosim._engine.turn import list_moves, show_stuck, stuck_action
from dominosim._inference.suggested.clues import Clues, clue_play, clue_stuck, likelihood
from dominosim._inference.suggested.model import model_at
from dominosim._inference.suggested.policy import new_move_odds, weigh_moves
from dominosim._inference.suggested.reader import NO_MODEL
from dominosim._inference.unseen import open_numbers, unseen_suit
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE, F32, I16, U8
from dominosim._jit.intrinsics import clear, copy, lowest_bit, on_stack, without_lowest
from dominosim._jit.records import Record

from .._judgement.evaluators import Judges
from .._judgement.judge import judge_settled
from .worlds import GREEDY, RANDOM

_RECKONINGS = 2


class Node(Record):
    """A position with only the searcher's own hand in it."""

    table: Table
    hand: Tiles
    clues: Clues
    events: int  # of the search's history, which lead here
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


class _LikelyReplies(Record):
    moves: Moves
    held: int  # the mover's tiles that could fit
    pool: float  # the sum of `likely` over all the unseen tiles
    likely: Annotated[list[float], MAX_MOVES]
    rank: Annotated[list[float], MAX_MOVES]


_new_replies = on_stack(_LikelyReplies)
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
def follow(node: Node, seat: int, branch: Branch, child: Node, past: InfoState) -> None:
    """`past` is brought to the child's table and history."""
    copy(child, node)
    if branch.action != PLAY or node.table.turn != seat:
        child.reach *= branch.chance
        child.luck.state = subkey(node.luck.state, branch.move)
    table, mover = child.table, child.table.turn
    past.events = min(node.events, MAX_EVENTS - 2)  # chances are estimates, and may allow too much
    if branch.action == PLAY:
        clue_play(child.clues, table, branch.move)
        record_event(past, PLAY, mover, branch.move, show_play(table, branch.move))
        if mover == seat:
            remove(child.hand, branch.move)
    else:
        clue_stuck(child.clues, table, branch.action)
        record_event(past, branch.action, mover, 0, 0)
        show_stuck(table, branch.action)
        if branch.move != NO_TILE:
            add(child.hand, branch.move)
    child.events = past.events
    copy(past.table, table)


@inline
def _list_unseen(node: Node, unseen: _Unseen) -> None:
    clear(unseen.tiles)
    count = 0
    for high in range(node.table.rules.highest + 1):
        suit = unseen.tiles.suit[high] = unseen_suit(node.table, node.hand, high)
        lows = suit & up_to(high)
        while lows:
            unseen.tile[count & BYTE] = make_move(0, high, lowest_bit(lows))
            lows, count = without_lowest(lows), count + 1
    unseen.count = count


@routine
def own_draws(node: Node, each: bool, branches: Branches) -> None:
    """Each unseen tile; or else each that fits, and one of middling weight for all the rest."""
    unseen, wanted, misses = _new_unseen(), open_numbers(node.table), 0
    _list_unseen(node, unseen)
    for index in range(unseen.count):
        tile = unseen.tile[index]
        if each or (wanted >> touching(tile) | wanted >> showing(tile)) & 1:
            add_branch(branches, DRAW, tile, 1 / unseen.count)
        else:
            unseen.tile[misses] = tile
            misses += 1
    if misses:
        add_branch(branches, DRAW, unseen.tile[misses // 2], misses / unseen.count)


@inline
def _list_replies(node: Node, replies: _LikelyReplies) -> None:
    """The mover's moves with any unseen tile, and how likely they are to hold each."""
    table, unseen, moves = node.table, _new_unseen(), replies.moves
    _list_unseen(node, unseen)
    list_moves(table, unseen.tiles, moves)
    replies.held, replies.pool = table.held[table.turn], 0.0
    if table.drawn:  # only the tile just drawn can fit
        replies.held, replies.pool = 1, unseen.count + 1 - replies.held
    else:
        for index in range(unseen.count):
            replies.pool += likelihood(node.clues, table.turn, unseen.tile[index])
    kept = 0
    for index in range(moves.count):
        move = moves.move[index]
        likely = 1.0 if table.drawn else likelihood(node.clues, table.turn, move)
        moves.move[kept], replies.likely[kept] = move, likely
        kept += likely > 0
    moves.count = kept


@inline
def _lacks(replies: _LikelyReplies, index: int) -> float:
    """The chance of not holding a move's tile, given that none of those asked about before is."""
    likely = replies.likely[index]
    lacks = max(1 - replies.held * likely / max(replies.pool, likely), 0.0)
    replies.pool -= likely  # each tile not held makes the others likelier
    return lacks


@inline
def _ways_to_score(table: Table, moves: Moves, move: int) -> int:
    """How many of a tile's moves score as much as this one; or 0 if one scores more."""
    ways, points = 0, points_of(table, move)
    for index in range(moves.count):
        if tile_of(moves.move[index]) == tile_of(move):
            if points_of(table, moves.move[index]) > points:
                return 0
            ways += points_of(table, moves.move[index]) == points
    return ways


@inline
def _greedy_replies(table: Table, replies: _LikelyReplies, branches: Branches) -> float:
    """The most points, by lot among the tiles that give them. Return the chance of no move."""
    moves, ways, counted, none_yet, ceiling = replies.moves, new_moves(), new_tiles(), 1.0, 1 << 30
    clear(counted)
    for index in range(moves.count):
        ways.move[index] = _ways_to_score(table, moves, moves.move[index])
        replies.rank[index] = points_of(table, moves.move[index]) if ways.move[index] else -1
    while none_yet > 0:
        points, before, shares = -1, none_yet, 0.0
        for index in range(moves.count):
            points = max(points, int(replies.rank[index]) if replies.rank[index] < ceiling else -1)
        if points < 0:
            break
        for index in range(moves.count):
            if replies.rank[index] == points and not contains(counted, moves.move[index]):
                add(counted, moves.move[index])
                shares += replies.likely[index]
                none_yet *= _lacks(replies, index)
        for index in range(moves.count):
            if replies.rank[index] == points:
                share = replies.likely[index] / shares / ways.move[index]
                add_branch(branches, PLAY, moves.move[index], (before - none_yet) * share)
        ceiling = points
    return none_yet


@inline
def _replies_by_odds(node: Node, model: int, replies: _LikelyReplies, branches: Branches) -> float:
    """By the policy at an address, or with NO_MODEL at random. Return the chance of no move."""
    moves, odds, counted, shares = replies.moves, new_move_odds(), new_tiles(), new_move_odds()
    clear(counted)
    if model != NO_MODEL:
        weigh_moves(model_at(model), node.table, node.clues.tells, counted, moves, odds)
    none, total, per_likely = 1.0, 0.0, replies.held / max(replies.pool, 1e-9)
    for index in range(moves.count):
        replies.rank[index] = min(replies.likely[index] * per_likely, 1.0)
    for index in range(moves.count):
        move, share = moves.move[index], replies.rank[index]
        if not contains(counted, move):
            add(counted, move)
            none *= _lacks(replies, index)
        # To be played, it must be held, and win against each other move that is.
        for other in range(moves.count):
            loses = odds.of[other] / (odds.of[other] + odds.of[index]) if model else 0.5
            held = replies.rank[other] * (not node.table.drawn)
            if tile_of(moves.move[other]) == tile_of(move):
                held = other != index
            share *= 1 - loses * held
        shares.of[index], total = share + 1e-12, total + share + 1e-12
    for index in range(moves.count):
        add_branch(branches, PLAY, moves.move[index], (1 - none) * shares.of[index] / total)
    return none


@routine
def their_moves(node: Node, judges: Judges, policy: int, branches: Branches) -> None:
    replies = _new_replies()
    _list_replies(node, replies)
    if policy == GREEDY:
        none = _greedy_replies(node.table, replies, branches)
    else:
        model = NO_MODEL if policy == RANDOM else judges.network.weights
        none = _replies_by_odds(node, model, replies, branches)
    if none > 0:
        add_branch(branches, stuck_action(node.table), NO_TILE, none)


@routine
def ended_worth(judges: Judges, past: InfoState, node: Node, own: int) -> float:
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
        total += judge_settled(judges, past, table, own)
    return total / _RECKONINGS
