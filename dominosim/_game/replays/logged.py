"""A logged game, played back from its `moves` rows into a sequence of positions."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any, overload

import numpy as np

from dominosim._base.inputs import Count, parse_count
from dominosim._engine.rules import Rules
from dominosim._game.bindings.memory import clone
from dominosim._game.game import Position
from dominosim._game.history.rows import LogReader
from dominosim._render.snapshot import short_name


def logged_positions(
    rules: Rules, moves: Mapping[str, Any], informal: bool = False, names: tuple[str, ...] = ()
) -> Iterator[Position]:
    """Each round's first position, and the one after each event, from one game's rows.

    Raises BrokenRow if they break the rules. `informal` is as for a `LogReader`.
    """
    reader = LogReader(rules, moves, informal)
    while reader.reach_position():
        yield Position(rules, clone(reader.state), names)


class PlayedGame(Sequence[Position]):
    """What a `Replay` is, less the ways to print it. It steps only as far as it is asked to."""

    def __init__(
        self,
        rules: Rules,
        moves: Mapping[str, Any],
        game_id: int,
        agents: tuple[str, ...],
        source: str,
        informal: bool = False,
    ) -> None:
        self.game_id, self.agents, self.source = game_id, agents, source
        self._rules, self._moves, self._informal = rules, moves, informal
        # A game of 1,000 rounds has gigabytes of positions, so one round's are kept at a time.
        self._kept: list[Position] = []

    @property
    def rounds(self) -> int:
        """How many rounds the game had."""
        return int(np.count_nonzero(np.diff(self._moves["round_id"]))) + 1

    @property
    def _round_ids(self) -> range:
        """A record may begin after the game's first round."""
        first = int(self._moves["round_id"][0])
        return range(first, first + self.rounds)

    def at(self, round: Count, step: Count | None = None) -> Position:
        """The position after a row of the `moves` table; without `step`, at the round's end."""
        ids = self._round_ids
        positions = self._round(parse_count(round, "round", ids[0], ids[-1]))
        if step is None:
            return positions[-1]
        first = step_of(positions[0])
        # All the rows of the deal lead to the round's first position.
        return positions[max(0, parse_count(step, "step", 0, step_of(positions[-1])) - first)]

    def __iter__(self) -> Iterator[Position]:
        names = tuple(map(short_name, self.agents))
        return logged_positions(self._rules, self._moves, self._informal, names)

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Position: ...
    @overload
    def __getitem__(self, index: slice) -> list[Position]: ...
    def __getitem__(self, index: int | slice) -> Position | list[Position]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"The game has {len(self)} positions, so there is none at {index}.")
        index %= len(self)
        number = bisect_right(self._starts, index) - 1
        return self._round(self._round_ids[number])[index - self._starts[number]]

    @cached_property
    def _starts(self) -> list[int]:
        """The index of each round's first position, and then the number of positions."""
        return [0, *accumulate(map(len, self._each_round()))]

    def _each_round(self) -> Iterator[list[Position]]:
        for _, positions in groupby(self, lambda position: position.round):
            self._kept = list(positions)
            yield self._kept

    def _round(self, number: int) -> list[Position]:
        if self._kept and self._kept[0].round == number:
            return self._kept
        return next(each for each in self._each_round() if each[0].round == number)


def rows_of(game: PlayedGame) -> Mapping[str, Any]:
    return game._moves


def step_of(position: Position) -> int:
    """The `step` of the last row of the `moves` table that led to a position."""
    return position.players * int(position.options["hand"]) + len(position.history) - 1
