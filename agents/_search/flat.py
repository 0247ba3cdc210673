"""Flat Monte Carlo: the moves that are in doubt are played out on the same worlds.

Each is measured against the evaluator's favourite. With a prior, its estimate starts at the
evaluator's, and moves towards the playouts' mean as their standard error falls below that one's.
"""

import math
from typing import Annotated, Any

from dominosim._engine.game import stopped
from dominosim._engine.lanes.playouts import (
    MOST_AT_ONCE,
    LaneKit,
    Playouts,
    add_playout,
    finish_playouts,
    new_playouts,
)
from dominosim._engine.records import BUDGET_SPENT, CLEAR_CHOICE, MAX_MOVES, InfoState
from dominosim._engine.rng import Rng, new_rng, random_bits, subkey
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32
from dominosim._jit.intrinsics import clear, on_stack
from dominosim._jit.records import Record
from dominosim._network.scrutiny import new_scrutiny
from dominosim._players.definition import parameter

from .._judgement.evaluators import BY_FUNCTION, Judges
from .._judgement.judge import form_opinion, judge_settled
from .._judgement.opinion import Opinion, new_opinion
from .._judgement.ply import BEYOND, best_valued
from .choice import note_end, set_estimate
from .endgame import solve_endgame
from .playout import Line, new_line, play_in, play_out, restart, start_lines, viewer_for
from .worlds import GREEDY, RANDOM, Style, World, draw_world, new_world, start_worlds

_FIRST_LOOK, _LONGEST_WAIT = 8, 256  # samples
_USUAL_LUCK = 0.3  # of one playout, in spreads; it stands in until there are a few


class FlatSearch(Record):
    samples: int
    prior: bool
    drop: float  # standard deviations behind the best move; 0 drops nothing
    nodes: int
    style: Style
    lanes: LaneKit


class _Candidate(Record):
    """The favourite holds its value, and each other move what it adds to that."""

    playing: bool
    samples: int
    total: float
    squares: float
    prior: float
    estimate: float
    doubt: float  # the variance of the truth about that
    noise: float  # and of that from seed to seed


class _Race(Record):
    favourite: int
    usual: float  # the favourite's result in the latest world
    error: float  # the evaluator's
    luck: float
    repeats: int  # worlds that were the one before again
    waiting: Annotated[list[I32], MOST_AT_ONCE]  # the move of each playout that is in the lanes
    of: Annotated[list[_Candidate], MAX_MOVES]


new_flat_search, _new_race = on_stack(FlatSearch), on_stack(_Race)


def drop_parameter(default: float) -> Any:
    summary = "standard errors behind the best at which a move is dropped; 0 keeps them all"
    return parameter(default, summary, low=0, high=100)


@inline
def _update(candidate: _Candidate, error: float, luck: float) -> None:
    count = candidate.samples
    candidate.estimate, candidate.doubt, candidate.noise = candidate.prior, error**2, 0.0
    if count:
        mean = candidate.total / count
        variance = (max(candidate.squares - count * mean**2, 0.0) + luck**2) / count**2
        faith = 1.0 if error == BEYOND else error**2 / (error**2 + variance)
        candidate.estimate = faith * mean + (1 - faith) * candidate.prior
        candidate.doubt, candidate.noise = faith * variance, faith**2 * variance


@routine
def _look(moves: int, drop: float, race: _Race) -> bool:
    """Update the estimates and drop the hopeless moves. Return whether the choice is still open."""
    best, best_doubt, contenders = 0.0, 0.0, 0
    for index in range(moves):
        candidate = race.of[index]
        _update(candidate, race.error, race.luck)
        if index != race.favourite and candidate.estimate > best:
            best, best_doubt = candidate.estimate, candidate.doubt
    for index in range(moves):
        candidate, other = race.of[index], index != race.favourite
        reach = drop * math.sqrt(best_doubt + other * candidate.doubt)
        candidate.playing = not drop or best - other * candidate.estimate <= reach
        contenders += candidate.playing
    return contenders > 1


@inline
def _count(race: _Race, index: int, result: float) -> None:
    """In each world, the favourite's result comes first."""
    if index == race.favourite:
        race.usual = result
    else:
        result -= race.usual
    candidate = race.of[index]
    candidate.samples += 1
    candidate.total += result
    candidate.squares += result**2


@routine
def _count_batch(
    view: InfoState, judges: Judges, lanes: LaneKit, batch: Playouts, race: _Race
) -> None:
    finish_playouts(lanes, batch)
    for lane in range(batch.count):
        result = judge_settled(judges, view, batch.table[lane], view.table.turn)
        _count(race, race.waiting[lane], result)
    batch.count = 0


@inline
def _is_plain(judges: Judges, style: Style) -> bool:
    """Whether its playouts are of the kind that lanes play, which keep no history."""
    by_lanes = max(style.policy, style.opponents) <= GREEDY and not style.horizon
    return by_lanes and judges.evaluator != BY_FUNCTION


@inline
def _seats_at_random(view: InfoState, world: World) -> int:
    seats = 0
    for seat in range(view.table.rules.players):
        seats |= (world.policy[seat] == RANDOM) << seat
    return seats


@inline
def _result_of(line: Line, judges: Judges, world: World, move: int, key: int) -> float:
    rng = new_rng()
    rng.state = key
    restart(line, world)
    play_in(line, move)
    return play_out(line, judges, rng)


@routine
def _sample(
    view: InfoState, judges: Judges, opinion: Opinion, search: FlatSearch, race: _Race, rng: Rng
) -> int:
    """Return what ended it."""
    source, world, line, batch = new_scrutiny(), new_world(), new_line(), new_playouts()
    plain, next_look, batch.count = _is_plain(judges, search.style), _FIRST_LOOK, 0
    start_worlds(view, judges, search.style, source, rng)
    if not plain:
        start_lines(view, opinion.clues, search.style, search.samples, line)
    for sample in range(1, search.samples + 1):
        draw_world(view, judges, search.style, source, rng, world)
        race.repeats += source.plays > 0 and source.repeated
        key, at_random = random_bits(rng), _seats_at_random(view, world)
        for step in range(view.moves.count):
            index = race.favourite if step == 0 else step - (step <= race.favourite)
            if step and not race.of[index].playing:
                continue
            view.work, move = view.work + 1, view.moves.move[index]
            if not plain:
                _count(race, index, _result_of(line, judges, world, move, key))
                continue
            race.waiting[batch.count], own = index, subkey(key, index)
            if add_playout(search.lanes, view.table, world.hidden, move, own, at_random, batch):
                _count_batch(view, judges, search.lanes, batch, race)
        if sample == next_look:
            next_look += max(_FIRST_LOOK, min(sample // 4, _LONGEST_WAIT))
            if search.drop:
                _count_batch(view, judges, search.lanes, batch, race)
                if not _look(view.moves.count, search.drop, race):
                    return CLEAR_CHOICE
            if stopped(view):
                break
    _count_batch(view, judges, search.lanes, batch, race)
    return BUDGET_SPENT


@routine
def _run_race(
    view: InfoState, judges: Judges, opinion: Opinion, search: FlatSearch, rng: Rng
) -> None:
    """Correct `view.values`."""
    race, priors = _new_race(), opinion.chances.of
    race.favourite, race.luck, race.repeats = opinion.best, _USUAL_LUCK * opinion.worth, 0
    race.error = judges.error * opinion.worth if search.prior else BEYOND
    for index in range(view.moves.count):
        clear(race.of[index])
        race.of[index].prior = priors[index] - priors[opinion.best] * (index != opinion.best)
    note_end(view, CLEAR_CHOICE, 0)
    if not opinion.worth or not _look(view.moves.count, search.drop, race):
        return
    note_end(view, _sample(view, judges, opinion, search, race, rng), 0)
    _look(view.moves.count, search.drop, race)
    favourite = race.of[opinion.best]
    # A run of one world tells no more than that world does once.
    sameness = 1 + 2 * race.repeats / max(favourite.samples - race.repeats, 1)
    for index in range(view.moves.count):
        candidate, other = race.of[index], index != opinion.best
        error = math.sqrt(sameness * (favourite.noise + other * candidate.noise))
        set_estimate(view, judges, index, favourite.estimate + other * candidate.estimate, error)


@routine
def search_flat(view: InfoState, judges: Judges, search: FlatSearch, rng: Rng) -> int:
    opinion = new_opinion()
    form_opinion(view, judges, viewer_for(view.table, search.style), opinion)
    if not solve_endgame(view, judges, opinion, search.nodes, rng):
        _run_race(view, judges, opinion, search, rng)
    return best_valued(view, rng)
