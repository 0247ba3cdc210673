"""The phrases that the text table, the pictures and the narration share."""

from collections.abc import Sequence

from dominosim._step.pieces import UNUSED, Event, Move, Tile
from dominosim._step.table import PublicTable
from dominosim._text import counted, printable

_LONGEST_NAME = 24


def short_name(label: str) -> str:
    """An agent's label without its file, cut to fit a column."""
    name = printable(label).split(".py:", 1)[-1]
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."


def face(a: int, b: int) -> str:
    return f"[{a}|{b}]"


def faces(tiles: Sequence[Tile]) -> str:
    return " ".join(face(*tile) for tile in tiles)


def who(table: PublicTable, seat: int) -> str:
    return f"seat {seat}" + (f" ({table._names[seat]})" if table._names else "")


def headline(table: PublicTable) -> str:
    if table.turn is not None:
        now = f"{who(table, table.turn)} to move"
    elif table.ending == "out":
        now = f"{who(table, table.tile_counts.index(0))} went out"
    elif table.ending == "target":
        now = f"{who(table, table.history[-1].seat)} reached the target"
    else:
        now = "blocked"
    return f"{table.preset}, round {table.round}: {now}"


def facts(table: PublicTable) -> str:
    """The count or the engine, the boneyard, and what ends the game."""
    options, said = table.options, []
    if table.first_tile is not None and table.family == "train":
        said.append(f"Engine {face(*table.first_tile)}")
    elif options["multiple"]:
        tips = [str(tip) for tip in table._record.table.layout.worth[: len(table.ends)] if tip]
        said.append(f"Count {table.count}" + (f" = {' + '.join(tips)}" if len(tips) > 1 else ""))
    said.append(f"Boneyard {table.boneyard}")
    if options.get("target"):
        said.append(f"Target {options['target']}")
    else:
        best = "Lowest" if table.family == "train" else "Highest"
        said.append(f"{best} score after {counted(int(options['rounds']), 'round')} wins")
    if table._rules.teams:
        said.append("Seats 0 and 2 play 1 and 3")
    return ". ".join(said) + "."


def train_notes(table: PublicTable, train: int) -> list[str]:
    notes = {
        "shared": train == table.players,
        "marked": train in table.markers,
        "open double": train == table.open_double,
    }
    return [note for note, applies in notes.items() if applies]


def move_words(table: PublicTable, move: Move, points: int, lead: bool) -> str:
    """A move in words that `Move.parse` reads back, and then its points."""
    where = "on train" if table.family == "train" else "at place"
    words = face(move.a, move.b) + ("" if lead else f" {where} {move.place}")
    return f"{words} for {points}" if points else words


def deed(table: PublicTable, event: Event, lead: bool) -> str:
    """What a seat did, as in `plays [4|6] at place 1 for 10`."""
    if event.action == "play":
        move = Move(event.a, event.b, event.place)
        return f"{'leads' if lead else 'plays'} {move_words(table, move, event.points, lead)}"
    if event.action == "pass":
        return "passes" if table.family == "line" else f"passes and marks train {event.seat}"
    if event.action == "draw":
        return "draws" if event.tile is None else f"draws {face(*event.tile)}"
    tile = face(event.a, event.b)
    return f"the engine is {tile}" if event.seat == UNUSED else f"lays the engine {tile}"
