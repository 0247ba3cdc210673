"""A position and its events as plain ASCII text."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from dominosim._base.pieces import UNUSED, Event, Move
from dominosim._base.text import counted, format_table, padded, width_of
from dominosim._engine.rules import Rules
from dominosim._render.explain import closing_words, remarks, tallies
from dominosim._render.explain.account import Account, SideScore
from dominosim._render.scene import drawing_for
from dominosim._render.snapshot import Snapshot, capitalised, face, faces, side_name, who

_WIDTH = 80
_NARROWEST_COLUMN = 24


def headline(table: Snapshot) -> str:
    return f"{table.rules.preset}, round {table.round}: {state_of_play(table)}"


def state_of_play(table: Snapshot) -> str:
    if table.turn is not None:
        return f"{who(table, table.turn)} to move"
    if table.ending == "out":
        out = [seat for seat, held in enumerate(table.tile_counts) if not held]
        return f"{side_name(table, out)} went out"
    if table.ending == "target":
        return f"{who(table, table.history[-1].seat)} reached the target"
    return "blocked"


def state_words(table: Snapshot) -> list[str]:
    """The count or the engine, and the tiles that nobody holds."""
    said, fields = drawing_for(table.rules).state_words(table), table.rules.fields
    if not fields["draws"]:
        return said + [f"{counted(table.boneyard, 'tile')} out of play"] * bool(table.boneyard)
    reserve = min(fields.get("reserve", 0), table.boneyard)
    return [*said, f"Boneyard {table.boneyard}" + (f", {reserve} never drawn" if reserve else "")]


def facts(table: Snapshot) -> str:
    """Those, and what ends the game."""
    options, said = table.rules.options, state_words(table)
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
        return "passes"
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
    text = f"After {rounds}, {side_name(last, winners)} {verb}"
    text += f" with {last.scores[winners[0]]}"
    if last.scores.count(last.scores[winners[0]]) > len(winners):
        text += ", having gone out more often"
    return f"{text}."


def reckoning(last: Account, width: int = _WIDTH) -> str:
    """What a finished round did to the scores. It gives each hand's pips, but not its tiles."""
    sides = tallies(last)
    rows = [_tally_cells(last, tally) for tally in sides]
    table = _with_last_column(rows, "made of", [" + ".join(each.items) for each in sides], width)
    return "\n".join(filter(None, [table, wrapped(" ".join(closing_words(last)), width, "")]))


def _tally_cells(last: Account, tally: SideScore) -> dict[str, str]:
    seats = [_seat_cells(last, seat) for seat in tally.seats]
    row = {key: ", ".join(cells[key] for cells in seats) for key in seats[0]}
    if last.settlement and last.ending != "target":  # then nobody counts their hand
        row["pips left"] = " + ".join(str(last.settlement.costs[seat].pips) for seat in tally.seats)
    return row | {"round": f"+{tally.points}", "score": str(last.scores[tally.seats[0]])}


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


def turns_seen(position: Account, viewer: int, since: int) -> Iterator[str]:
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
        yield f"{capitalised(sentence)}."


def _kind(position: Snapshot, event: Event) -> object:
    """Events in a row that are of one kind are told together: draws, or plays on one train."""
    together = event.action == "draw" or drawing_for(position.rules).CHAINS
    return (event.action, event.place) if together else event


def _deeds(position: Account, run: Sequence[tuple[int, Event]]) -> str:
    index, last = run[-1]
    if last.action == "draw" and last.tile is None:
        return f"draws {counted(len(run), 'tile')}"
    verb, *rest = deed(position.rules, last, lead=index == 0).split(" ", 1)
    words = " ".join([verb, *(face(event.a, event.b) for _, event in run[:-1]), *rest])
    return words + remarks(position, (at for at, _ in run))
