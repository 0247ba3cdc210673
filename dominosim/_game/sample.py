"""A whole game that fits one seat's view, drawn by the engine's sampler."""

from dominosim._engine.records import (
    DRAW,
    NO_TILE,
    NOBODY,
    PLAY,
    Hidden,
    InfoState,
    Tiles,
    new_tiles,
)
from dominosim._engine.rng import Rng, new_rng, random_bits
from dominosim._engine.tiles import add, contains, tile_of
from dominosim._engine.turn import list_moves
from dominosim._game.steps import go_on, show_view, start_streams, state_at, view_at
from dominosim._inference.belief import Slots, find_slots
from dominosim._inference.sampler import Sampler, fill_hidden, new_sampler, next_filling
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.intrinsics import clear, copy

_MOST_TRIES = 10_000


@inline
def _give(slots: Slots, tiles: Tiles, seat: int, and_no_others: bool) -> None:
    """Keep some tiles out of all slots but a seat's."""
    slots.constrained = True
    for index in range(slots.count):
        given = contains(tiles, slots.tile[index])
        if given or and_no_others:
            for slot in range(slots.count):
                slots.allowed[index].slot[slot] &= (slots.owner[slot] == seat) == given


@routine
def _name_draws(view: InfoState, sampler: Sampler, seat: int, hidden: Hidden) -> None:
    """Put what a seat drew where the pile remembers it, for the history."""
    slot = sampler.slots.first[seat] + view.start.held[seat]
    left = int(view.start.boneyard)
    for index in range(view.events):
        event = view.history[index]
        left -= event.action == DRAW
        if event.action == DRAW and event.seat == seat:
            hidden.pile[left] = tile_of(sampler.slots.tile[sampler.filling.tile[slot]])
            slot += 1


@routine
def _name_own_draws(
    public: InfoState, sampler: Sampler, seat: int, hidden: Hidden, rng: Rng
) -> None:
    """A view does not say which of its own tiles it drew, so that is sampled too."""
    ever_held, drew = new_tiles(), False
    copy(ever_held, hidden.hands[seat])
    for index in range(public.events):
        event = public.history[index]
        drew |= event.seat == seat and event.action == DRAW
        if event.seat == seat and event.action == PLAY:
            add(ever_held, event.move)
    if drew:
        find_slots(public, NOBODY, sampler.slots)
        _give(sampler.slots, ever_held, seat, True)
        for other in range(public.table.rules.players):
            sampler.slots.longest[other].length *= other == seat
        sampler.sweeps = sampler.refusals = 0
        next_filling(sampler, rng)
        _name_draws(public, sampler, seat, hidden)


@kernel
def sample_game(target: int, source: int, seat: int, mover_has_move: bool, key: int) -> int:
    """Fill a blank state from a seat's view and a random key. Count the mover's moves."""
    state, view, sampler, rng = state_at(target), view_at(source), new_sampler(), new_rng()
    public, dealer, tiles = state.shown, state.dealer, new_tiles()
    table, hidden = public.table, dealer.hidden
    rng.state = key
    clear(tiles)
    show_view(public, view, tiles, False)
    find_slots(view, seat, sampler.slots)
    if table.forced_lead != NO_TILE and not table.layout.laid and table.turn != seat:
        add(tiles, table.forced_lead)
        _give(sampler.slots, tiles, table.turn, False)
    sampler.samples = sampler.refusals = 0
    for _ in range(_MOST_TRIES):
        sampler.sweeps = 0  # afresh, so that no two samples are related
        next_filling(sampler, rng)
        fill_hidden(public, sampler.slots, sampler.filling, hidden)
        copy(hidden.hands[seat], view.hand)
        if not mover_has_move or list_moves(table, hidden.hands[table.turn], public.moves):
            break
    for other in range(table.rules.players):
        if other != seat:
            _name_draws(public, sampler, other, hidden)
    _name_own_draws(public, sampler, seat, hidden, rng)
    dealer.deal_key, dealer.agent_key = random_bits(rng), random_bits(rng)
    start_streams(target)
    return go_on(state)
