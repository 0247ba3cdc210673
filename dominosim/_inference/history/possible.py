"""Whether any deal agrees with a round's history and with the hands that are known."""

from dominosim._engine.game import UNNAMED, GameState
from dominosim._engine.records import DRAW, NOBODY, PLAY, InfoState, new_view
from dominosim._engine.tiles import contains, tile_of
from dominosim._engine.turn import show_entry
from dominosim._inference.proved.sampler import can_fill
from dominosim._inference.proved.slots import BONEYARD, Slots, find_slots
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import clear, copy, on_stack

_new_slots = on_stack(Slots)


@inline
def _find_earlier_slots(view: InfoState, events: int, slots: Slots) -> None:
    """An onlooker's, after the first `events` of the history."""
    earlier = new_view()
    copy(earlier.start, view.start)
    copy(earlier.table, view.start)
    clear(earlier.hand)
    earlier.events = events
    for index in range(events):
        copy(earlier.history[index], view.history[index])
        show_entry(earlier.table, view.history[index])
    find_slots(earlier, NOBODY, slots)


@inline
def _row_of(slots: Slots, tile: int) -> int:
    row = 0
    while tile_of(slots.tile[row]) != tile_of(tile):
        row += 1
    return row


@inline
def _keep_to_seat(slots: Slots, row: int, seat: int) -> None:
    for slot in range(slots.count):
        if slots.owner[slot] != seat:
            slots.allowed[row].slot[slot] = 0


@inline
def _keep_to_slot(slots: Slots, row: int, home: int) -> None:
    for slot in range(slots.count):
        if slot != home:
            slots.allowed[row].slot[slot] = 0


@routine
def some_deal_fits(game: GameState, seats: int, events: int) -> bool:
    """Whether the first `events` agree with all the tiles that some seats have ever held.

    `seats` has a bit for each seat whose hand is in `game`, as it is after the whole history.
    """
    view, hidden, slots = game.shown, game.dealer.hidden, _new_slots()
    _find_earlier_slots(view, events, slots)
    for seat in range(view.table.rules.players):
        arrival, left = slots.first[seat] + view.start.held[seat], int(view.start.boneyard)
        for index in range(events):
            event = view.history[index]
            left -= event.action == DRAW
            if event.action == DRAW and event.seat == seat:
                if hidden.pile[left] != UNNAMED:
                    _keep_to_slot(slots, _row_of(slots, hidden.pile[left]), arrival)
                arrival += 1
    # The later draws are still in the boneyard, and a tile is not played before it is drawn.
    top = slots.first[BONEYARD]
    for index in range(events, view.events):
        event = view.history[index]
        if event.action == DRAW:
            slots.owner[top] = event.seat
            top += 1
        elif event.action == PLAY and seats >> event.seat & 1:
            _keep_to_seat(slots, _row_of(slots, event.move), event.seat)
    for seat in range(view.table.rules.players):
        for row in range(slots.count):
            if contains(hidden.hands[seat], slots.tile[row]):
                _keep_to_seat(slots, row, seat)
    return can_fill(slots)


@routine
def first_impossible(game: GameState, seats: int) -> int:
    """The index of the event at which a history that no deal fits goes wrong."""
    low, high = 0, max(game.shown.events - 1, 0)
    while low < high:
        middle = (low + high) // 2
        if some_deal_fits(game, seats, middle + 1):
            low = middle + 1
        else:
            high = middle
    return low
