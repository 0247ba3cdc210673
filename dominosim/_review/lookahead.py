"""What a move would leave for the next player, from what one seat can see."""

from dominosim._base.pieces import Move, Tile
from dominosim._engine.records import DRAW, ENGINE, PLAY
from dominosim._game.codes import bits, move_code, tiles_record
from dominosim._game.memory import address_of, blank, clone, overwrite
from dominosim._game.steps import GameState, show_event
from dominosim._game.table import PublicTable
from dominosim._game.view import View


def open_numbers(table: PublicTable) -> set[int]:
    """The numbers that the mover may play on."""
    return {table.ends[place] for place in bits(table._record.table.playable)}


def may_hold(view: View, seat: int) -> list[Tile]:
    """The unseen tiles that another seat's draws and passes have not ruled out."""
    record, shown = view._record, blank(GameState).shown
    overwrite(shown.table, record.start)
    lacked: set[int] = set()
    drew = False
    for event in record.history[: record.events]:
        if event.action == ENGINE:
            continue
        if event.seat == seat:
            if event.action != PLAY:
                wanted = {shown.table.layout.end[place] for place in bits(shown.table.playable)}
                # A drawn tile that fits is played at once. Of one that is kept, only this is known.
                lacked = wanted if drew else lacked | wanted
            drew = event.action == DRAW
        show_event(address_of(shown), event.action, event.move)
    return [tile for tile in view.unseen if lacked.isdisjoint(tile)]


def view_after(view: View, move: Move) -> View:
    """The mover's view once the tile is laid, before anybody draws or passes."""
    record = clone(view._record)
    show_event(address_of(record), PLAY, move_code(move))
    rest = tiles_record(tile for tile in view.hand if tile != move.tile)
    return View(view._rules, record, view.seat, rest)


def best_reply(after: View, tiles: list[Tile]) -> int:
    """The most points that the mover could score with any of these tiles."""
    theirs = View(after._rules, after._record, after._record.table.turn, tiles_record(tiles))
    return max(map(theirs.points, theirs.moves), default=0)
