"""The features of a train position, for the seat that has just played or passed."""

from dominosim._engine.records import Table, Tiles, new_tiles
from dominosim._engine.tiles import turn_order, up_to
from dominosim._engine.train.plan import find_spares, new_plan, plan_chain
from dominosim._engine.train.play import penalty
from dominosim._engine.train.rules import COVER_NEXT
from dominosim._inference.proved.voids import Belief
from dominosim._inference.unseen import none_of, numbers_at, unseen_count, unseen_suit
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import F32
from dominosim._jit.intrinsics import clear, lowest_bit, on_stack, popcount, without_lowest
from dominosim._jit.records import Record


class TrainFeatures(Record):
    """The network reads every field by position, so changing any means training it again."""

    # The hand, and the best chain in it for the seat's own train:
    tiles: F32
    pips: F32
    chain: F32
    chain_pips: F32
    safe_chain: F32  # its length, if nobody else can play there
    marked: F32
    # The spare tiles, which that chain leaves:
    spare_doubles: F32
    spare_numbers: F32
    spare_links: F32  # pairs that share a number
    loners: F32  # tiles that share none
    dead_weight: F32  # tiles, counted for more as fewer unseen tiles carry their numbers
    spare_fits: F32  # on the public trains
    outlets: F32  # public trains that a spare tile fits
    far_fits: F32  # on trains that are closed for now
    # An open double:
    double_due: F32
    can_cover: F32
    cover_chance: F32  # that one unseen tile covers it
    moves_again: F32
    # The opponents:
    next_stuck: F32  # the chance that the next player has no move
    others_stuck: F32
    leader_stuck: F32  # the leader holds the fewest tiles
    threat: F32  # each one's chance of a move, over the square of the tiles they hold
    private_trains: F32  # the share of them with an unmarked train that they can go on with
    unmarked: F32
    leader_unmarked: F32
    leader_tiles: F32
    leader_waits: F32
    next_tiles: F32
    mean_tiles: F32
    unopened: F32
    # The table and the rules:
    unseen_weight: F32
    boneyard: F32
    players: F32
    shared: F32
    self_cover: F32
    highest: F32


new_train_features = on_stack(TrainFeatures)


@inline
def _describe_spares(
    table: Table, seat: int, hand: Tiles, spare: Tiles, out: TrainFeatures
) -> None:
    layout, others = table.layout, up_to(table.layout.places - 1) & ~(1 << seat)
    public = (layout.marked | table.rules.shared_train) & others
    near, far = numbers_at(table, public), numbers_at(table, others & ~public)
    held = single = doubles = links = fits = far_fits = unseen_pips = 0
    dead_weight = 0.0
    for number in range(table.rules.highest + 1):
        suit, unseen = spare.suit[number] & 0xFFFF, unseen_suit(table, hand, number)
        length, double = popcount(suit), suit >> number & 1
        held |= (length > 0) << number
        single |= (length == 1) << number
        doubles += double
        links += length * (length - 1)
        fits += length * (near >> number & 1)
        far_fits += length * (far >> number & 1)
        dead_weight += (length + double) / (1 + popcount(unseen))
        unseen_pips += number * (popcount(unseen) + (unseen >> number & 1))
    lone_halves, numbers = 0, single
    while numbers:
        number = lowest_bit(numbers)
        numbers = without_lowest(numbers)
        lone_halves += popcount(spare.suit[number] & single) + (spare.suit[number] >> number & 1)
    out.spare_doubles, out.spare_numbers, out.spare_links = doubles, popcount(held), links >> 1
    out.loners, out.dead_weight = lone_halves >> 1, dead_weight
    out.spare_fits, out.outlets, out.far_fits = fits, popcount(held & near), far_fits
    out.unseen_weight = unseen_pips / max(unseen_count(table, seat), 1)


@inline
def _describe_opponents(
    table: Table, belief: Belief, seat: int, hand: Tiles, out: TrainFeatures
) -> None:
    layout, rules, unseen = table.layout, table.rules, unseen_count(table, seat)
    public, each = layout.marked | rules.shared_train, 1 / (rules.players - 1)
    out.leader_tiles = rules.hand
    for other in range(rules.players):
        if other == seat:
            continue
        if layout.unopened >> other & 1:
            out.unopened += each
            continue
        held, seat_belief = table.held[other], belief.seat[other]
        per_candidate = 1 / max(unseen - 0.5 * held, 0.5)
        numbers, fits = numbers_at(table, public | 1 << other), 0.0
        while numbers:
            number = lowest_bit(numbers)
            numbers = without_lowest(numbers)
            fits += popcount(unseen_suit(table, hand, number)) * seat_belief.candidates[number]
        stuck, unmarked = none_of(fits * per_candidate), ~layout.marked >> other & 1
        own_end, waits = layout.end[other], turn_order(table, other, seat)
        own_fits = popcount(unseen_suit(table, hand, own_end)) * seat_belief.candidates[own_end]
        out.private_trains += each * unmarked * (1 - none_of(own_fits * per_candidate))
        out.unmarked += each * unmarked
        out.others_stuck += each * stuck
        out.mean_tiles += each * held
        out.threat += (1 - stuck) / (held * held)
        if waits == 1:
            out.next_stuck, out.next_tiles = stuck, held
        if held < out.leader_tiles:
            out.leader_tiles, out.leader_stuck = held, stuck
            out.leader_unmarked, out.leader_waits = unmarked, waits * each


@routine
def describe_train(
    table: Table, belief: Belief, seat: int, hand: Tiles, out: TrainFeatures
) -> None:
    layout, rules = table.layout, table.rules
    clear(out)
    plan, spare = new_plan(), new_tiles()
    plan_chain(hand, layout.end[seat], plan)
    find_spares(hand, plan, spare)
    out.tiles, out.pips = table.held[seat], penalty(table, hand)
    out.chain, out.chain_pips = plan.length, plan.pips
    out.marked = layout.marked >> seat & 1
    out.safe_chain = plan.length * (1 - out.marked)
    _describe_spares(table, seat, hand, spare, out)
    _describe_opponents(table, belief, seat, hand, out)
    if layout.doubles:
        train = lowest_bit(layout.doubles & table.playable or layout.doubles)
        out.double_due, out.can_cover = 1, hand.suit[layout.end[train]] != 0
        covers = popcount(unseen_suit(table, hand, layout.end[train]))
        out.cover_chance = covers / max(unseen_count(table, seat), 1)
    out.moves_again = table.turn == seat
    out.boneyard, out.players, out.highest = min(table.boneyard, 40), rules.players, rules.highest
    out.shared, out.self_cover = rules.shared, rules.cover != COVER_NEXT
