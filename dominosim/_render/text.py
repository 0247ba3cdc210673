"""A position and its events as plain ASCII text."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from dominosim._base.pieces import UNUSED, Event, Move
from dominosim._base.text import counted, format_table, listed, padded, width_of
from dominosim._engine.rules import Rules
from dominosim._render.scene import drawing_for
from dominosim._render.snapshot import Snapshot, face, faces, who

_WIDTH = 80
_NARROWEST_COLUMN = 24


def headline(table: Snapshot) -> str:
    if table.turn is not None:
        now = f"{who(table, table.turn)} to move"
    elif table.ending == "out":
        out = [who(table, seat) for seat, held in enumerate(table.tile_counts) if not held]
        now = f"{listed(out)} went out"
    elif table.ending == "target":
        now = f"{who(table, table.history[-1].seat)} reached the target"
    else:
        now = "blocked"
    return f"{table.rules.preset}, round {table.round}: {now}"


def facts(table: Snapshot) -> str:
    """The count or the engine, the boneyard, and what ends the game."""
    options, said = table.rules.options, drawing_for(table.rules).state_words(table)
    said.append(f"Boneyard {table.boneyard}")
    if options.get("target"):
        said.append(f"Target {'exactly ' if options.get('exact') else ''}{options['target']}")
    else:
        best = "Lowest" if table.rules.sign < 0 else "Highest"
        said.append(f"{best} score after {counted(int(options['rounds']), 'round')} wins")
    if table.rules.teams:
        said.append("Seats 0 and 2 play 1 and 3")
    return ". ".join(said) + "."


def move_words(rules: Rules, move: Move, points: int, lead: bool) -> str:
    """A move in words that `Move.parse` reads back, and then its points."""
    where = drawing_for(rules).PLACE
    words = face(move.a, move.b) + ("" if lead else f" {where} {move.place}")
    return f"{words} for {points}" if points else words


def deed(rules: Rules, event: Event, lead: bool) -> str:
    """What a seat did, as in `plays [4|6] at place 1 for 10`."""
    if event.action == "play":
        move = Move(event.a, event.b, event.place)
        return f"{'leads' if lead else 'plays'} {move_words(rules, move, event.points, lead)}"
    if event.action == "pass":
        return drawing_for(rules).pass_words(event.seat)
    if event.action == "draw":
        return "draws" if event.tile is None else f"draws {face(*event.tile)}"
    tile = face(event.a, event.b)
    return f"the engine is {tile}" if event.seat == UNUSED else f"lays the engine {tile}"


def table_text(table: Snapshot, width: int = _WIDTH) -> str:
    top = f"{wrapped(headline(table), width)}\n{wrapped(facts(table), width)}"
    return "\n\n".join([top, _places(table, width), _seats(table, width)])


def wrapped(text: str, width: int = _WIDTH, indent: str = "  ") -> str:
    return textwrap.fill(text, width, subsequent_indent=indent, break_on_hyphens=False)


def verdict(last: Snapshot) -> str:
    """Who won a game that is over."""
    wins = last.wins or ()
    winners = [seat for seat, share in enumerate(wins) if share]
    verb = "share the win" if max(wins) < 1 else "win" if len(winners) > 1 else "wins"
    rounds = counted(last.round + 1, "round")
    text = f"After {rounds}, {listed([who(last, seat) for seat in winners])} {verb}"
    text += f" with {last.scores[winners[0]]}"
    if last.scores.count(last.scores[winners[0]]) > len(winners):
        text += ", having gone out more often"
    return f"{text}."


def reckoning(last: Snapshot) -> str:
    """What a finished round did to the scores. It gives each hand's pips, but not its tiles."""
    rows = []
    for seat, hand in last.hands.items():
        row = _seat_cells(last, seat)
        if last.ending != "target":  # then nobody counts their hand
            row["pips left"] = str(sum(tile.pips for tile in hand))
        rows.append(row | {"round": f"+{last.round_points[seat]}", "score": str(last.scores[seat])})
    if not _is_capicua(last):
        return format_table(rows)
    worth = last.rules.options["capicua"]
    return f"{format_table(rows)}\nThe last tile fitted by either half: a capicua, worth {worth}."


def _is_capicua(last: Snapshot) -> bool:
    if not last.rules.options.get("capicua") or last.ending != "out" or len(last.history) < 2:
        return False
    play = last.history[-1]
    return play.a != play.b and last.ends.count(play.b) > 1


def _places(table: Snapshot, width: int) -> str:
    if not table.ends:
        return "No tile has been led."
    rows = [drawing_for(table.rules).place_cells(table, place) for place in range(len(table.ends))]
    tiles = [" ".join(face(move.a, move.b) for move in laid) for laid in table.layout]
    if not any(row.get("") for row in rows):
        rows = [{key: cell for key, cell in row.items() if key} for row in rows]
    return _with_last_column(rows, "tiles", tiles, width)


def _seats(table: Snapshot, width: int) -> str:
    rows = [
        _seat_cells(table, seat) | {"score": str(table.scores[seat]), "tiles": str(held)}
        for seat, held in enumerate(table.tile_counts)
    ]
    hands = [faces(table.hands.get(seat, ())) for seat in range(table.rules.players)]
    return _with_last_column(rows, "hand", hands, width)


def _seat_cells(table: Snapshot, seat: int) -> dict[str, str]:
    return {"seat": str(seat)} | ({"player": table.names[seat]} if table.names else {})


def _with_last_column(
    rows: Sequence[Mapping[str, str]], heading: str, cells: Sequence[str], width: int
) -> str:
    """A table whose last column wraps, between tiles."""
    starts = format_table(rows).split("\n")
    indent = max(map(width_of, starts)) + 2
    room = max(width - indent, _NARROWEST_COLUMN)
    lines = []
    for start, cell in zip(starts, [heading, *cells], strict=True):
        first, *rest = textwrap.wrap(cell, room) or [""]
        lines += [(padded(start, indent) + first).rstrip(), *(" " * indent + line for line in rest)]
    return "\n".join(lines)


def turns_seen(position: Snapshot, viewer: int, since: int) -> Iterator[str]:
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


def _kind(position: Snapshot, event: Event) -> object:
    """Events in a row that are of one kind are told together: draws, or plays on one train."""
    together = event.action == "draw" or drawing_for(position.rules).CHAINS
    return (event.action, event.place) if together else event


def _deeds(position: Snapshot, run: Sequence[tuple[int, Event]]) -> str:
    index, last = run[-1]
    if last.action == "draw" and last.tile is None:
        return f"draws {counted(len(run), 'tile')}"
    verb, *rest = deed(position.rules, last, lead=index == 0).split(" ", 1)
    return " ".join([verb, *(face(event.a, event.b) for _, event in run[:-1]), *rest])
