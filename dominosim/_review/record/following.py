"""Checking a record's rounds against the rules, with complaints in the terms of the record."""

import re
from collections.abc import Iterator, Sequence

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.pieces import ON_NUMBER, Event
from dominosim._base.text import counted
from dominosim._engine.rules import Rules
from dominosim._game.history.follower import Follower
from dominosim._review.lacks import shown_to_lack
from dominosim._review.record.lines import RecordLine
from dominosim._review.record.rounds import WrittenRound, scores_example


def followed(
    rounds: Sequence[WrittenRound], rules: Rules, names: tuple[str, ...]
) -> Iterator[tuple[int, int, Event]]:
    first = rounds[0].number
    start = max((first or 1) - 1, 0)
    with rounds[0].line.blamed():
        if start >= int(rules.options["rounds"]):
            raise InputError(f"These rules have rounds={rules.options['rounds']}.")
    follower = Follower(rules, start, informal=True, names=names)
    for at, written in enumerate(rounds):
        if not written.events:
            if written is rounds[-1]:  # the tiles were dealt, and everyone went home
                return
            with written.line.blamed():
                raise InputError("Nobody plays in this round.")
        with written.line.blamed():
            if written.number not in (None, due := (1 if first is None else first) + at):
                raise InputError(f"Round {due} comes next. A record cannot leave one out.")
            if at:
                _next_round(follower, names)
            if not (written.scores or (follower._record.reckoned if at else start == 0)):
                raise InputError(
                    "Add the scores as this round began, since the rounds before it do not show "
                    f"every hand: '{scores_example(rules)}'."
                )
        _check_start(written, rules, names)
        for line, event in _round_events(follower, written, names):
            yield line.number, start + at, event


def _next_round(follower: Follower, names: Sequence[str]) -> None:
    table = follower.table
    turn, held = names[table.turn], table.held[table.turn]
    try:
        follower.next_round()
    except IllegalMoveError:
        if follower.state.over:
            raise InputError("The game was over by now. A record holds one game.") from None
        raise InputError(
            f"The round before has not ended: it is {turn}'s turn, with {counted(held, 'tile')}. "
            "Look there for a play that is missing."
        ) from None


def _check_start(written: WrittenRound, rules: Rules, names: Sequence[str]) -> None:
    """What the follower would refuse too, but in the terms of a program's request."""
    line, first, _ = written.events[0]
    with line.blamed():
        if rules.has_engine and not rules.set_aside and first.action != "engine":
            raise InputError(f"Start with the engine, as in '{names[0]} lays the engine 12-12'.")
    for line, hand in written.hands.values():
        with line.blamed():
            if twice := [tile for tile in hand if hand.count(tile) > 1]:
                raise InputError(f"It has {twice[0]} twice.")
            if len(hand) != (size := rules.options["hand"]):
                raise InputError(
                    f"That is {counted(len(hand), 'tile')}, and these rules deal {size}. Give the "
                    f"hand as it was dealt, with no draws, or add 'options: hand={len(hand)}'."
                )


def _round_events(
    follower: Follower, written: WrittenRound, names: Sequence[str]
) -> Iterator[tuple[RecordLine, Event]]:
    """With each play's place as the engine numbers it."""
    setting = [
        (line, Event(seat, "deal", *tile))
        for seat, (line, hand) in written.hands.items()
        for tile in hand
    ]
    if written.scores:
        line, scores = written.scores
        setting += [(line, Event(seat, "score", points=n)) for seat, n in enumerate(scores)]
    for line, event in setting:
        with line.blamed():
            yield line, follower.follow(event)
    for line, event, on_bare_number in written.events:
        with line.blamed():
            meant = _number_or_place(follower, event) if on_bare_number else event
            yield line, _follow(follower, meant, names)


def _follow(follower: Follower, event: Event, names: Sequence[str]) -> Event:
    try:
        return follower.follow(event)
    except IllegalMoveError as error:
        # A record counts its rounds from 1.
        cause = re.sub("(?<=^Round )[0-9]+", lambda found: str(int(found[0]) + 1), str(error))
        if "no deal" in cause:
            cause = (
                _was_stuck(follower, event, names) or f"{cause} Look for a line that is missing."
            )
        raise IllegalMoveError(cause) from None


def _was_stuck(follower: Follower, event: Event, names: Sequence[str]) -> str:
    """The commonest reason why no deal fits a play."""
    lacked = shown_to_lack(follower.state.shown)[event.seat] & {event.a, event.b}
    if event.action != "play" or not lacked:
        return ""
    name = names[event.seat]
    drawn = f", or add '{name} draws' if they drew it" * bool(follower.table.rules.draws)
    return (
        f"{name} cannot hold that tile, having been unable to play on a {max(lacked)} earlier. "
        f"Look for a play of theirs that is missing{drawn}."
    )


def _number_or_place(follower: Follower, play: Event) -> Event:
    """`on 1` names place 1, but people who do not know the places write it for `on the 1`."""
    layout, number, tile = follower.table.layout, play.place, (play.a, play.b)
    ends = layout.end[: layout.places]
    if number not in tile or number not in ends or ends[number : number + 1] == [number]:
        return play
    if number < len(ends) and ends[number] in tile:
        raise InputError(
            f"That could be the {number} that shows, or place {number}, which shows "
            f"{ends[number]}. Write 'on the {number}' or 'on the {ends[number]}'."
        )
    return play._replace(place=ON_NUMBER - number)
