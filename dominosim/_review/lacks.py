"""What draws, passes and the ends of opening chains prove, as a player would put it."""

from dominosim._engine.records import DRAW, ENGINE, PLAY, InfoState
from dominosim._game.bindings.codes import bits
from dominosim._game.bindings.memory import address_of, blank, overwrite
from dominosim._game.bindings.steps import show_event


def shown_to_lack(record: InfoState) -> list[set[int]]:
    """By seat, the numbers that are on none of its tiles."""
    shown = blank(InfoState)
    overwrite(shown.table, record.start)
    lacks, drew = [set[int]() for _ in range(record.table.rules.players)], False
    for event in record.history[: record.events]:
        if event.action == ENGINE:
            continue
        if event.action != PLAY:
            wanted = {shown.table.layout.end[place] for place in bits(shown.table.playable)}
            # A drawn tile that fits is played at once. Of one that is kept, only this is known.
            lacks[event.seat] = wanted if drew else lacks[event.seat] | wanted
        drew = event.action == DRAW
        show_event(address_of(shown), event.action, event.move)
    return lacks
