"""A table as plain ASCII text."""

import textwrap
from collections.abc import Mapping, Sequence

from dominosim._show.arms import origin
from dominosim._show.words import face, faces, facts, headline, train_notes, who
from dominosim._step.position import Position
from dominosim._step.table import PublicTable
from dominosim._text import counted, format_table, listed

WIDTH = 80
_NARROWEST_COLUMN = 24


def table_text(table: PublicTable, width: int = WIDTH) -> str:
    top = f"{wrapped(headline(table), width)}\n{wrapped(facts(table), width)}"
    return "\n\n".join([top, _places(table, width), _seats(table, width)])


def wrapped(text: str, width: int = WIDTH, indent: str = "  ") -> str:
    return textwrap.fill(text, width, subsequent_indent=indent, break_on_hyphens=False)


def verdict(last: Position) -> str:
    """Who won a game that is over."""
    wins = last.wins or ()
    winners = [seat for seat, share in enumerate(wins) if share]
    verb = "share the win" if max(wins) < 1 else "win" if len(winners) > 1 else "wins"
    rounds = counted(last.round + 1, "round")
    text = f"After {rounds}, {listed([who(last, seat) for seat in winners])} {verb}"
    text += f" with {last.scores[winners[0]]}"
    if last.family == "train" and last.scores.count(last.scores[winners[0]]) > len(winners):
        text += ", having gone out more often"
    return f"{text}."


def reckoning(last: Position) -> str:
    """What a finished round did to the scores. It gives each hand's pips, but not its tiles."""
    rows = []
    for seat, hand in enumerate(last.hands):
        row = _seat_cells(last, seat)
        if last.ending != "target":  # then nobody counts their hand
            row["pips left"] = str(sum(tile.pips for tile in hand))
        rows.append(row | {"round": f"+{last.round_points[seat]}", "score": str(last.scores[seat])})
    return format_table(rows)


def _places(table: PublicTable, width: int) -> str:
    if not table.ends:
        return "No tile has been led."
    rows, tiles = [], []
    for place, laid in enumerate(table.layout):
        end = str(table.ends[place])
        if table.family == "train":
            rows.append({"train": str(place), "end": end, "": ", ".join(train_notes(table, place))})
        else:
            start = origin(table, place, laid)
            rows.append({"place": str(place), "end": end, "from": face(start.a, start.b)})
        tiles.append(" ".join(face(move.a, move.b) for move in laid))
    if not any(row.get("") for row in rows):
        rows = [{key: cell for key, cell in row.items() if key} for row in rows]
    return _with_last_column(rows, "tiles", tiles, width)


def _seats(table: PublicTable, width: int) -> str:
    rows = [
        _seat_cells(table, seat) | {"score": str(table.scores[seat]), "tiles": str(held)}
        for seat, held in enumerate(table.tile_counts)
    ]
    hands = [faces(table._shown_hands.get(seat, ())) for seat in range(table.players)]
    return _with_last_column(rows, "hand", hands, width)


def _seat_cells(table: PublicTable, seat: int) -> dict[str, str]:
    return {"seat": str(seat)} | ({"player": table._names[seat]} if table._names else {})


def _with_last_column(
    rows: Sequence[Mapping[str, str]], heading: str, cells: Sequence[str], width: int
) -> str:
    """A table whose last column wraps, between tiles."""
    starts = format_table(rows).split("\n")
    indent = max(map(len, starts)) + 2
    room = max(width - indent, _NARROWEST_COLUMN)
    lines = []
    for start, cell in zip(starts, [heading, *cells], strict=True):
        first, *rest = textwrap.wrap(cell, room) or [""]
        lines += [(start.ljust(indent) + first).rstrip(), *(" " * indent + line for line in rest)]
    return "\n".join(lines)
