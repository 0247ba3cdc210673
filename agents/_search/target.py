"""Asking the agent that a search is out to beat what it would play, in made-up worlds."""

from typing import Annotated

from dominosim._engine.game import copy_history
from dominosim._engine.records import DRAW, PLAY, Entrant, InfoState, Table, Tiles, new_tiles
from dominosim._engine.rng import Rng, new_rng, random_bits, subkey
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._engine.tiles import add, remove
from dominosim._engine.turn import list_moves
from dominosim._inference.proved.sampler import Sampler, new_filling, next_filling
from dominosim._inference.unseen import go_through
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE, I32
from dominosim._jit.intrinsics import at_address, call_at, clear, copy
from dominosim._jit.records import Record

from .._judgement.judge import on_side_of

_MEMORIES = 1 << 13
_TRIES = 40  # uniform worlds, for each one that is used


class _Answer(Record):
    key: int
    move: int


class _Seen(Record):
    """One of the plays that the target has made in this round."""

    table: Table  # just before it
    event: int
    move: int
    arrived: int  # how many tiles its seat had been dealt or had drawn


class Target(Record):
    entrant: Entrant
    shown: InfoState  # where it is seated
    searcher: int
    luck: Rng
    plays: int
    events: int
    arrived: Annotated[list[I32], MAX_PLAYERS]
    play: Annotated[list[_Seen], MAX_TILES]
    memory: Annotated[list[_Answer], _MEMORIES]


target_at = at_address(Target)


@inline
def hand_key(table: Table, hand: Tiles, key: int) -> int:
    """Never 0, which is an empty memory."""
    for group in range(0, table.rules.highest + 1, 4):
        suits = 0
        for offset in range(4):
            suits |= hand.suit[group + offset & 15] << 16 * offset
        key = subkey(key, suits)
    return key | 1


@routine
def targets_move(
    target: Target, past: InfoState, events: int, table: Table, hand: Tiles, path: int
) -> int:
    """After the first `events` of a history, which `path` stands for. The hand must have a move."""
    shown, rng, key = target.shown, new_rng(), hand_key(table, hand, path)
    answer = target.memory[key >> 8 & _MEMORIES - 1]
    if answer.key == key:
        return answer.move
    if list_moves(table, hand, shown.moves) == 1:
        return shown.moves.move[0]
    copy_history(shown, past)
    copy(shown.table, table)
    copy(shown.hand, hand)
    rng.state = luck = random_bits(target.luck)
    shown.events, shown.work, shown.stop_flag = events, 0, past.stop_flag
    choice = call_at(target.entrant.address, shown, rng, target.entrant.params)
    if not 0 <= choice < shown.moves.count:
        raise IndexError("the agent's choice is not the index of a legal move")
    if rng.state == luck:  # an answer that took luck may be another next time
        answer.key, answer.move = key, shown.moves.move[choice]
    return shown.moves.move[choice]


@inline
def _note_play(target: Target, table: Table, move: int) -> None:
    if not on_side_of(table, target.searcher, table.turn):
        seen = target.play[target.plays]
        copy(seen.table, table)
        seen.event, seen.move, seen.arrived = target.events, move, target.arrived[table.turn]
        target.plays += 1
    target.events += 1


@inline
def _note_stuck(target: Target, table: Table, action: int) -> None:
    target.arrived[table.turn] += action == DRAW
    target.events += 1


@routine
def study_target(view: InfoState, target: Target, rng: Rng) -> None:
    """Call before each search."""
    target.searcher, target.luck.state, target.plays = view.table.turn, random_bits(rng), 0
    target.events = view.start.layout.laid  # the engine, if there is one
    for seat in range(view.table.rules.players):
        target.arrived[seat] = view.start.held[seat]
    for index in range(_MEMORIES):
        target.memory[index].key = 0
    go_through(view, target, _note_play, _note_stuck)


@inline
def _hand_then(view: InfoState, sampler: Sampler, seen: _Seen, hand: Tiles) -> None:
    slots, seat = sampler.slots, seen.table.turn
    clear(hand)
    for slot in range(slots.first[seat], slots.first[seat] + seen.arrived):
        add(hand, slots.tile[sampler.filling.tile[slot & BYTE]])
    for index in range(seen.event):
        event = view.history[index]
        if event.action == PLAY and event.seat == seat:
            remove(hand, event.move)


@inline
def _plays_explained(view: InfoState, target: Target, sampler: Sampler) -> int:
    """How many of its latest plays the target makes again, in the sampler's world."""
    hand = new_tiles()
    for explained in range(target.plays):
        seen = target.play[target.plays - 1 - explained]
        _hand_then(view, sampler, seen, hand)
        if targets_move(target, view, seen.event, seen.table, hand, -seen.event - 1) != seen.move:
            return explained
    return target.plays


@routine
def explaining_world(view: InfoState, target: Target, sampler: Sampler, rng: Rng) -> None:
    """Leave in the sampler a world that explains all the target's plays, or else most of them."""
    best, most = new_filling(), -1
    for _ in range(_TRIES):
        next_filling(sampler, rng)
        explained = _plays_explained(view, target, sampler)
        if explained > most:
            most = explained
            copy(best, sampler.filling)
        if most == target.plays:
            break
    copy(sampler.filling, best)
