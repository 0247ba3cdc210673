"""A round's events in words, a line for each turn."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from dominosim._show.words import deed, who
from dominosim._step.pieces import UNUSED, Event
from dominosim._step.position import Position
from dominosim._text import counted


def turns_seen(position: Position, viewer: int, since: int) -> Iterator[str]:
    """The events from index `since` on, without the tiles that other seats drew."""
    history = position.history
    known = [
        Event(event.seat, "draw") if event.action == "draw" and event.seat != viewer else event
        for event in history
    ]
    for seat, turn in groupby(range(since, len(known)), key=lambda index: known[index].seat):
        deeds = ", ".join(_merged([deed(position, known[i], lead=i == 0) for i in turn]))
        sentence = deeds if seat == UNUSED else f"{who(position, seat)} {deeds}"
        yield f"{sentence[0].upper()}{sentence[1:]}."


def _merged(deeds: Sequence[str]) -> Iterator[str]:
    for words, run in groupby(deeds):
        times = len(list(run))
        yield f"draws {counted(times, 'tile')}" if words == "draws" else ", ".join([words] * times)
