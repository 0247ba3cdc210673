"""What one seat knows. A Python agent is handed this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from dominosim._base.errors import IllegalMoveError
from dominosim._base.inputs import parse_seed
from dominosim._base.pieces import Event, Move, Tile
from dominosim._engine.game import stream_key
from dominosim._engine.records import InfoState
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._game.asking.advice import Advice, Effort, consult
from dominosim._game.asking.lazy_generator import LazyGenerator
from dominosim._game.beliefs import USUAL_SAMPLES, Beliefs, find_beliefs, network_for
from dominosim._game.bindings.codes import move_code, tiles_record
from dominosim._game.bindings.memory import address_of, at
from dominosim._game.bindings.steps import points_for
from dominosim._game.history.exchange import read_view, view_to_dict
from dominosim._game.history.request import follow_history
from dominosim._game.history.saved import Saved, restore_table, save_table
from dominosim._game.legality import find_move, move_index, why_no_move
from dominosim._game.table import SeatTable

if TYPE_CHECKING:
    import pandas as pd


class SeatView(SeatTable):
    """All of `View` but its samples, which are games."""

    _mover_has_move = False  # known of a `Game`, which never stops at a draw or a pass

    @classmethod
    def from_history(
        cls,
        rules: RulesName,
        *,
        seat: int,
        hand: str | Iterable[Tile | str],
        history: str | Iterable[Event | str] = (),
        scores: Sequence[int] | None = None,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
        round: int = 0,
        outs: Sequence[int] | None = None,
        start_scores: Sequence[int] | None = None,
        forced_lead: bool | None = None,
    ) -> Self:
        """The view of a seat at somebody else's table, from this round's public events.

        `hand`, `scores` and `outs` are as they stand after those events. `start_scores` and
        `forced_lead` are needed only where the rules leave them in doubt. Raises IllegalMoveError,
        naming the event, if the history cannot have happened.
        """
        resolved = resolve_rules(rules, players, options)
        seen, seat = follow_history(
            resolved, seat, hand, history, scores, round, outs, start_scores, forced_lead
        )
        return cls(resolved, seen, seat, seen.hand)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Undo `to_dict`. Raises InputError if it is damaged, IllegalMoveError if impossible."""
        rules, seen, seat, mover_has_move = read_view(data)
        view = cls(rules, seen, seat, seen.hand)
        view._mover_has_move = mover_has_move
        return view

    def to_dict(self) -> dict[str, Any]:
        """The view as plain data, for JSON."""
        return view_to_dict(self, self._mover_has_move)

    def beliefs(
        self, *, reads: bool = True, samples: int = USUAL_SAMPLES, seed: int = 0
    ) -> "pd.DataFrame":
        """The chance that each unseen tile (a row) is with each other seat, or in the "boneyard".

        With `reads`, a world counts by how well it explains the plays that the others chose.
        Without, every possible world counts alike.
        """
        import pandas as pd  # slow to import, and agents do not need it

        owners = [*(seat for seat in range(self.players) if seat != self.seat), "boneyard"]
        found = beliefs_of(self, reads, samples, seed)
        return pd.DataFrame([*found.values()], pd.Index([*found], name="tile"), owners, float)

    def points(self, move: Move | Tile | str) -> int:
        """What a legal move would score at once, leaving out any award."""
        return points_for(address_of(self._copy), move_code(find_move(self, move)[1]))

    def ask(self, agent: object, *, seed: int = 0) -> Move:
        """The move that an agent, given as a spec or a function, would play."""
        return advise(self, agent, seed).move

    def values(self, agent: object, *, seed: int = 0) -> dict[Move, float]:
        """The agent's value of each move, best first; empty if it has none, or no choice."""
        return advise(self, agent, seed).values

    def standard_errors(self, agent: object, *, seed: int = 0) -> dict[Move, float]:
        """For each of `values`, how much it varies with the agent's luck: 0 unless it samples."""
        return advise(self, agent, seed).standard_errors

    def effort(self, agent: object, *, seed: int = 0) -> Effort:
        """The `work` that the agent spends on this choice, the `depth` reached, and `ended_by`."""
        return advise(self, agent, seed).effort

    @classmethod
    def _call_python(
        cls,
        function: Callable[..., Any],
        params: Mapping[str, object],
        rules: Rules,
        address: int,
        entropy: int,
    ) -> int:
        """The index of the function's move in the view at an address. Raises if it is not legal."""
        live = at(InfoState, address)
        view = cls(rules, live, live.table.turn, live.hand)
        return move_index(view, function(view, LazyGenerator(entropy), **params))

    def __getstate__(self) -> Saved:
        return save_table(self) | {
            "seat": self.seat,
            "hand": [*map(tuple, self.hand)],
            "mover_has_move": self._mover_has_move,
        }

    def __setstate__(self, saved: Saved) -> None:
        rules, state = restore_table(saved)
        SeatTable.__init__(self, rules, state.shown, saved["seat"], tiles_record(saved["hand"]))
        self._names = tuple(saved["names"])
        self._mover_has_move = saved.get("mover_has_move", False)


def beliefs_of(view: SeatView, reads: bool, samples: int, seed: int) -> Beliefs:
    network = network_for(view._rules, reads)
    return find_beliefs(
        view._copy, view._seat, view._mover_has_move, network, samples, parse_seed(seed)
    )


def advise(view: SeatView, agent: object, seed: int = 0) -> Advice:
    # One seed serves a whole game without giving every move the same random numbers.
    stream = stream_key(parse_seed(seed), f"advice {view.round} {view._record.events}")
    if not view.moves:
        raise IllegalMoveError(f"There is no move to choose: {why_no_move(view)}.")
    return consult(agent, view._rules, view._record, view._record.hand, stream, view._call_python)
