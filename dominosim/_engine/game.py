"""A game with agents at the table: the history, the random streams, and asking for a move."""

import hashlib
from typing import Annotated

from dominosim._engine.records import (
    ENGINE,
    MOVE_INDEX_MASK,
    PLAY,
    Entrant,
    Hidden,
    InfoState,
    Table,
)
from dominosim._engine.rng import Rng, subkey
from dominosim._engine.rounds import deal
from dominosim._engine.rules import MAX_PLAYERS, SUITS
from dominosim._engine.tiles import make_move
from dominosim._engine.turn import advance, play
from dominosim._jit.decorators import inline, shared
from dominosim._jit.intrinsics import call_at, copy, read_flag
from dominosim._jit.lanes import EachWord
from dominosim._jit.records import Record


class Dealer(Record):
    """The side of a game that no agent is shown."""

    hidden: Hidden
    # The two keys are unrelated hashes of the seed. SplitMix can be run backwards, so with one
    # key an agent's own stream would lead to the deal's.
    deal_key: int
    agent_key: int
    deal_id: int
    streams: Annotated[list[Rng], MAX_PLAYERS]  # the agents', by seat


class GameState(Record):
    """One whole game."""

    shown: InfoState  # Numba takes an attribute named `view` for the array method
    dealer: Dealer
    over: bool
    unknown: int  # in a game that was played elsewhere, a bit for each hand that nobody recorded


UNNAMED = 1  # in such a game's pile, a tile that was drawn unseen: 0-1 is otherwise written 1-0


def stream_key(seed: int, purpose: str) -> int:
    hashed = hashlib.sha256(f"{purpose} {seed}".encode()).digest()
    return int.from_bytes(hashed[:8], "little", signed=True)


def set_deal(dealer: Dealer, seed: int, deal_id: int) -> None:
    dealer.deal_key = stream_key(seed, "deals")
    dealer.agent_key = stream_key(seed, "agents")
    dealer.deal_id = deal_id


@inline
def stopped(view: InfoState) -> bool:
    """Whether the run has been called off. A long search should then return any move."""
    return view.stop_flag != 0 and read_flag(view.stop_flag) != 0


@inline
def record_event(view: InfoState, action: int, seat: int, move: int, points: int) -> None:
    event = view.history[view.events]
    event.action, event.seat, event.move, event.points = action, seat, move, points
    view.events += 1


@inline
def copy_history(target: InfoState, view: InfoState) -> None:
    copy(target.start, view.start)
    target.events = view.events
    for index in range(view.events):
        copy(target.history[index], view.history[index])


@inline
def start_history(view: InfoState, engine_holder: int) -> None:
    """Begin the record of a round, once the table is ready for the first turn."""
    copy(view.start, view.table)
    view.events = 0
    if view.table.layout.laid:
        engine = view.table.layout.engine
        record_event(view, ENGINE, engine_holder, make_move(0, engine, engine), 0)


@shared
def round_key(key: EachWord, deal_id: EachWord, round_id: EachWord) -> EachWord:
    return subkey(subkey(key, deal_id), round_id)


@inline
def start_round(view: InfoState, dealer: Dealer) -> None:
    """Deal round `view.table.round`. Its luck depends on the seed, the deal and the round alone."""
    table = view.table
    tiles_key = round_key(dealer.deal_key, dealer.deal_id, table.round)
    agents_key = round_key(dealer.agent_key, dealer.deal_id, table.round)
    for seat in range(table.rules.players):
        dealer.streams[seat].state = subkey(agents_key, seat)
    start_history(view, deal(table, dealer.hidden, tiles_key))


@inline
def _record_stuck(view: InfoState, table: Table, action: int) -> None:
    record_event(view, action, table.turn, 0, 0)


@inline
def reach_move(view: InfoState, hidden: Hidden) -> int:
    """Go on until someone has a move. Count their moves: 0 means the round is over."""
    count = view.moves.count = advance(view.table, hidden, view.moves, _record_stuck, view)
    return count


@inline
def ask(view: InfoState, dealer: Dealer, entrant: Entrant) -> int:
    """The index of the mover's choice in `view.moves`. A forced move does not call the agent."""
    count, seat = view.moves.count, view.table.turn
    if count == 1:
        return 0
    copy(view.hand, dealer.hidden.hands[seat])
    view.work = 0
    choice = call_at(entrant.address, view, dealer.streams[seat], entrant.params)
    if not 0 <= choice < count:
        raise IndexError("the agent's choice is not the index of a legal move")
    entrant.decisions += 1
    entrant.work += view.work
    return choice


@inline
def _wipe_choices(view: InfoState) -> None:
    """The next agent gets this same view, and must not find the mover's tiles left in it."""
    start = 0
    while True:
        for offset in range(SUITS):  # in blocks, so that it is usually one store for each
            view.moves.move[start + offset & MOVE_INDEX_MASK] = 0
        for offset in range(SUITS):
            view.values[start + offset & MOVE_INDEX_MASK] = 0
        start += SUITS
        if start >= view.moves.count:
            return


@inline
def make_play(view: InfoState, hidden: Hidden, move: int) -> None:
    seat = view.table.turn
    _wipe_choices(view)
    record_event(view, PLAY, seat, move, play(view.table, hidden.hands[seat], move))
