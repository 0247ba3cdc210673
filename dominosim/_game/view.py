"""What one seat knows. A Python agent is handed this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from dominosim._base import public
from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.inputs import parse_seed
from dominosim._base.pieces import Event, Move, Tile
from dominosim._engine.game import GameState, stream_key
from dominosim._engine.records import InfoState
from dominosim._engine.rulebook import RulesName, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._game.advice import Advice, consult
from dominosim._game.beliefs import USUAL_SAMPLES, Beliefs, find_beliefs, model_for
from dominosim._game.codes import move_code, tiles_record
from dominosim._game.history.exchange import read_view, view_to_dict
from dominosim._game.history.request import follow_history
from dominosim._game.history.saved import Saved, restore_table, save_table
from dominosim._game.lazy_generator import LazyGenerator
from dominosim._game.legality import find_move, move_index, why_no_move
from dominosim._game.memory import address_of, at, blank
from dominosim._game.sample import sample_game
from dominosim._game.steps import points_for
from dominosim._game.table import SeatTable

if TYPE_CHECKING:
    import pandas as pd

    from dominosim._game.game import Game


@public
class View(SeatTable):
    """The public table, the round's history and one hand, as they stood at one moment.

    A view is a read-only copy, with no link to its game. Get one from `Game.view` or
    `View.from_history`.
    """

    _mover_has_move = False  # known of a `Game`, which never stops at a draw or a pass

    @staticmethod
    def from_history(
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
    ) -> "View":
        """The view of a seat at somebody else's table, from this round's public events.

        `hand`, `scores` and `outs` are as they stand after those events. `start_scores` and
        `forced_lead` are needed only where the rules leave them in doubt. Raises IllegalMoveError,
        naming the event, if the history cannot have happened.
        """
        resolved = resolve_rules(rules, players, options)
        seen, seat = follow_history(
            resolved, seat, hand, history, scores, round, outs, start_scores, forced_lead
        )
        return View(resolved, seen, seat, seen.hand)

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "View":
        """Undo `to_dict`. Raises InputError if it is damaged, IllegalMoveError if impossible."""
        rules, seen, seat, mover_has_move = read_view(data)
        view = View(rules, seen, seat, seen.hand)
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

    def sample(self, rng: np.random.Generator | int, reads: bool = False) -> "Game":
        """A game with random hidden tiles that fit all that this view knows, and fresh luck.

        All such games are equally likely, unless it `reads` the plays as `beliefs` does.
        """
        if not isinstance(rng, np.random.Generator):
            if not isinstance(rng, int | np.integer):
                raise InputError(f"rng must be a numpy.random.Generator or a seed, not {rng!r}.")
            rng = np.random.default_rng(parse_seed(rng))
        if not self._moves and self.ending is not None:
            raise IllegalMoveError(f"There is nothing to sample: {why_no_move(self)}.")
        state, key = blank(GameState), int(rng.bit_generator.random_raw()) % 2**63
        model = model_for(self._rules, reads)
        moves = sample_game(
            address_of(state), address_of(self._copy), self._seat, self._mover_has_move, model, key
        )
        return _game_class()._resume(self._rules, state, moves)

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


@cache
def _game_class() -> "type[Game]":
    """A game gives views, and a view gives games, so one of the two has to look the other up."""
    return cast("type[Game]", import_module("dominosim._game.game").Game)


def beliefs_of(view: View, reads: bool, samples: int, seed: int) -> Beliefs:
    model = model_for(view._rules, reads)
    return find_beliefs(
        view._copy, view._seat, view._mover_has_move, model, samples, parse_seed(seed)
    )


def advise(view: View, agent: object, seed: int = 0) -> Advice:
    # One seed serves a whole game without giving every move the same random numbers.
    stream = stream_key(parse_seed(seed), f"advice {view.round} {view._record.events}")
    if not view.moves:
        raise IllegalMoveError(f"There is no move to choose: {why_no_move(view)}.")
    return consult(agent, view._rules, view._record, view._record.hand, stream, call_python)


def call_python(
    function: Callable[..., Any],
    params: Mapping[str, object],
    rules: Rules,
    address: int,
    entropy: int,
) -> int:
    """The index of the function's move, in the view at an address. Raises if it is not legal."""
    live = at(InfoState, address)
    view = View(rules, live, live.table.turn, live.hand)
    return move_index(view, function(view, LazyGenerator(entropy), **params))
