"""Asking one agent about one position."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from dominosim._engine.state import Entrant, View
from dominosim._errors import AgentError
from dominosim._lineup import Player, resolve_agent
from dominosim._rules import Rules
from dominosim._step.codes import move_from
from dominosim._step.kernels import Desk, ask_agent
from dominosim._step.memory import address_of, as_numpy, blank, overwrite
from dominosim._step.pieces import Move


class Advice(NamedTuple):
    move: Move
    values: dict[Move, float]
    stream: int  # the seat's random stream afterwards


class Adviser:
    """An agent seated at a desk of its own, which the caller fills before each question."""

    def __init__(self, player: Player, rules: Rules, view: View) -> None:
        self.desk, self._entrant = blank(Desk), blank(Entrant)
        overwrite(self.desk.shown, view)
        self._seated = player.seat(
            as_numpy(Entrant, self._entrant), rules, as_numpy(View, self.desk.shown)
        )

    def choose(self) -> int:
        """The index of the agent's move. It is called just as the batch runner calls it."""
        try:
            return ask_agent(address_of(self.desk), address_of(self._entrant))
        except Exception as error:
            cause = self._seated.cause(error)
            if isinstance(cause, KeyboardInterrupt):
                raise cause from None
            raise AgentError(
                f"The agent {self._seated.player.label} failed: {type(cause).__name__}: {cause}"
            ) from cause


@dataclass(frozen=True)
class _Identity:
    key: int
    agent: object = field(compare=False)


@lru_cache(maxsize=32)
def _resolve_object(identity: _Identity) -> Player:
    """Remembered, or a Numba function would be compiled again for every move."""
    return resolve_agent(identity.agent)


def consult(agent: object, rules: Rules, view: View, stream: int) -> Advice:
    """Ask about a view that has a move. The agent's desk holds no other hand."""
    named = isinstance(agent, str)
    player = resolve_agent(agent) if named else _resolve_object(_Identity(id(agent), agent))
    adviser, seat, count = Adviser(player, rules, view), view.table.turn, view.moves.count
    desk = adviser.desk
    overwrite(desk.dealer.hidden.hands[seat], view.hand)
    desk.dealer.streams[seat].state = stream
    desk.shown.values[:count] = [math.nan] * count
    choice = adviser.choose()
    moves = [move_from(code) for code in view.moves.move[:count]]
    valued = [
        pair
        for pair in zip(moves, desk.shown.values[:count], strict=True)
        if not math.isnan(pair[1])
    ]
    values = dict(sorted(valued, key=lambda pair: -pair[1]))
    return Advice(moves[choice], values, desk.dealer.streams[seat].state)
