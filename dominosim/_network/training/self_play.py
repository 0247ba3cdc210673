"""Games that teach a network, by TD(lambda) over each seat's positions after its own turns.

Two more targets have labels that cost nothing: the margin of the rest of the round, and whether
some other seat holds some unseen tile.
"""

from typing import Annotated

from dominosim._engine.contract import points_of
from dominosim._engine.game import Dealer, ask, make_play, record_event, start_round, stopped
from dominosim._engine.margin import margin_of
from dominosim._engine.records import NOBODY, PASS, Entrant, InfoState, RuleSet, Table, new_table
from dominosim._engine.rng import Rng, below, subkey, uniform
from dominosim._engine.rounds import game_over, settle, start_game, win_share
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._engine.tiles import contains, partner
from dominosim._engine.turn import advance, show_stuck
from dominosim._inference.suggested.clues import Clues, clue_play, clue_stuck, start_clues
from dominosim._inference.unseen import TILE_INDEX
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.floats import load, store
from dominosim._jit.intrinsics import at_address, clear, copy, on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import (
    DOUBT,
    Outlook,
    chance_after,
    chance_between_rounds,
    chance_of_passer,
    look_at_hands,
    seats_read,
)
from dominosim._network.network import (
    MAX_INPUTS,
    Activity,
    Inputs,
    Network,
    Scales,
    add_inputs,
    weights_at,
)
from dominosim._network.training.descent import (
    Backward,
    Transposed,
    WideFloats,
    add_to_rows,
    finish_back,
    floats_at,
    head_output,
    new_backward,
    pull,
    start_back,
)
from dominosim._network.training.players import learn_choice, learn_signs

_MAX_SAMPLES = 512  # in a round; only endless passing could pass it
MAX_VARIANTS = 1 << 12
_MARGIN_HEAD, _HOLDER_HEADS = 0, 1
# A target that no output can reach would grow the weights without end, until their sums overflow.
_SUREST = 3 * DOUBT
_TEACHING_SHARE = 4  # the model learns from one round in so many, which is plenty for its size


class Variant(Record):
    """One of the sets of rules that a network is trained for."""

    rules: RuleSet
    scales: Scales
    trace: float  # lambda: how much of a position's target is the next one's target, not its value
    inputs: Inputs  # those that describe the rules


class _Variants(Record):
    of: Annotated[list[Variant], MAX_VARIANTS]


class _Sample(Record):
    seat: int
    chance: float
    best: float  # that of the best move, which is more if the move was a trial
    slope: float
    margin: float  # the seat's, so far
    holder_head: int  # of one unseen tile and one other seat, or 0
    holder_surprise: float  # 1 if that seat held it, less the guess that it did
    activity: Activity
    inputs: Inputs


class _Targets(Record):
    seat: Annotated[list[float], MAX_PLAYERS]


class Actor(Record):
    """One thread's table."""

    network: Network
    # Addresses.
    floats: int
    transposed: int
    gradient: int
    variants: int
    shown: int  # the view

    trials: float  # the share of choices that are made at random, to see more positions
    margin_weight: float  # of the extra targets, beside the value's
    holder_weight: float
    opponent: Entrant  # with no address, the learner takes every seat
    learners: int  # a bit for each seat
    teaching: bool  # whether the model learns from this round
    rng: Rng
    dealer: Dealer
    clues: Clues
    outlook: Outlook
    targets: _Targets
    samples: int
    sample: Annotated[list[_Sample], _MAX_SAMPLES]


_actor_at, _transposed_at = at_address(Actor), at_address(Transposed)
_view_at, _variants_at, _new_wide = (
    at_address(InfoState),
    at_address(_Variants),
    on_stack(WideFloats),
)


@inline
def _label_a_tile(actor: Actor, table: Table, sample: _Sample) -> None:
    guesses, later = actor.outlook.survey.guesses, 1 + below(actor.rng, table.rules.players - 1)
    if guesses.count:
        tile, other = (
            guesses.unseen[below(actor.rng, guesses.count)],
            (sample.seat + later) % table.rules.players,
        )
        held = contains(actor.dealer.hidden.hands[other], tile)
        sample.holder_head = _HOLDER_HEADS + later * MAX_TILES + TILE_INDEX[tile]
        sample.holder_surprise = held - guesses.seat[other].chance[tile]


@routine
def _keep(actor: Actor, seat: int, chance: float, best: float, margin: float) -> None:
    """Keep the position that was judged last."""
    if actor.samples < _MAX_SAMPLES:
        sample, inputs = actor.sample[actor.samples], actor.outlook.inputs
        sample.seat, sample.chance, sample.best, sample.margin = seat, chance, best, margin
        sample.slope, sample.inputs.count = actor.outlook.odds.slope, inputs.count
        for index in range(min(inputs.count, MAX_INPUTS)):
            copy(sample.inputs.input[index], inputs.input[index])
        copy(sample.activity, actor.outlook.activity)
        sample.holder_head, scales = 0, actor.network.scales
        if scales.by_tile and scales.reads and actor.outlook.shared:
            _label_a_tile(actor, _view_at(actor.shown).table, sample)
        actor.samples += 1


@routine
def _note_stuck(actor: Actor, table: Table, action: int) -> None:
    seat = table.turn
    record_event(_view_at(actor.shown), action, seat, 0, 0)
    clue_stuck(actor.clues, table, action)
    if action == PASS and actor.learners >> seat & 1:
        after, hand = new_table(), actor.dealer.hidden.hands[seat]
        copy(after, table)
        show_stuck(after, action)
        chance = chance_of_passer(actor.network, after, actor.clues, seat, hand, actor.outlook)
        _keep(actor, seat, chance, chance, margin_of(table, seat))


@inline
def _choose(actor: Actor, view: InfoState) -> int:
    table, moves, network, outlook = view.table, view.moves, actor.network, actor.outlook
    seat, hand, rng = table.turn, actor.dealer.hidden.hands[table.turn], actor.rng
    if table.layout.chain and moves.count == 1:  # the whole chain was judged at its first tile
        return 0
    look_at_hands(network, table, actor.clues, seat, hand, outlook)
    # Starting anywhere keeps ties from favouring the first move.
    choice = index = below(rng, moves.count)
    best = chance = -1.0
    for _ in range(moves.count):
        index = index + 1 if index + 1 < moves.count else 0
        chance = chance_after(network, table, actor.clues, moves.move[index], outlook)
        if chance > best:
            choice, best = index, chance
    if actor.teaching and moves.count > 1:
        learn_choice(actor.clues, table, hand, moves, choice, floats_at(actor.gradient))
    if choice != index and (best == 1 or uniform(rng) >= actor.trials):
        chance = chance_after(network, table, actor.clues, moves.move[choice], outlook)
    else:
        choice = index  # the last one judged was picked at random
    if chance < 1:
        _keep(
            actor, seat, chance, best, margin_of(table, seat) + points_of(table, moves.move[choice])
        )
    return choice


@inline
def _play_round(actor: Actor, view: InfoState) -> None:
    table, hidden, clues = view.table, actor.dealer.hidden, actor.clues
    start_round(view, actor.dealer)
    start_clues(table, actor.network.weights, seats_read(actor.network, NOBODY), clues)
    actor.teaching = below(actor.rng, _TEACHING_SHARE) == 0
    while advance(table, hidden, view.moves, _note_stuck, actor):
        learning = actor.learners >> table.turn & 1
        choice = _choose(actor, view) if learning else ask(view, actor.dealer, actor.opponent)
        move = view.moves.move[choice]
        clue_play(clues, table, move)
        if actor.teaching and clues.read:
            learn_signs(clues, table, hidden.hands[table.turn], move, floats_at(actor.gradient))
        make_play(view, hidden, move)
    settle(table, hidden)


@inline
def _pull_head(actor: Actor, head: int, target: float, weight: float, way: Backward) -> None:
    weights, gradient = floats_at(actor.floats).heads[head], floats_at(actor.gradient).heads[head]
    pull(weights, gradient, weight * (target - head_output(weights, way)), way)


@routine
def _learn_round(actor: Actor, table: Table, variant: Variant) -> None:
    """Go back through the round's samples, from what its end is worth."""
    targets, weights, gradient = (
        actor.targets.seat,
        floats_at(actor.floats),
        floats_at(actor.gradient),
    )
    way, all_back = new_backward(), _new_wide()
    clear(all_back)
    for seat in range(table.rules.players):
        if game_over(table):
            targets[seat] = win_share(table, seat)
        else:
            targets[seat] = chance_between_rounds(actor.network, table, seat, actor.outlook)
    for index in range(actor.samples - 1, -1, -1):
        sample = actor.sample[index]
        target = targets[sample.seat]
        start_back(sample.activity, way)
        gained = (margin_of(table, sample.seat) - sample.margin) / variant.scales.spread
        _pull_head(actor, _MARGIN_HEAD, min(max(gained, -4.0), 4.0), actor.margin_weight, way)
        if sample.holder_head:
            _pull_head(actor, sample.holder_head, sample.holder_surprise, actor.holder_weight, way)
        # Over the slope, so that a point counts alike early and late in the game.
        wanted = (min(max(target, _SUREST), 1 - _SUREST) - sample.chance) / sample.slope
        finish_back(weights, _transposed_at(actor.transposed), sample.inputs, wanted, way, gradient)
        store(all_back, load(all_back) + way.back)
        trace = variant.trace * (sample.chance == sample.best)
        targets[sample.seat] = trace * target + (1 - trace) * sample.best
    add_to_rows(variant.inputs, all_back, gradient)
    actor.samples = 0


@inline
def _take_up(actor: Actor, table: Table, variant: Variant) -> None:
    network = actor.network
    copy(table.rules, variant.rules)
    copy(network.scales, variant.scales)
    clear(network.rules)
    add_inputs(weights_at(network.weights), variant.inputs, 0, network.rules, network.rules)


@kernel
def learn_deals(address: int, view: InfoState, deals: list[int], variants: list[int]) -> None:
    """Play some deals, each under the variant of that number, and add to the actor's gradient."""
    actor, table = _actor_at(address), view.table
    for index in range(len(deals)):
        variant, deal = _variants_at(actor.variants).of[variants[index]], deals[index]
        _take_up(actor, table, variant)
        seat = deal % table.rules.players
        actor.learners = 1 << seat | 1 << partner(table, seat) if actor.opponent.address else -1
        actor.dealer.deal_id, actor.samples = deal, 0
        actor.rng.state = subkey(~actor.dealer.agent_key, deal)
        start_game(table)
        while not stopped(view):
            _play_round(actor, view)
            _learn_round(actor, table, variant)
            if game_over(table):
                break
            for seat in range(table.rules.players):
                if actor.learners >> seat & 1:
                    chance = chance_between_rounds(actor.network, table, seat, actor.outlook)
                    _keep(actor, seat, chance, chance, margin_of(table, seat))
            table.round += 1
