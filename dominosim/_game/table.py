"""What everybody at the table can see, in words. Views and games both read like this."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from types import MappingProxyType
from typing import TYPE_CHECKING

from dominosim._base.pieces import UNUSED, Event, Move, Tile
from dominosim._engine.records import (
    ACTIONS,
    END_CHAIN,
    ENDINGS,
    ENGINE,
    NO_TILE,
    PLAY,
    PLAYING,
    InfoState,
    Tiles,
)
from dominosim._engine.rules import Rules, Value
from dominosim._game.bindings.codes import bits, move_from, tiles_from, whole_set
from dominosim._game.bindings.memory import address_of, blank
from dominosim._game.bindings.steps import fill_view
from dominosim._render.snapshot import Snapshot
from dominosim._render.text import table_text

if TYPE_CHECKING:
    from dominosim._render.picture import Plot


class PublicTable:
    _rules: Rules
    _names: tuple[str, ...] = ()  # who sits in each seat, where that is known

    @property
    def _record(self) -> InfoState:
        raise NotImplementedError

    @property
    def _shown_hands(self) -> Mapping[int, tuple[Tile, ...]]:
        """By seat, the hands that text and pictures show face up."""
        raise NotImplementedError

    @property
    def _wins(self) -> tuple[float, ...] | None:
        return None

    @property
    def _round_points(self) -> tuple[int, ...]:
        before = self._record.start.score
        return tuple(score - before[seat] for seat, score in enumerate(self.scores))

    @property
    def preset(self) -> str:
        """The name of the preset that the rules start from."""
        return self._rules.preset

    @property
    def family(self) -> str:
        """`line` or `train`."""
        return self._rules.family

    @property
    def players(self) -> int:
        """How many seats the table has."""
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
        return None if ending == PLAYING else ENDINGS[ending]

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once the round is over."""
        table = self._record.table
        return table.turn if table.ending == PLAYING else None

    @property
    def scores(self) -> tuple[int, ...]:
        """By seat. Partners both carry their side's score."""
        return tuple(self._record.table.score[: self.players])

    @property
    def start_scores(self) -> tuple[int, ...]:
        """By seat, the scores as this round began."""
        return tuple(self._record.start.score[: self.players])

    @property
    def forced_lead(self) -> bool:
        """Whether this round has to start with the best tile dealt."""
        return self._record.start.forced_lead != NO_TILE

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
        waits = table.layout.unopened or table.layout.free_go
        due = table.layout.doubles and not waits and self.ending is None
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
            if event.action == PLAY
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
        from dominosim._render.picture import draw_table  # Matplotlib is slow to load

        return draw_table(snapshot(self))

    def _repr_png_(self) -> bytes:
        return self.picture()._repr_png_()

    def _repr_svg_(self) -> str:
        from dominosim._render.svg import table_svg  # only a notebook needs it

        return table_svg(snapshot(self))

    def __str__(self) -> str:
        return table_text(snapshot(self))

    def _events(self) -> Iterator[Event]:
        for event in self._record.history[: self._record.events]:
            if event.action in (PLAY, ENGINE):
                move = move_from(event.move)
                place = move.place if event.action == PLAY else UNUSED
                action = ACTIONS[event.action]
                yield Event(event.seat, action, move.a, move.b, place, event.points)
            elif event.action != END_CHAIN:
                yield Event(event.seat, ACTIONS[event.action])

    def __repr__(self) -> str:
        now = f"seat {self.turn} to move" if self.ending is None else f"ended ({self.ending})"
        return (
            f"<{type(self).__name__} of {self.preset}: round {self.round}, {now},"
            f" ends {list(self.ends)}, scores {list(self.scores)}>"
        )


class SeatTable(PublicTable):
    """A copy of the public table, with one hand."""

    def __init__(self, rules: Rules, public: InfoState, seat: int, hand: Tiles) -> None:
        self._rules, self._seat = rules, seat
        record = self._copy = blank(InfoState)
        to_move = public.table.turn == seat and public.table.ending == PLAYING
        fill_view(address_of(record), address_of(public), address_of(hand), to_move)
        self._moves = tuple(map(move_from, record.moves.move[: record.moves.count]))

    @property
    def _record(self) -> InfoState:
        return self._copy

    @property
    def _shown_hands(self) -> dict[int, tuple[Tile, ...]]:
        return {self._seat: self.hand}

    @property
    def seat(self) -> int:
        """The seat whose view this is."""
        return self._seat

    @property
    def hand(self) -> tuple[Tile, ...]:
        """The tiles that this seat holds."""
        return tiles_from(self._copy.hand, self._copy.table.rules.highest)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The distinct legal moves; none unless it is this seat's turn."""
        return self._moves

    @property
    def unseen(self) -> tuple[Tile, ...]:
        """The tiles that are in the other hands or the boneyard."""
        table = self._copy.table
        seen = {*self.hand, *tiles_from(table.layout.tiles, table.rules.highest)}
        return tuple(tile for tile in whole_set(table.rules.highest) if tile not in seen)


def rules_of(table: PublicTable) -> Rules:
    return table._rules


def record_of(table: PublicTable) -> InfoState:
    return table._record


def name_seats(table: PublicTable, names: tuple[str, ...]) -> None:
    table._names = names


def _waiting_doubles(table: PublicTable) -> tuple[int, ...]:
    """The engine forgets a double that nothing is left to cover only when its turn comes."""
    layout, whole_suit = table._record.table.layout, table._record.table.rules.highest + 1
    waiting = [
        train
        for train in bits(layout.doubles)
        if train != table.open_double
        and layout.tiles.suit[layout.end[train]].bit_count() < whole_suit
    ]
    return () if table.ending else tuple(sorted(waiting, key=layout.laid_at.__getitem__))


def snapshot(table: PublicTable) -> Snapshot:
    """The table as plain data, to be printed or drawn."""
    alike = {field.name for field in fields(Snapshot)} & vars(PublicTable).keys()
    return Snapshot(
        rules=table._rules,
        round_points=table._round_points,
        wins=table._wins,
        worths=tuple(table._record.table.layout.worth[: len(table.ends)]),
        waiting_doubles=_waiting_doubles(table),
        hands=table._shown_hands,
        names=table._names,
        **{name: getattr(table, name) for name in alike},
    )
