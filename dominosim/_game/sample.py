"""Whole games that fit one seat's view, and how often each hand holds each tile in those."""

from dominosim._engine.game import GameState
from dominosim._engine.records import (
    DRAW,
    NO_TILE,
    NOBODY,
    PLAY,
    PLAYING,
    Hidden,
    InfoState,
    Tiles,
    new_tiles,
)
from dominosim._engine.rng import Rng, new_rng, random_bits
from dominosim._engine.tiles import add, contains, tile_of
from dominosim._engine.turn import list_moves
from dominosim._game.bindings.steps import go_on, show_view, start_streams, state_at, view_at
from dominosim._inference.proved.sampler import (
    Holders,
    Sampler,
    count_holders,
    fill_hidden,
    mend_chains,
    next_filling,
)
from dominosim._inference.proved.slots import Slots, find_slots
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.intrinsics import at_address, clear, copy, on_stack
from dominosim._network.network import Network
from dominosim._network.scrutiny import (
    FOR_BELIEFS,
    Scrutiny,
    fresh_world,
    new_scrutiny,
    next_read_world,
    start_scrutiny,
)

_MOST_TRIES = 10_000

_new_state, _network_at = on_stack(GameState), at_address(Network)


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
            if other != seat:
                sampler.slots.longest[other].length = 0
        sampler.sweeps = sampler.refusals = 0
        next_filling(sampler, rng)
        mend_chains(sampler, rng)
        _name_draws(public, sampler, seat, hidden)


@routine
def _start_worlds(view: InfoState, seat: int, network: int, scrutiny: Scrutiny) -> None:
    """By the `Network` at an address."""
    reader = scrutiny.reader
    table, slots, tiles = view.table, reader.sampler.slots, new_tiles()
    find_slots(view, seat, slots)
    if table.forced_lead != NO_TILE and not table.layout.laid and table.turn != seat:
        clear(tiles)
        add(tiles, table.forced_lead)
        _give(slots, tiles, table.turn, False)
    reader.sampler.samples = reader.sampler.sweeps = reader.sampler.refusals = 0
    start_scrutiny(view, seat, _network_at(network), FOR_BELIEFS, scrutiny)


@routine
def _mover_can_play(
    public: InfoState, hand: Tiles, seat: int, sampler: Sampler, hidden: Hidden
) -> bool:
    """Fill in the sampler's latest world, from a view that shows no hand, and look."""
    fill_hidden(public, sampler.slots, sampler.filling, hidden)
    copy(hidden.hands[seat], hand)
    return list_moves(public.table, hidden.hands[public.table.turn], public.moves) > 0


@kernel
def sample_game(
    target: int, source: int, seat: int, mover_has_move: bool, network: int, key: int
) -> int:
    """Fill a blank state from a seat's view and a random key. Count the mover's moves."""
    state, view, scrutiny, rng = state_at(target), view_at(source), new_scrutiny(), new_rng()
    public, dealer, sampler, tiles = state.shown, state.dealer, scrutiny.reader.sampler, new_tiles()
    table, hidden = public.table, dealer.hidden
    rng.state = key
    clear(tiles)
    show_view(public, view, tiles, False)
    _start_worlds(view, seat, network, scrutiny)
    for _ in range(_MOST_TRIES):
        fresh_world(scrutiny, rng)
        mend_chains(sampler, rng)
        if _mover_can_play(public, view.hand, seat, sampler, hidden) or not mover_has_move:
            break
    for other in range(table.rules.players):
        if other != seat:
            _name_draws(public, sampler, other, hidden)
    _name_own_draws(public, sampler, seat, hidden, rng)
    dealer.deal_key, dealer.agent_key = random_bits(rng), random_bits(rng)
    start_streams(target)
    return go_on(state)


@kernel
def count_worlds(
    source: int, seat: int, mover_has_move: bool, network: int, key: int, holders: Holders
) -> None:
    """Count who holds each tile that a seat cannot see, in `holders.worlds` worlds."""
    view, state, scrutiny = view_at(source), _new_state(), new_scrutiny()
    reader, rng, tiles = scrutiny.reader, new_rng(), new_tiles()
    rng.state = key
    clear(tiles)
    show_view(state.shown, view, tiles, False)
    _start_worlds(view, seat, network, scrutiny)
    checks = mover_has_move and view.table.ending == PLAYING and view.table.turn != seat
    for _ in range(holders.worlds):
        for _ in range(_MOST_TRIES):
            next_read_world(scrutiny, rng)
            if not checks or _mover_can_play(
                state.shown, view.hand, seat, reader.sampler, state.dealer.hidden
            ):
                break
        count_holders(reader.sampler, holders)
