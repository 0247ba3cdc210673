"""A moment of a game with every hand face up."""

from collections.abc import Iterator

from dominosim._engine import state
from dominosim._engine.configure import set_rules
from dominosim._inputs import parse_count
from dominosim._rules import Rules
from dominosim._step.codes import move_from, tiles_from
from dominosim._step.kernels import Desk, share_of_win
from dominosim._step.memory import address_of, blank
from dominosim._step.pieces import Event, Tile
from dominosim._step.table import PublicTable
from dominosim._step.view import View


def new_desk(rules: Rules) -> Desk:
    desk = blank(Desk)
    set_rules(desk.shown.table.rules, rules.players, rules.options)
    return desk


class Position(PublicTable):
    """The table and all the hands. Its history shows the tiles that were drawn."""

    def __init__(self, rules: Rules, desk: Desk) -> None:
        self._rules, self._desk = rules, desk

    @property
    def _record(self) -> state.View:
        return self._desk.shown

    @property
    def _shown_hands(self) -> dict[int, tuple[Tile, ...]]:
        return dict(enumerate(self.hands))

    @property
    def hands(self) -> tuple[tuple[Tile, ...], ...]:
        highest = self._record.table.rules.highest
        hands = self._desk.dealer.hidden.hands[: self.players]
        return tuple(tiles_from(hand, highest) for hand in hands)

    @property
    def over(self) -> bool:
        """Whether the whole game is over."""
        return self._desk.over

    @property
    def round_points(self) -> tuple[int, ...]:
        """What this round has added to each seat's score, with any award once it has ended."""
        before = self._record.start.score
        return tuple(score - before[seat] for seat, score in enumerate(self.scores))

    @property
    def wins(self) -> tuple[float, ...] | None:
        """By seat, once the game is over: 1, or 1/k when k sides tie, or 0."""
        if not self.over:
            return None
        table = address_of(self._record.table)
        return tuple(share_of_win(table, seat) for seat in range(self.players))

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default, the seat to move."""
        if seat is None:
            seat = self._record.table.turn
        else:
            seat = parse_count(seat, "seat", low=0, high=self.players - 1)
        view = View(self._rules, self._record, seat, self._desk.dealer.hidden.hands[seat])
        view._names = self._names
        return view

    def _events(self) -> Iterator[Event]:
        pile, left = self._desk.dealer.hidden.pile, self._record.start.boneyard
        for event in super()._events():
            if event.action == "draw":
                left -= 1
                yield Event(event.seat, "draw", *move_from(pile[left]).tile)
            else:
                yield event
