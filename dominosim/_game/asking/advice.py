"""Asking agents about positions: for one move, or for the rest of a round."""

import math
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, NamedTuple

from dominosim._base.errors import AgentError
from dominosim._base.pieces import Move
from dominosim._engine.game import Dealer, GameState, ask
from dominosim._engine.records import SEARCH_ENDS, Entrant, InfoState, SearchNotes, Tiles
from dominosim._engine.rules import MAX_PLAYERS, Rules
from dominosim._game.bindings.codes import move_from
from dominosim._game.bindings.memory import address_of, as_numpy, blank, overwrite
from dominosim._game.bindings.steps import play_on, show_view, state_at, tiles_at, view_at
from dominosim._jit.decorators import kernel, routine
from dominosim._jit.intrinsics import at_address, clear, copy
from dominosim._jit.records import Record, offset_of
from dominosim._players.definition import CallPython, Seating
from dominosim._players.player import Player, files_in, resolve_agent
from dominosim._players.provenance import blame


class Guest(Record):
    """An agent that can be asked about any game of one set of rules."""

    state: GameState  # its own, which holds no other hand
    entrant: Entrant
    in_place: bool  # a built-in agent is shown the game's own view, which saves a copy
    notes: SearchNotes


class Guests(Record):
    address: Annotated[list[int], MAX_PLAYERS]


_NOTES_OFFSET = offset_of(Guest, "notes")
guest_at, _guests_at = at_address(Guest), at_address(Guests)


@routine
def _pose(state: GameState, public: InfoState, hand: Tiles, stream: int) -> None:
    """Put a position in a guest's own state, with nothing left of the last one."""
    clear(state)
    show_view(state.shown, public, hand, True)
    state.shown.stop_flag = public.stop_flag
    copy(state.dealer.hidden.hands[public.table.turn], hand)
    state.dealer.streams[public.table.turn].state = stream
    for index in range(state.shown.moves.count):
        state.shown.values[index] = math.nan


@routine
def guests_move(guest: Guest, view: InfoState, dealer: Dealer) -> int:
    """The move that a guest plays for the mover of a game, just as in a run."""
    if guest.in_place or view.moves.count == 1:
        return view.moves.move[ask(view, dealer, guest.entrant)]
    own, seat = guest.state, view.table.turn
    _pose(own, view, dealer.hidden.hands[seat], dealer.streams[seat].state)
    choice = ask(own.shown, own.dealer, guest.entrant)
    dealer.streams[seat].state = own.dealer.streams[seat].state
    return view.moves.move[choice]


@kernel
def _pose_to(guest: int, public: int, hand: int, stream: int) -> None:
    state = guest_at(guest).state
    _pose(state, view_at(public), tiles_at(hand), stream)
    clear(guest_at(guest).notes)
    state.shown.notes = guest + _NOTES_OFFSET


@kernel
def _choose(address: int) -> int:
    guest = guest_at(address)
    return ask(guest.state.shown, guest.state.dealer, guest.entrant)


@kernel
def _finish_round(address: int, guests: int) -> None:
    state, moves = state_at(address), 1
    while moves:
        guest = guest_at(_guests_at(guests).address[state.shown.table.turn])
        moves = play_on(state, guests_move(guest, state.shown, state.dealer))


class Adviser:
    """An agent seated at a game of its own, whose state the caller fills before each question."""

    def __init__(
        self, player: Player, rules: Rules, view: InfoState, call_python: CallPython
    ) -> None:
        self.guest = blank(Guest)
        self.state, self.address = self.guest.state, address_of(self.guest)
        self.guest.in_place = player.definition.built_in
        overwrite(self.state.shown, view)
        seating = Seating(rules, as_numpy(InfoState, self.state.shown), call_python)
        self._seated = player.seat(as_numpy(Entrant, self.guest.entrant), seating)

    def choose(self) -> int:
        """The index of the agent's move. It is called just as the batch runner calls it."""
        try:
            return _choose(self.address)
        except Exception as error:
            raise self.failure(error) from self.cause(error)

    def cause(self, error: Exception) -> BaseException:
        """What the agent itself raised, given what the kernel that asked it raised."""
        return self._seated.cause(error)

    def failure(self, error: Exception) -> BaseException:
        if isinstance(cause := self.cause(error), KeyboardInterrupt):
            return KeyboardInterrupt()
        return AgentError(f"The agent {self._seated.player.label} failed: {blame(cause)}")


@dataclass(frozen=True)
class _Identity:
    key: int
    agent: object = field(compare=False)


@lru_cache(maxsize=32)
def _resolve_object(identity: _Identity) -> Player:
    """Remembered, or a Numba function would be compiled again for every move."""
    return resolve_agent(identity.agent)


def _edition(spec: str) -> tuple[object, ...]:
    """It changes when a file that the spec names is edited: the agent's, or a parameter."""
    files = map(os.stat, files_in(spec)) if ":" in spec else ()
    code = resolve_agent(spec) if ".py" in spec.lower() else None
    return spec, code, *((file.st_ino, file.st_mtime_ns, file.st_size) for file in files)


@lru_cache(maxsize=64)
def _idle(_agent: object, _rules: Rules) -> list[Adviser]:
    """Advisers that nobody is using: another thread may be, or an agent that asks itself."""
    return []


def _borrow(
    agent: object, rules: Rules, view: InfoState, call_python: CallPython
) -> tuple[Adviser, list[Adviser]]:
    """An adviser, and the list to put it back in. Seating one costs as much as many questions."""
    key = _edition(agent) if isinstance(agent, str) else _Identity(id(agent), agent)
    idle = _idle(key, rules)
    with suppress(IndexError):
        return idle.pop(), idle
    player = _resolve_object(key) if isinstance(key, _Identity) else resolve_agent(agent)
    return Adviser(player, rules, view, call_python), idle


class Effort(NamedTuple):
    """What an agent spent on one choice."""

    work: int  # nodes, playouts or descents
    depth: int  # `expectimax`'s own turns, or the plays on the longest path of `ismcts`'s tree
    ended_by: str


class Advice(NamedTuple):
    move: Move
    stream: int  # the seat's random stream afterwards
    codes: list[int]  # of all the moves
    worths: list[float]  # the agent's value of each, or NaN
    errors: list[float]
    effort: Effort

    @property
    def values(self) -> dict[Move, float]:
        pairs = zip(map(move_from, self.codes), self.worths, strict=True)
        valued = [pair for pair in pairs if not math.isnan(pair[1])]
        return dict(sorted(valued, key=lambda pair: -pair[1]))

    @property
    def standard_errors(self) -> dict[Move, float]:
        errors = dict(zip(map(move_from, self.codes), self.errors, strict=True))
        return {move: errors[move] for move in self.values}


def consult(
    agent: object, rules: Rules, public: InfoState, hand: Tiles, stream: int, python: CallPython
) -> Advice:
    """Ask about a table whose mover holds `hand`, and has a move."""
    adviser, idle = _borrow(agent, rules, public, python)
    _pose_to(adviser.address, address_of(public), address_of(hand), stream)
    choice, shown = adviser.choose(), adviser.state.shown
    codes = shown.moves.move[: shown.moves.count]
    after = adviser.state.dealer.streams[shown.table.turn].state
    notes = adviser.guest.notes
    worths, errors = shown.values[: len(codes)], notes.errors[: len(codes)]
    effort = Effort(shown.work, notes.depth, SEARCH_ENDS[notes.ended_by])
    advice = Advice(move_from(codes[choice]), after, codes, worths, errors, effort)
    idle.append(adviser)
    return advice


def play_round(
    agents: Sequence[object], rules: Rules, state: GameState, python: CallPython
) -> None:
    """Have an agent in each seat play a round to its end. A failure leaves it at that move."""
    distinct = {id(agent): agent for agent in agents}
    borrowed = {key: _borrow(agent, rules, state.shown, python) for key, agent in distinct.items()}
    advisers, guests = [borrowed[id(agent)][0] for agent in agents], blank(Guests)
    guests.address[: len(advisers)] = [adviser.address for adviser in advisers]
    try:
        _finish_round(address_of(state), address_of(guests))
    except Exception as error:
        culprit = advisers[state.shown.table.turn]
        raise culprit.failure(error) from culprit.cause(error)
    for adviser, idle in borrowed.values():
        idle.append(adviser)
