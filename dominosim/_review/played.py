"""A record, or a game in memory, as a `Replay`: the form in which one game is told and saved."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from dominosim._base.errors import InputError
from dominosim._base.pieces import Event
from dominosim._engine.rules import Rules
from dominosim._game.game import Game, Position
from dominosim._game.history.exchange import dealt_hands
from dominosim._game.history.follower import step_fields
from dominosim._game.legality import seat_name
from dominosim._game.replays.replay import Replay


def replay_from(
    rules: Rules, rows: Iterable[tuple[int, int, Event]], names: Sequence[str], source: str
) -> Replay:
    """Each row is its line in a file, its round, and an event, a deal or a score."""
    table = np.array([(line, round, *step_fields(event)) for line, round, event in rows])
    moves = dict(zip(("row", "round_id", *Event._fields), table.T, strict=True))
    return Replay(rules, moves, 0, tuple(names), source, informal=True)


def replay_of(game: Game, names: Sequence[str] = ()) -> Replay:
    """Up to its last event."""
    rounds = [*game.finished_rounds, *[game] * (not game.over and bool(game.history))]
    if not rounds:
        raise InputError("Nothing has been played in this game yet.")
    rows = ((0, last.round, event) for last in rounds for event in _events(last))
    seats = [seat_name(seat, names or game._names) for seat in range(game.players)]
    return replay_from(game._rules, rows, seats, "save")


def _events(last: Position) -> Iterator[Event]:
    for seat, hand in enumerate(dealt_hands(last._state)):
        yield from (Event(seat, "deal", *tile) for tile in hand)
        yield Event(seat, "score", points=last.start_scores[seat])
    yield from last.history
