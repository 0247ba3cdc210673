"""A line-up under some rules and a seed, and the playing of any range of its deals."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._base.digests import digest
from dominosim._base.errors import AgentError
from dominosim._base.version import engine_fingerprint
from dominosim._engine.batch import Shard, play_deals
from dominosim._engine.game import set_deal
from dominosim._engine.log import GameRow, MoveRow, RoundRow
from dominosim._engine.records import InfoState, set_rules
from dominosim._engine.rules import Rules
from dominosim._jit.decorators import compile_notice
from dominosim._jit.records import allocate, dtype_of
from dominosim._players.definition import Seating
from dominosim._players.player import Player
from dominosim._stats.tally import Columns

_ROWS = {"games": GameRow, "rounds": RoundRow, "moves": MoveRow}
_FIRST_CAPACITY = 1 << 14


class Stopped(Exception):
    """Play was called off through a `Stop`."""


class Stop:
    """A flag that the kernels and the searches poll. Any thread may set it."""

    def __init__(self) -> None:
        self._flag = np.zeros(1, np.int64)

    def set(self) -> None:
        self._flag[0] = 1

    def is_set(self) -> bool:
        return bool(self._flag[0])

    @property
    def address(self) -> int:
        return int(self._flag.ctypes.data)


@dataclass(frozen=True)
class Batch:
    """The rows of some deals, and what each entry of the line-up spent on them."""

    first_deal: int
    deals: int
    tables: dict[str, Columns]
    decisions: tuple[int, ...]
    work: tuple[int, ...]


@dataclass(frozen=True)
class Match:
    """With teams, entries 0 and 2 of the line-up are partners, and so are 1 and 3."""

    rules: Rules
    players: tuple[Player, ...]
    seed: int
    log: str = "games"

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", tuple(self.players))
        if len(self.players) != self.rules.players:
            raise ValueError(f"{len(self.players)} agents for {self.rules.players} seats")

    @cached_property
    def games_per_deal(self) -> int:
        return 1 if len(set(self.players)) == 1 else len(self.players)

    @property
    def fingerprint(self) -> str:
        return digest([engine_fingerprint(), *(p.fingerprint(self.rules) for p in self.players)])

    def prepare(self, on_compile: Callable[[], object] | None = None) -> None:
        """Load every kernel that play needs, calling `on_compile` first if any is not cached."""
        with compile_notice(on_compile):
            self.play(0, 0)

    def play(self, first_deal: int, deals: int, stop: Stop | None = None) -> Batch:
        """Play some deals, without the GIL. Their rows do not depend on what else is played."""
        shard, view = self._start(first_deal, deals)
        view.stop_flag = stop.address if stop else 0
        seating = Seating(self.rules, view, _call_python)
        seated = [p.seat(shard.entrants[i], seating) for i, p in enumerate(self.players)]
        logged = list(_ROWS)[: list(_ROWS).index(self.log) + 1]
        sizes = dict.fromkeys(logged, _FIRST_CAPACITY)
        sizes["games"] = deals * self.games_per_deal * self.rules.players
        rows: Any = {name: np.empty(sizes.get(name, 0), dtype_of(_ROWS[name])) for name in _ROWS}
        while True:
            try:
                play_deals(shard, view, rows["games"], rows["rounds"], rows["moves"])
            except Exception as error:
                if not view.moves.count:  # nobody was choosing a move
                    raise
                culprit = seated[shard.cursor.player[view.table.turn]]
                cause = culprit.cause(error)
                raise self._blame(culprit.player, cause, shard.cursor.game_id) from cause
            if stop and stop.is_set():
                raise Stopped
            if shard.dealer.deal_id == shard.end_deal:
                break
            for name in logged[1:]:
                rows[name] = _with_room(rows[name], getattr(shard.cursor, name))
        entrants = shard.entrants[: self.rules.players]
        return Batch(
            first_deal,
            deals,
            {name: _columns(rows[name][: getattr(shard.cursor, name)]) for name in logged},
            tuple(int(entrant.decisions) for entrant in entrants),
            tuple(int(entrant.work) for entrant in entrants),
        )

    def _start(self, first_deal: int, deals: int) -> tuple[Shard, InfoState]:
        shard, view = allocate(Shard), allocate(InfoState)
        set_rules(view.table.rules, self.rules)
        set_deal(shard.dealer, self.seed, first_deal)
        shard.games_per_deal, shard.end_deal = self.games_per_deal, first_deal + deals
        return shard, view

    def _blame(self, player: Player, cause: BaseException, game_id: int) -> BaseException:
        if isinstance(cause, KeyboardInterrupt):
            return cause
        return AgentError(
            f"The agent {player.label} failed in game {game_id} of seed {self.seed}:"
            f" {type(cause).__name__}: {cause}"
        )


def _call_python(*arguments: Any) -> int:
    from dominosim._game.view import call_python  # only Python agents need its imports

    return call_python(*arguments)


def _with_room(rows: NDArray[Any], filled: int) -> NDArray[Any]:
    """The same rows in an array that is at most half full."""
    if 2 * filled <= len(rows):
        return rows
    larger = np.empty(2 * len(rows), rows.dtype)
    larger[:filled].view(np.uint8)[:] = rows[:filled].view(np.uint8)
    return larger


def _columns(rows: NDArray[Any]) -> Columns:
    return {name: np.ascontiguousarray(rows[name]) for name in rows.dtype.names or ()}
