"""Made-up games that fit a view, to copy, step and play out. None holds a pointer to the real one.

A world passes for the view of its mover, so every function that reads a view reads a world.
"""

import numpy as np
from numpy.typing import NDArray

from dominosim._engine import turn
from dominosim._engine.contract import show_play
from dominosim._engine.game import copy_history, reach_move, record_event
from dominosim._engine.greed import greediest
from dominosim._engine.margin import margin_of
from dominosim._engine.reading import _checked, _tile, move_at, player_count
from dominosim._engine.records import PLAY, Hidden, InfoState, new_table
from dominosim._engine.rng import Rng, below, uniform
from dominosim._engine.rounds import game_over, settle
from dominosim._engine.rounds import win_share as share_at
from dominosim._engine.rules import SUITS
from dominosim._engine.tiles import contains, tile_of
from dominosim._inference.proved.sampler import Holders, count_holders, fill_hidden, start_sampler
from dominosim._inference.proved.slots import BONEYARD
from dominosim._inference.unseen import TILE_INDEX
from dominosim._jit import intrinsics
from dominosim._jit.decorators import inline, routine
from dominosim._jit.owned import allocating, on_heap
from dominosim._jit.records import Record
from dominosim._network.network import Network
from dominosim._network.scrutiny import FOR_BELIEFS, Scrutiny, next_read_world, start_scrutiny


class MadeUpGame(Record):
    shown: InfoState
    hidden: Hidden


class WorldSource(Record):
    shown: InfoState
    scrutiny: Scrutiny


_new_holders, _new_network = intrinsics.on_stack(Holders), intrinsics.on_stack(Network)
_new_world, _new_source = on_heap(MadeUpGame, "world"), on_heap(WorldSource, "sampler")


@inline
def _copy_view(target: InfoState, view: InfoState) -> None:
    """Only the parts in use, which are a twentieth of the whole."""
    intrinsics.copy(target.table, view.table)
    intrinsics.copy(target.hand, view.hand)
    copy_history(target, view)
    target.moves.count = view.moves.count
    target.work = target.stop_flag = target.notes = 0
    for index in range(view.moves.count):
        target.moves.move[index] = view.moves.move[index]


@routine
def _start_source(source: WorldSource, view: InfoState, network: Network) -> None:
    _copy_view(source.shown, view)
    start_sampler(view, source.scrutiny.reader.sampler)
    start_scrutiny(view, view.table.turn, network, FOR_BELIEFS, source.scrutiny)


@routine
def _start_even_source(source: WorldSource, view: InfoState) -> None:
    no_network = _new_network()
    intrinsics.clear(no_network)
    _start_source(source, view, no_network)


@routine
def draw_hidden(source: WorldSource, rng: Rng, hidden: Hidden) -> None:
    next_read_world(source.scrutiny, rng)
    sampler = source.scrutiny.reader.sampler
    fill_hidden(source.shown, sampler.slots, sampler.filling, hidden)


@routine
def _draw_world(world: MadeUpGame, source: WorldSource, rng: Rng) -> None:
    _copy_view(world.shown, source.shown)
    draw_hidden(source, rng, world.hidden)


@routine
def _copy_world(target: MadeUpGame, world: MadeUpGame) -> None:
    _copy_view(target.shown, world.shown)
    intrinsics.copy(target.hidden, world.hidden)


@allocating
def sampler(view: InfoState) -> WorldSource:
    """A source of worlds that fit all that a view knows, each as likely as any other."""
    source = _new_source()
    _start_even_source(source, view)
    return source


@allocating
def reader(network: Network, view: InfoState) -> WorldSource:
    """A sampler whose worlds are as likely as they make the plays that the others chose."""
    source = _new_source()
    _start_source(source, view, network)
    return source


@routine
def _count_worlds(source: WorldSource, rng: Rng, samples: int, holders: Holders) -> None:
    if samples < 1:
        raise ValueError("beliefs needs at least one sample")
    intrinsics.clear(holders)
    for _ in range(samples):
        next_read_world(source.scrutiny, rng)
        count_holders(source.scrutiny.reader.sampler, holders)


@inline
def _players_at(source: WorldSource) -> int:
    return source.shown.table.rules.players


@allocating
def beliefs(sampler: WorldSource, rng: Rng, samples: int) -> NDArray[np.float64]:
    """At `[seat, a, b]`, the share of some worlds in which another seat holds the unseen tile a-b.

    The boneyard comes after the last seat.
    """
    holders, players = _new_holders(), _players_at(sampler)
    _count_worlds(sampler, rng, samples, holders)
    shares = np.empty((players + 1, SUITS, SUITS))
    for owner, a, b in np.ndindex(shares.shape):
        counts = holders.owner[owner if owner < players else BONEYARD]
        shares[owner, a, b] = counts.tile[TILE_INDEX[a * SUITS + b]] / samples
    return shares


@allocating
def sample(sampler: WorldSource, rng: Rng) -> MadeUpGame:
    """The sampler's next world. Its moves are the view's, in the same order."""
    world = _new_world()
    _draw_world(world, sampler, rng)
    return world


@allocating
def copy(world: MadeUpGame) -> MadeUpGame:
    """An independent world, with the same hands and the same tiles to come."""
    twin = _new_world()
    _copy_world(twin, world)
    return twin


@inline
def _step(world: MadeUpGame, move: int) -> None:
    table, seat = world.shown.table, world.shown.table.turn
    points = turn.play(table, world.hidden.hands[seat], move)
    record_event(world.shown, PLAY, seat, move, points)
    if not reach_move(world.shown, world.hidden):
        settle(table, world.hidden)


@inline
def _show_hand(world: MadeUpGame) -> None:
    intrinsics.copy(world.shown.hand, world.hidden.hands[world.shown.table.turn])


@routine
def play(world: MadeUpGame, index: int) -> None:
    """Play the move at an index, and any draws and passes. At the round's end, add its award."""
    _step(world, move_at(world.shown, index))
    _show_hand(world)


@routine
def playout(world: MadeUpGame, rng: Rng, noise: float) -> None:
    """Finish the round as `greedy` would, but with a share `noise` of the moves at random."""
    table, moves = world.shown.table, world.shown.moves
    while moves.count:
        choice = 0
        if moves.count > 1:
            at_random = noise > 0 and uniform(rng) < noise
            choice = below(rng, moves.count) if at_random else greediest(table, moves, rng)
        _step(world, moves.move[choice])
    _show_hand(world)


@routine
def draw_next(world: MadeUpGame, a: int, b: int) -> bool:
    """Make a-b the next tile to be drawn in a world, if it is in that world's boneyard."""
    pile, size, tile = world.hidden.pile, int(world.shown.table.boneyard), tile_of(_tile(a, b))
    for index in range(size):
        if pile[index] == tile:
            pile[index], pile[size - 1] = pile[size - 1], tile
            return True
    return False


@routine
def leaves(view: InfoState, index: int, number: int) -> bool:
    """Whether some place shows a number after the move at an index."""
    table, shown = new_table(), False
    intrinsics.copy(table, view.table)
    show_play(table, move_at(view, index))
    for place in range(table.layout.places):
        shown |= table.layout.end[place] == number
    return shown


@inline
def in_hand(world: MadeUpGame, seat: int, a: int, b: int) -> bool:
    """Whether a seat holds the tile a-b in a world."""
    return contains(world.hidden.hands[_checked(seat, player_count(world.shown))], _tile(a, b))


@inline
def is_over(world: MadeUpGame) -> bool:
    """Whether a world's round has ended, and the game with it."""
    return world.shown.moves.count == 0 and game_over(world.shown.table)


@inline
def win_share(view: InfoState, seat: int) -> float:
    """If the game ended with these scores: 1 for a win, 1/k if k sides tie, and otherwise 0."""
    return share_at(view.table, _checked(seat, player_count(view)))


@inline
def margin(view: InfoState, seat: int) -> float:
    """The points by which a seat's side does better than the mean of the other sides."""
    return margin_of(view.table, _checked(seat, player_count(view)))
