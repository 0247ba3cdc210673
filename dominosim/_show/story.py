"""A round's events in words, a line for each turn."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from dominosim._show.words import deed, face, who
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
    for seat, turn in groupby(enumerate(known[since:], since), key=lambda pair: pair[1].seat):
        runs = groupby(turn, key=lambda pair: _kind(position, pair[1]))
        deeds = ", ".join(_deeds(position, list(run)) for _, run in runs)
        sentence = deeds if seat == UNUSED else f"{who(position, seat)} {deeds}"
        yield f"{sentence[0].upper()}{sentence[1:]}."


def _kind(position: Position, event: Event) -> object:
    """Events in a row that are of one kind are told together: draws, or plays on one train."""
    together = event.action == "draw" or position.family == "train"
    return (event.action, event.place) if together else event


def _deeds(position: Position, run: Sequence[tuple[int, Event]]) -> str:
    index, last = run[-1]
    if last.action == "draw" and last.tile is None:
        return f"draws {counted(len(run), 'tile')}"
    verb, *rest = deed(position, last, lead=index == 0).split(" ", 1)
    return " ".join([verb, *(face(event.a, event.b) for _, event in run[:-1]), *rest])
