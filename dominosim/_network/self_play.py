"""Games that teach a network, by TD(lambda) over each seat's positions after its own turns."""

from typing import Annotated

from dominosim._engine.game import Dealer, ask, make_play, record_event, start_round, stopped
from dominosim._engine.records import (
    PASS,
    Entrant,
    InfoState,
    Table,
    new_table,
)
from dominosim._engine.rng import below, uniform
from dominosim._engine.rounds import game_over, settle, start_game, win_share
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._engine.tiles import partner
from dominosim._engine.turn import advance, show_stuck
from dominosim._inference.clues import Clues, clue_play, clue_stuck, start_clues
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.intrinsics import at_address, copy
from dominosim._jit.records import Record
from dominosim._network.descent import Transposed, add_gradient
from dominosim._network.judge import (
    Outlook,
    chance_after,
    chance_between_rounds,
    chance_of_passer,
    look_at_hands,
)
from dominosim._network.network import MAX_INPUTS, Activity, Inputs, Network, weights_at

_MAX_LESSONS = 512  # in a round; only endless passing could pass it


class _Lesson(Record):
    seat: int
    chance: float
    best: float  # that of the best move, which is more if the move was a trial
    slope: float
    activity: Activity
    inputs: Inputs


class _Targets(Record):
    seat: Annotated[list[float], MAX_PLAYERS]


class Classroom(Record):
    """One thread's table."""

    network: Network
    transposed: int  # the address of that, as is the next
    gradient: int
    trace: float  # lambda: how much of a position's target is the next one's target, not its value
    trials: float  # the share of choices that are made at random, to see more positions
    opponent: Entrant  # with no address, the learner takes every seat
    positions: int
    dealer: Dealer
    clues: Clues
    outlook: Outlook
    targets: _Targets
    learners: int  # a bit for each seat
    shown: int  # the address of the view
    lessons: int
    lesson: Annotated[list[_Lesson], _MAX_LESSONS]


_room_at, _transposed_at = at_address(Classroom), at_address(Transposed)
_view_at = at_address(InfoState)


@routine
def _keep(room: Classroom, seat: int, chance: float, best: float) -> None:
    """Keep the position that was judged last."""
    if room.lessons < _MAX_LESSONS:
        lesson, inputs = room.lesson[room.lessons], room.outlook.inputs
        lesson.seat, lesson.chance, lesson.best = seat, chance, best
        lesson.slope, lesson.inputs.count = room.outlook.odds.slope, inputs.count
        for index in range(min(inputs.count, MAX_INPUTS)):
            copy(lesson.inputs.input[index], inputs.input[index])
        copy(lesson.activity, room.outlook.activity)
        room.lessons += 1


@routine
def _note_stuck(room: Classroom, table: Table, action: int) -> None:
    seat = table.turn
    record_event(_view_at(room.shown), action, seat, 0, 0)
    clue_stuck(room.clues, table, action)
    if action == PASS and room.learners >> seat & 1:
        after, hand = new_table(), room.dealer.hidden.hands[seat]
        copy(after, table)
        show_stuck(after, action)
        chance = chance_of_passer(room.network, after, room.clues, seat, hand, room.outlook)
        _keep(room, seat, chance, chance)


@inline
def _choose(room: Classroom, view: InfoState) -> int:
    table, moves, network, outlook = view.table, view.moves, room.network, room.outlook
    hand, rng = room.dealer.hidden.hands[table.turn], room.dealer.streams[table.turn]
    if table.layout.chain and moves.count == 1:  # the whole chain was judged at its first tile
        return 0
    look_at_hands(network, table, room.clues, table.turn, hand, outlook)
    # Starting anywhere keeps ties from favouring the first move.
    choice = index = below(rng, moves.count)
    best = chance = -1.0
    for _ in range(moves.count):
        index = index + 1 if index + 1 < moves.count else 0
        chance = chance_after(network, table, room.clues, hand, moves.move[index], outlook)
        if chance > best:
            choice, best = index, chance
    if choice != index and (best == 1 or uniform(rng) >= room.trials):
        chance = chance_after(network, table, room.clues, hand, moves.move[choice], outlook)
    else:
        choice = index  # the last one judged was picked at random
    if chance < 1:
        _keep(room, table.turn, chance, best)
    return choice


@inline
def _play_round(room: Classroom, view: InfoState) -> None:
    table, hidden = view.table, room.dealer.hidden
    start_round(view, room.dealer)
    start_clues(table, room.clues)
    while advance(table, hidden, view.moves, _note_stuck, room):
        learning = room.learners >> table.turn & 1
        choice = _choose(room, view) if learning else ask(view, room.dealer, room.opponent)
        move = view.moves.move[choice]
        clue_play(room.clues, table, move)
        make_play(view, hidden, move)
    settle(table, hidden)


@inline
def _learn_round(room: Classroom, table: Table) -> None:
    """Go back through the round's lessons, from what its end is worth."""
    targets, weights = room.targets.seat, weights_at(room.network.weights)
    transposed, gradient = _transposed_at(room.transposed), weights_at(room.gradient)
    for seat in range(table.rules.players):
        if game_over(table):
            targets[seat] = win_share(table, seat)
        else:
            targets[seat] = chance_between_rounds(room.network, table, seat, room.outlook)
    for index in range(room.lessons - 1, -1, -1):
        lesson = room.lesson[index]
        target = targets[lesson.seat]
        # Over the slope, so that a point counts alike early and late in the game.
        wanted = (target - lesson.chance) / lesson.slope
        add_gradient(weights, transposed, lesson.inputs, lesson.activity, wanted, gradient)
        trace = room.trace * (lesson.chance == lesson.best)
        targets[lesson.seat] = trace * target + (1 - trace) * lesson.best
    room.positions += room.lessons
    room.lessons = 0


@kernel
def learn_deals(address: int, view: InfoState, first: int, end: int, stride: int) -> None:
    """Play every `stride`th deal in a range, and add to the classroom's gradient."""
    room, table = _room_at(address), view.table
    for deal in range(first, end, stride):
        seat = deal % table.rules.players
        room.learners = 1 << seat | 1 << partner(table, seat) if room.opponent.address else -1
        room.dealer.deal_id, room.lessons = deal, 0
        start_game(table)
        while not stopped(view):
            _play_round(room, view)
            _learn_round(room, table)
            if game_over(table):
                break
            for seat in range(table.rules.players):
                if room.learners >> seat & 1:
                    chance = chance_between_rounds(room.network, table, seat, room.outlook)
                    _keep(room, seat, chance, chance)
            table.round += 1
