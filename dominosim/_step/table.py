"""What everybody at the table can see, in words. Views and games both read like this."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from dominosim._engine import state
from dominosim._rules import Rules
from dominosim._rules.options import Value
from dominosim._step.codes import bits, move_from
from dominosim._step.pieces import UNUSED, Event, Move, Tile

if TYPE_CHECKING:
    from dominosim._plots.canvas import Plot


class PublicTable:
    _rules: Rules
    _names: tuple[str, ...] = ()  # who sits in each seat, where that is known

    @property
    def _record(self) -> state.View:
        raise NotImplementedError

    @property
    def _shown_hands(self) -> Mapping[int, tuple[Tile, ...]]:
        """By seat, the hands that text and pictures show face up."""
        raise NotImplementedError

    @property
    def preset(self) -> str:
        return self._rules.preset

    @property
    def family(self) -> str:
        """`line` or `train`."""
        return self._rules.family

    @property
    def players(self) -> int:
        return self._rules.players

    @property
    def options(self) -> Mapping[str, Value]:
        """The value of every rule option."""
        return MappingProxyType(self._rules.options)

    @property
    def round(self) -> int:
        """The number of this round, from 0."""
        return self._record.table.round

    @property
    def ending(self) -> str | None:
        """`out`, `blocked` or `target` once the round is over."""
        ending = self._record.table.ending
        return None if ending == state.PLAYING else state.ENDINGS[ending]

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once the round is over."""
        table = self._record.table
        return table.turn if table.ending == state.PLAYING else None

    @property
    def scores(self) -> tuple[int, ...]:
        """By seat. Partners both carry their side's score."""
        return tuple(self._record.table.score[: self.players])

    @property
    def outs(self) -> tuple[int, ...]:
        """How many rounds each seat has gone out in."""
        return tuple(self._record.table.outs[: self.players])

    @property
    def tile_counts(self) -> tuple[int, ...]:
        """How many tiles each seat holds."""
        return tuple(self._record.table.held[: self.players])

    @property
    def boneyard(self) -> int:
        """How many tiles are in the boneyard, any reserve included."""
        return self._record.table.boneyard

    @property
    def ends(self) -> tuple[int, ...]:
        """The number that each place shows."""
        layout = self._record.table.layout
        return tuple(layout.end[: layout.places])

    @property
    def count(self) -> int:
        """The sum of the tips in a line game, and 0 in a train game."""
        return self._record.table.layout.count

    @property
    def markers(self) -> tuple[int, ...]:
        """The trains that are marked."""
        return bits(self._record.table.layout.marked)

    @property
    def open_double(self) -> int | None:
        """The train whose double the mover has to cover, if any."""
        table = self._record.table
        due = table.layout.doubles and not table.layout.unopened and self.ending is None
        return bits(table.playable)[0] if due else None

    @property
    def first_tile(self) -> Tile | None:
        """The lead or the engine."""
        return move_from(self._record.history[0].move).tile if self._record.events else None

    @property
    def layout(self) -> tuple[tuple[Move, ...], ...]:
        """For each place, the tiles laid there after the first tile, in order."""
        plays = [
            move_from(event.move)
            for event in self._record.history[1 : self._record.events]
            if event.action == state.PLAY
        ]
        return tuple(
            tuple(move for move in plays if move.place == place) for place in range(len(self.ends))
        )

    @property
    def history(self) -> tuple[Event, ...]:
        """This round's engine, plays, draws and passes."""
        return tuple(self._events())

    def picture(self) -> "Plot":
        """Draw the table as a Matplotlib figure. Its `savefig` writes PNG, SVG or PDF."""
        from dominosim._show.picture import draw_table

        return draw_table(self)

    def _repr_png_(self) -> bytes:
        return self.picture()._repr_png_()

    def __str__(self) -> str:
        from dominosim._show.text import table_text

        return table_text(self)

    def _events(self) -> Iterator[Event]:
        for event in self._record.history[: self._record.events]:
            if event.action in (state.PLAY, state.ENGINE):
                move = move_from(event.move)
                place = move.place if event.action == state.PLAY else UNUSED
                action = state.ACTIONS[event.action]
                yield Event(event.seat, action, move.a, move.b, place, event.points)
            elif event.action != state.END_CHAIN:
                yield Event(event.seat, state.ACTIONS[event.action])

    def __repr__(self) -> str:
        now = f"seat {self.turn} to move" if self.ending is None else f"ended ({self.ending})"
        return (
            f"<{type(self).__name__} of {self.preset}: round {self.round}, {now},"
            f" ends {list(self.ends)}, scores {list(self.scores)}>"
        )
