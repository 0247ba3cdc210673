"""The page's sentences. They call players and places by name, and count rounds from 1."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from dominosim._base.pieces import UNUSED, Event, Move
from dominosim._base.text import counted, listed
from dominosim._render.scene import drawing_for
from dominosim._render.snapshot import YOU, Snapshot


def goal(table: Snapshot) -> str:
    options, number = table.rules.options, f"Round {table.round + 1}"
    if options.get("target"):
        return f"{number}, playing to {'exactly ' * bool(options['exact'])}{options['target']}"
    best = "lowest" if table.rules.sign < 0 else "highest"
    return f"{number} of {options['rounds']}, {best} score wins"


def facts(table: Snapshot) -> list[str]:
    said = drawing_for(table.rules).state_words(table)
    tiles_as_here = str.maketrans("|", "-", "[]")
    return [*(each.translate(tiles_as_here) for each in said), f"Boneyard {table.boneyard}"]


def move_name(table: Snapshot, move: Move) -> str:
    if not table.ends:
        return str(move.tile)
    return f"{move.tile} on {drawing_for(table.rules).place_name(table, move.place)}"


def turns(table: Snapshot) -> Iterator[str]:
    """A sentence for each turn of the round."""
    for seat, turn in groupby(table.history, lambda event: event.seat):
        runs = groupby(turn, lambda event: (event.action, event.place))
        deeds = ", then ".join(_deeds(table, [*run]) for _, run in runs)
        yield f"{'The dealer' if seat == UNUSED else table.names[seat]} {deeds}."


def _deeds(table: Snapshot, run: Sequence[Event]) -> str:
    first, tiles = run[0], listed([str(event.tile) for event in run])
    if first.action == "pass":
        return "passed"
    if first.action == "draw":
        return f"drew {counted(len(run), 'tile') if first.tile is None else tiles}"
    if first.action == "engine":
        return f"laid the engine, {tiles}"
    drawing, points = drawing_for(table.rules), sum(event.points for event in run)
    where = f" on {drawing.place_name(table, first.place)}" if drawing.CHAINS else ""
    where = where.replace(f"{table.names[first.seat]}'s", "their own")
    return f"played {tiles}{where}" + (f" for {points}" if points else "")


def outcome(table: Snapshot) -> str:
    """Of a round that has ended, and of the game if that has too."""
    if table.ending == "out":
        out = [name for name, held in zip(table.names, table.tile_counts, strict=True) if not held]
        text = f"{listed(out)} went out."
    elif table.ending == "target":
        text = f"{table.names[table.history[-1].seat]} reached the target."
    else:
        text = "The round is blocked."
    if table.wins is None:
        return text
    winners = [name for name, share in zip(table.names, table.wins, strict=True) if share]
    verb = "share" if max(table.wins) < 1 else "win" if winners[1:] or YOU in winners else "wins"
    return f"{text} {listed(winners)} {verb} the game."
