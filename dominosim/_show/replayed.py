"""A whole game as a sequence of positions."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, overload

from dominosim._engine.state import END_CHAIN
from dominosim._inputs import Count, parse_count
from dominosim._rules import Rules
from dominosim._show.words import short_name
from dominosim._step.kernels import show_event
from dominosim._step.logged import logged_positions
from dominosim._step.memory import address_of
from dominosim._step.position import Position
from dominosim._storage.columns import Columns


class Replay(Sequence[Position]):
    """For each round, the position after the deal, and then after each draw, play and pass.

    `agents` has the label of the agent in each seat. `source` is `moves` if the moves were
    logged, and `seed` if the game was played again.
    """

    def __init__(
        self, rules: Rules, moves: Columns, game_id: int, agents: tuple[str, ...], source: str
    ) -> None:
        self.game_id, self.agents, self.source = game_id, agents, source
        self._rules, self._moves = rules, moves
        # A game of 1,000 rounds has gigabytes of positions, so one round's are kept at a time.
        self._spans: list[range] = []
        self._kept: list[Position] = []
        for index, position in enumerate(self):
            if position.round == len(self._spans):
                start, self._kept = index, []
                self._spans.append(range(0))
            self._kept.append(position)
            self._spans[-1] = range(start, index + 1)

    @property
    def rounds(self) -> int:
        return len(self._spans)

    def at(self, round: Count, step: Count | None = None) -> Position:
        """The position after a row of the `moves` table; without `step`, at the round's end."""
        positions = self._round(parse_count(round, "round", 0, self.rounds - 1))
        if step is None:
            return positions[-1]
        first = step_of(positions[0])
        # All the rows of the deal lead to the round's first position.
        return positions[max(0, parse_count(step, "step", 0, step_of(positions[-1])) - first)]

    def to_dict(self) -> dict[str, Any]:
        """The game as `--json` prints it."""
        from dominosim._show.transcript import Excerpt

        return Excerpt(self).to_dict()

    def __iter__(self) -> Iterator[Position]:
        names = tuple(map(short_name, self.agents))
        for _, position in logged_positions(self._rules, self._moves):
            position._names = names
            _end_spent_chain(position)
            yield position

    def __len__(self) -> int:
        return self._spans[-1].stop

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
        number = next(number for number, span in enumerate(self._spans) if index < span.stop)
        return self._round(number)[index - self._spans[number].start]

    def __str__(self) -> str:
        from dominosim._show.transcript import Excerpt

        return "\n\n".join(Excerpt(self).paragraphs())

    def __repr__(self) -> str:
        return (
            f"<Replay of game {self.game_id} of {self._rules.preset}:"
            f" {len(self)} positions, scores {list(self[-1].scores)}>"
        )

    def _round(self, number: int) -> list[Position]:
        if self._kept[0].round != number:
            self._kept = list(islice(self, self._spans[number].start, self._spans[number].stop))
        return self._kept


def _end_spent_chain(position: Position) -> None:
    """No row marks the end of an opening chain, but the hand shows that the turn has moved on."""
    in_chain = position._record.table.layout.chain and position.ending is None
    if in_chain and not position.view().moves:
        show_event(address_of(position._record), END_CHAIN, 0)


def step_of(position: Position) -> int:
    """The `step` of the last row of the `moves` table that led to a position."""
    return position.players * int(position.options["hand"]) + len(position.history) - 1
