"""What one seat knows. A Python agent is handed this."""

from collections.abc import Iterable, Mapping, Sequence

from dominosim._engine import state
from dominosim._engine.configure import stream_key
from dominosim._errors import IllegalMoveError
from dominosim._inputs import parse_seed
from dominosim._rules import Rules, resolve_rules
from dominosim._step.advice import Advice, consult
from dominosim._step.codes import move_code, move_from, tiles_from, whole_set
from dominosim._step.kernels import fill_view, points_for
from dominosim._step.legality import find_move, why_no_move
from dominosim._step.memory import address_of, blank
from dominosim._step.pieces import Event, Move, Tile, as_move
from dominosim._step.table import PublicTable


class View(PublicTable):
    """The public table, the round's history and one hand, as they stood at one moment.

    A view is a read-only copy, with no link to its game. Get one from `Game.view` or
    `View.from_history`.
    """

    def __init__(self, rules: Rules, public: state.View, seat: int, hand: state.Tiles) -> None:
        self._rules, self._seat = rules, seat
        record = self._copy = blank(state.View)
        to_move = public.table.turn == seat and public.table.ending == state.PLAYING
        fill_view(address_of(record), address_of(public), address_of(hand), to_move)
        self._moves = tuple(map(move_from, record.moves.move[: record.moves.count]))

    @staticmethod
    def from_history(
        rules: str,
        *,
        seat: int,
        hand: str | Iterable[Tile | str],
        history: str | Iterable[Event | str] = (),
        scores: Sequence[int] | None = None,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        round: int = 0,
        outs: Sequence[int] | None = None,
    ) -> "View":
        """The view of a seat at somebody else's table, from this round's public events.

        `hand`, `scores` and `outs` are as they stand after those events. Raises IllegalMoveError,
        naming the event, if the history cannot have happened.
        """
        from dominosim._step.outside import view_from_history  # it needs SciPy

        resolved = resolve_rules(rules, players, options)
        return view_from_history(resolved, seat, hand, history, scores, round, outs)

    @property
    def _record(self) -> state.View:
        return self._copy

    @property
    def _shown_hands(self) -> dict[int, tuple[Tile, ...]]:
        return {self._seat: self.hand}

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def hand(self) -> tuple[Tile, ...]:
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

    def points(self, move: Move | Tile | str) -> int:
        """What a legal move would score at once, leaving out any award."""
        return points_for(address_of(self._copy.table), move_code(self._find(move)[1]))

    def ask(self, agent: object, *, seed: int = 0) -> Move:
        """The move that an agent, given as a spec or a function, would play."""
        return self._consult(agent, self._stream(seed)).move

    def values(self, agent: object, *, seed: int = 0) -> dict[Move, float]:
        """The agent's value of each move, best first; empty if it has none, or no choice."""
        return self._consult(agent, self._stream(seed)).values

    def _find(self, move: object) -> tuple[int, Move]:
        return find_move(self, as_move(move))

    def _stream(self, seed: int) -> int:
        # One seed serves a whole game without giving every move the same random numbers.
        return stream_key(parse_seed(seed), f"advice {self.round} {self._copy.events}")

    def _consult(self, agent: object, stream: int) -> Advice:
        if not self._moves:
            raise IllegalMoveError(f"There is no move to choose: {why_no_move(self)}.")
        return consult(agent, self._rules, self._copy, stream)
