"""A line-up under some rules and a seed, and the playing of any range of its deals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from dominosim._base.digests import digest
from dominosim._base.errors import AgentError
from dominosim._base.inputs import LOG_LEVELS
from dominosim._base.version import engine_fingerprint
from dominosim._engine.batch import Schedule, Shard, play_deals
from dominosim._engine.game import set_deal, stream_key
from dominosim._engine.log import GameColumns, Log, MoveColumns, RoundColumns, column_types
from dominosim._engine.records import InfoState, set_rules
from dominosim._engine.rules import Rules
from dominosim._jit.decorators import compile_notice
from dominosim._jit.records import address_in_memory, allocate
from dominosim._players.batched import policy_of
from dominosim._players.definition import Seating
from dominosim._players.player import Player
from dominosim._players.provenance import blame
from dominosim._stats.tally import Columns
from dominosim._store.columns import new_column

_COLUMNS = {"games": GameColumns, "rounds": RoundColumns, "moves": MoveColumns}
_FIRST_ROOM = 1 << 14
_rows_per_game: dict[tuple[Rules, str], float] = {}  # as last seen, to make room enough at once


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
    """The rows of some deals, and what each agent spent on them, which lanes do not count."""

    first_deal: int
    deals: int
    tables: Mapping[str, Columns]
    decisions: tuple[int, ...]
    work: tuple[int, ...]


@dataclass(frozen=True)
class Match:
    """With teams, entries 0 and 2 of the line-up are partners, and so are 1 and 3."""

    rules: Rules
    players: tuple[Player, ...]
    seed: int
    log: str = "games"
    backend: str = "scalar"  # or "lanes", which gives the same rows
    every_rotation: bool = False  # even those that repeat a game, as stored runs may have them

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", tuple(self.players))
        if len(self.players) != self.rules.players:
            raise ValueError(f"{len(self.players)} agents for {self.rules.players} seats")

    @cached_property
    def games_per_deal(self) -> int:
        """One for each rotation of the line-up. Two pairs of twins come round again after two."""
        players = self.players
        if len(set(players)) == 1:
            return 1
        twins = self.rules.teams and players[:2] == players[2:]
        return 2 if twins and not self.every_rotation else len(players)

    @property
    def fingerprint(self) -> str:
        code = (player.fingerprint(self.rules) for player in self.players)
        networks = filter(None, (player.network(self.rules) for player in self.players))
        return digest([engine_fingerprint(), *code, *networks])

    @property
    def kernels(self) -> object:
        """Equal for matches that need the same compiled code."""
        return self.rules if self.backend == "lanes" else self.fingerprint

    @property
    def batch_rows(self) -> int:
        """How many games under way keep its batched policies busy; 0 if it has none."""
        policies = {policy_of(player.definition) for player in self.players}
        return sum(policy.rows for policy in policies if policy)

    def lanes_obstacle(self) -> str | None:
        """What keeps it from being played in lanes, if anything."""
        if self.log == "moves":
            return "--log moves"
        others = (p.label for p in self.players if not p.definition.lane_policy)
        return next((f"the agent {label}" for label in others), self.rules.lanes_obstacle())

    def prepare(self, on_compile: Callable[[], object] | None = None) -> None:
        """Load every kernel that play needs, calling `on_compile` first if any is not cached."""
        with compile_notice(on_compile):
            self.play(0, 0)

    def play(self, first_deal: int, deals: int, stop: Stop | None = None) -> Batch:
        """Play some deals, without the GIL. Their rows do not depend on what else is played."""
        scalar = self._play_together if self.batch_rows else self._play_singly
        play = self._play_in_lanes if self.backend == "lanes" else scalar
        return play(first_deal, deals, stop or Stop())

    def _play_singly(self, first_deal: int, deals: int, stop: Stop) -> Batch:
        shard, view = allocate(Shard), allocate(InfoState)
        set_rules(view.table.rules, self.rules)
        set_deal(shard.dealer, self.seed, first_deal)
        view.stop_flag = stop.address
        seating = Seating(self.rules, view, _call_python)
        seated = [p.seat(shard.entrants[i], seating) for i, p in enumerate(self.players)]

        def carry_on() -> bool:
            try:
                return play_deals(address_in_memory(shard), view)
            except Exception as error:
                if not view.moves.count:  # nobody was choosing a move
                    raise
                culprit = seated[shard.fixture.player[view.table.turn]]
                cause = culprit.cause(error)
                raise self._blame(culprit.player, cause, shard.fixture.game_id) from cause

        tables = self._fill_tables(shard.schedule, first_deal, deals, stop, carry_on)
        entrants = shard.entrants[: self.rules.players]
        decisions, work = (
            tuple(int(getattr(e, key)) for e in entrants) for key in ("decisions", "work")
        )
        return Batch(first_deal, deals, tables, decisions, work)

    def _play_together(self, first_deal: int, deals: int, stop: Stop) -> Batch:
        from dominosim._runs.together import Together  # other runs start sooner without it

        # With this many games under way, some policy always has a full batch waiting.
        envs = max(1, min(deals * self.games_per_deal, self.batch_rows))
        games = Together(self.rules, self.players, self.seed, envs, stop.address, self._blame)
        tables = self._fill_tables(games.schedule, first_deal, deals, stop, games.carry_on)
        for name in tables.keys() - {"games"}:
            order = np.argsort(tables[name]["game_id"], kind="stable")
            tables[name] = {key: column[order] for key, column in tables[name].items()}
        return Batch(first_deal, deals, tables, *games.spent())

    def _play_in_lanes(self, first_deal: int, deals: int, stop: Stop) -> Batch:
        from dominosim._engine.lanes import batch, setup  # other runs start sooner without it

        shard, (state, play_round) = allocate(batch.LaneShard), setup.new_lanes(self.rules)
        cast(Any, shard.games.lane)["table"]["rules"] = state.table.rules
        shard.agent_key, shard.stop_flag = stream_key(self.seed, "agents"), stop.address
        policies = [player.definition.lane_policy for player in self.players]
        shard.random = sum(1 << entry for entry, each in enumerate(policies) if each == "random")
        shard.state = address_in_memory(state)
        shard.play_round = play_round
        carry_on = partial(batch.play_deals_in_lanes, address_in_memory(shard))
        tables = self._fill_tables(shard.schedule, first_deal, deals, stop, carry_on)
        if rounds := tables.get("rounds"):
            starts: Any = np.zeros(deals * self.games_per_deal, np.int64)
            order: Any = new_column(len(rounds["game_id"]), np.int64)
            batch.order_by_game(rounds["game_id"], shard.schedule.first_game, starts, order)
            tables["rounds"] = {
                name: each.take(order, out=new_column(len(order), each.dtype), mode="clip")
                for name, each in rounds.items()
            }
        nothing = (0,) * self.rules.players
        return Batch(first_deal, deals, tables, nothing, nothing)

    def _fill_tables(
        self, schedule: Schedule, first: int, deals: int, stop: Stop, carry_on: Callable[[], bool]
    ) -> dict[str, dict[str, Any]]:
        """Have a kernel play a schedule, giving it more room for rows whenever it comes back."""
        games, log = deals * self.games_per_deal, schedule.log
        schedule.deal_key, schedule.next_deal = stream_key(self.seed, "deals"), first
        schedule.games_per_deal = self.games_per_deal
        schedule.first_game = first * self.games_per_deal
        schedule.end_game = schedule.first_game + games
        tables = {"games": _columns(log, "games", games * self.rules.players, {})}
        growing = LOG_LEVELS[1 : LOG_LEVELS.index(self.log) + 1]
        while True:
            for table in growing:
                likely = 1.1 * games * _rows_per_game.get((self.rules, table), 0)
                room = _FIRST_ROOM + max(int(likely), 2 * getattr(log, f"{table}_filled"))
                tables[table] = _columns(log, table, room, tables.get(table, {}))
                setattr(log, f"{table}_room", room)
            finished = carry_on()
            if stop.is_set():
                raise Stopped
            for table in growing:
                filled = getattr(log, f"{table}_filled")
                tables[table] = {name: column[:filled] for name, column in tables[table].items()}
                if finished and games:
                    _rows_per_game[self.rules, table] = filled / games
            if finished:
                return tables

    def _blame(self, player: Player, cause: BaseException, game_id: int) -> BaseException:
        if isinstance(cause, KeyboardInterrupt):
            return cause
        return AgentError(
            f"The agent {player.label} failed in game {game_id} of seed {self.seed}: {blame(cause)}"
        )


def _call_python(*arguments: Any) -> int:
    from dominosim._game.game import call_python  # only Python agents need its imports

    return call_python(*arguments)


def _columns(log: Log, table: str, room: int, so_far: Columns) -> dict[str, Any]:
    """Point the log at new columns for a table, which start with the rows so far."""
    columns = {}
    for name, dtype in column_types(_COLUMNS[table]).items():
        column = columns[name] = new_column(room, dtype)
        if so_far:
            column[: len(so_far[name])] = so_far[name]
        setattr(getattr(log, table), name, column.ctypes.data)
    return columns
