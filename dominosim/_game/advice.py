"""Asking one agent about one position."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from dominosim._base.errors import AgentError
from dominosim._base.pieces import Move
from dominosim._engine.records import Entrant, InfoState
from dominosim._engine.rules import Rules
from dominosim._game.codes import move_from
from dominosim._game.memory import address_of, as_numpy, blank, overwrite
from dominosim._game.steps import GameState, ask_agent
from dominosim._players.definition import CallPython, Seating
from dominosim._players.player import Player, resolve_agent
from dominosim._players.reads import blame


class Advice(NamedTuple):
    move: Move
    values: dict[Move, float]
    stream: int  # the seat's random stream afterwards


class Adviser:
    """An agent seated at a game of its own, whose state the caller fills before each question."""

    def __init__(
        self, player: Player, rules: Rules, view: InfoState, call_python: CallPython
    ) -> None:
        self.state, self._entrant = blank(GameState), blank(Entrant)
        overwrite(self.state.shown, view)
        seating = Seating(rules, as_numpy(InfoState, self.state.shown), call_python)
        self._seated = player.seat(as_numpy(Entrant, self._entrant), seating)

    def choose(self) -> int:
        """The index of the agent's move. It is called just as the batch runner calls it."""
        try:
            return ask_agent(address_of(self.state), address_of(self._entrant))
        except Exception as error:
            cause = self._seated.cause(error)
            if isinstance(cause, KeyboardInterrupt):
                raise cause from None
            raise AgentError(
                f"The agent {self._seated.player.label} failed: {blame(cause)}"
            ) from cause


@dataclass(frozen=True)
class _Identity:
    key: int
    agent: object = field(compare=False)


@lru_cache(maxsize=32)
def _resolve_object(identity: _Identity) -> Player:
    """Remembered, or a Numba function would be compiled again for every move."""
    return resolve_agent(identity.agent)


def consult(
    agent: object, rules: Rules, view: InfoState, stream: int, call_python: CallPython
) -> Advice:
    """Ask about a view that has a move. The agent's state holds no other hand."""
    named = isinstance(agent, str)
    player = resolve_agent(agent) if named else _resolve_object(_Identity(id(agent), agent))
    adviser = Adviser(player, rules, view, call_python)
    seat, count = view.table.turn, view.moves.count
    state = adviser.state
    overwrite(state.dealer.hidden.hands[seat], view.hand)
    state.dealer.streams[seat].state = stream
    state.shown.values[:count] = [math.nan] * count
    choice = adviser.choose()
    moves = [move_from(code) for code in view.moves.move[:count]]
    valued = [
        pair
        for pair in zip(moves, state.shown.values[:count], strict=True)
        if not math.isnan(pair[1])
    ]
    values = dict(sorted(valued, key=lambda pair: -pair[1]))
    return Advice(moves[choice], values, state.dealer.streams[seat].state)
