"""Any game as a record."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from dominosim._base.disk import save_file
from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_path
from dominosim._base.pieces import Event, Move
from dominosim._base.text import as_typed
from dominosim._engine.records import NOBODY
from dominosim._game.bindings.codes import tiles_record
from dominosim._game.game import Game, Position
from dominosim._game.history.exchange import dealt_hands
from dominosim._game.legality import in_words, seat_name
from dominosim._game.replays.replay import Replay
from dominosim._game.table import SeatTable
from dominosim._render.snapshot import short_name
from dominosim._review.played import replay_of
from dominosim._review.record.lines import plainly


def record_of(game: Game | Replay, names: Sequence[str] = (), *, seat: int | None = None) -> str:
    """A game as the text of a game record, with `names` for its seats.

    With `seat`, a round that is still being played shows only that seat's hand and draws.
    """
    if not isinstance(game, Game | Replay):
        raise InputError(f"Give a Game or a Replay, not {type(game).__name__}.")
    played = replay_of(game) if isinstance(game, Game) else game
    rules = played._rules
    if names and (isinstance(names, str) or len(names) != rules.players):
        raise InputError(f"Give a list with a name for each of the {rules.players} seats.")
    names = _seat_names(names or played.agents)
    options = " ".join(f"{key}={as_typed(value)}" for key, value in rules.changes.items())
    lines = [f"rules: {rules.preset}", *[f"options: {options}"] * bool(options)]
    lines.append(f"seats: {', '.join(names)}")
    for positions in played._each_round():
        known = [*positions[0]._shown_hands]
        shown = [each for each in known if seat in (None, each) or positions[-1].ending]
        lines += ["", *_round_lines(positions, names, shown)]
    return "\n".join([*lines, ""])


def save_record(file: str | os.PathLike[str], record: str) -> Path:
    """A file that is there may be one that somebody typed, so it is never replaced."""
    path, data = parse_path(file, "record"), record.encode()
    if path.is_file() and (path.stat().st_size != len(data) or path.read_bytes() != data):
        raise InputError(f"'{path}' exists, and a record replaces no file. Give another name.")
    save_file(path, data, "record")
    return path


def _seat_names(labels: Sequence[str]) -> list[str]:
    """Without what would end a name in a record, and numbered where several are alike."""
    plain = (re.sub(r'(?i)[,;#"*`]| and | vs\.? ', " ", short_name(label)) for label in labels)
    names = [" ".join(label.split()).strip(".") for label in plain]
    keys = [plainly(name).replace(" ", "") for name in names]
    if not all(key and key[0].isalpha() for key in keys):
        return [seat_name(seat, ()) for seat in range(len(names))]
    return names if len({*keys}) == len(keys) else [f"{n} {seat}" for seat, n in enumerate(names)]


def _round_lines(
    positions: Sequence[Position], names: Sequence[str], shown: Sequence[int]
) -> Iterator[str]:
    first, history = positions[0], positions[-1].history
    yield f"round {first.round + 1}"
    if first.round or any(first.start_scores):
        yield f"scores: {' '.join(map(str, first.start_scores))}"
    hands = dealt_hands(first._state)
    for seat in shown:
        yield f"{names[seat]} holds {' '.join(map(str, reversed(hands[seat])))}"
    if first.history:
        holder, engine = history[0].seat, history[0].tile
        yield (
            f"engine {engine}" if holder == NOBODY else f"{names[holder]} lays the engine {engine}"
        )
    turns = zip(history[len(first.history) :], positions, strict=False)
    # Plays in a row on one train are a chain, which takes one line.
    for _, run in groupby(turns, lambda turn: _kind(*turn)):
        events, befores = zip(*run, strict=True)
        seat = events[0].seat
        yield f"{names[seat]} {_deeds(events, befores[0], names, seat in shown)}"


def _kind(event: Event, before: Position) -> object:
    together = event.action == "draw" or (event.action == "play" and before.family == "train")
    return (event.seat, event.action, event.place) if together else before


def _deeds(run: Sequence[Event], before: Position, names: Sequence[str], shown: bool) -> str:
    seat, action, a, b, place, points = run[0]
    if action == "pass":
        return "passes"
    if action == "draw":
        tiles = " ".join(str(event.tile) for event in run)
        return f"draws {tiles}" if shown else "draws" + f" {len(run)} tiles" * (len(run) > 1)
    if before.family == "train":
        train = "the Mexican train" if place == before.players else f"{names[place]}'s train"
        return f"{' '.join(f'{event.a}-{event.b}' for event in run)} on {train}"
    view = SeatTable(before._rules, before._record, seat, tiles_record([(a, b)]))
    return in_words(view, Move(a, b, place)) + f" for {points}" * bool(points)
