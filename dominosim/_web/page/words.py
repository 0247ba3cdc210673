"""The page's sentences. They call players and places by name, and count rounds from 1."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from dominosim._base.pieces import UNUSED, Event, Move
from dominosim._base.text import counted, listed
from dominosim._render.explain import remarks, wording_for
from dominosim._render.explain.account import Account
from dominosim._render.scene import drawing_for
from dominosim._render.snapshot import Snapshot, capitalised, side_name
from dominosim._render.text import state_of_play
from dominosim._web.page.visit import PERSON


def goal(table: Snapshot) -> str:
    options, number = table.rules.options, f"Round {table.round + 1}"
    if options.get("target"):
        return f"{number}, playing to {'exactly ' * bool(options['exact'])}{options['target']}"
    best = "lowest" if table.rules.sign < 0 else "highest"
    return f"{number} of {options['rounds']}, {best} score wins"


def move_name(table: Snapshot, move: Move) -> str:
    if not table.ends:
        return str(move.tile)
    return f"{move.tile} on {drawing_for(table.rules).place_name(table, move.place)}"


def turns(table: Account) -> Iterator[str]:
    """A sentence for each turn of the round."""
    history = table.history
    for seat, turn in groupby(range(len(history)), lambda at: history[at].seat):
        runs = groupby(turn, lambda at: (history[at].action, history[at].place))
        deeds = ", then ".join(_deeds(table, [*run]) for _, run in runs)
        yield f"{'The dealer' if seat == UNUSED else table.names[seat]} {deeds}."


def _deeds(table: Account, indices: Sequence[int]) -> str:
    return _deed(table, [table.history[at] for at in indices]) + remarks(table, indices)


def _deed(table: Snapshot, run: Sequence[Event]) -> str:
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


def prompt(table: Account) -> str:
    """Whose turn it is and what it asks of them, or how the round and the game have ended."""
    if table.turn == PERSON:
        return " ".join(["Your turn.", *wording_for(table.rules).turn_words(table)])
    if table.turn is not None:
        return f"{table.names[table.turn]} is thinking…"
    blocked = table.ending == "blocked"
    text = "The round is blocked." if blocked else f"{capitalised(state_of_play(table))}."
    if table.wins is None:
        return text
    winners = [seat for seat, share in enumerate(table.wins) if share]
    verb = "share" if max(table.wins) < 1 else "win" if winners[1:] or PERSON in winners else "wins"
    return f"{text} {capitalised(side_name(table, winners))} {verb} the game."
