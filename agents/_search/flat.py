"""Flat Monte Carlo: every move is played out on the same worlds, and the hopeless drop out."""

import math
from typing import Annotated, Any

from dominosim._facade import (
    I32,
    MAX_MOVES,
    InfoState,
    Record,
    Rng,
    copy,
    fill_hidden,
    form_belief,
    inline,
    new_filling,
    new_rng,
    new_sampler,
    on_stack,
    parameter,
    random_bits,
    routine,
    start_sampler,
    stopped,
)

from .._judgement.contract import may_repeat_worlds
from .._judgement.policy import GREEDY, Judges
from .._judgement.utility import Utility
from .opponent_model import likely_filling, new_opponent_model, read_opponents
from .playout import Style, World, new_style, new_world, play_in, playout

_SAMPLES_PER_LOOK = 16


class FlatSearch(Record):
    samples: int
    drop: float  # standard errors behind the best move; 0 drops nothing
    style: Style
    tries: int  # possible worlds that each sample is picked from; 1 ignores the model
    grabbers: float  # the prior chance that the opponents play greedily, whatever `style` says


class _Candidate(Record):
    index: I32  # of its move
    latest: float
    total: float
    # Its results less the average of all the moves on the same world, which takes out the luck
    # that they share.
    edges: float
    squares: float


class _Candidates(Record):
    count: int
    candidate: Annotated[list[_Candidate], MAX_MOVES]


new_flat_search, _new_candidates = on_stack(FlatSearch), on_stack(_Candidates)


def drop_parameter(default: float) -> Any:
    summary = "standard errors behind the best at which a move is dropped; 0 keeps them all"
    return parameter(default, summary, low=0, high=100)


@inline
def _run_once(
    view: InfoState,
    utility: Utility,
    judges: Judges,
    style: Style,
    sampled: World,
    left: _Candidates,
    key: int,
) -> None:
    world, rng, average = new_world(), new_rng(), 0.0
    for position in range(left.count):
        candidate = left.candidate[position]
        copy(world, sampled)
        rng.state = key
        play_in(world, view.moves.move[candidate.index])
        candidate.latest = playout(world, utility, judges, style, rng)
        average += candidate.latest / left.count
    for position in range(left.count):
        candidate = left.candidate[position]
        candidate.total += candidate.latest
        candidate.edges += candidate.latest - average
        candidate.squares += (candidate.latest - average) ** 2
    view.work += left.count


@inline
def _variance(candidate: _Candidate, samples: int) -> float:
    return max(candidate.squares / samples - (candidate.edges / samples) ** 2, 0.0)


@inline
def _leader(left: _Candidates) -> _Candidate:
    best = 0
    for position in range(left.count):
        if left.candidate[position].total > left.candidate[best].total:
            best = position
    return left.candidate[best]


@inline
def _drop_hopeless(view: InfoState, left: _Candidates, samples: int, drop: float) -> None:
    """A dropped move's value is, for now, how far it trailed the leader."""
    best, best_variance, kept = _leader(left).total, _variance(_leader(left), samples), 0
    for position in range(left.count):
        candidate = left.candidate[position]
        behind = (best - candidate.total) / samples
        # An upper bound on the standard error of the difference, exact for two moves.
        error = math.sqrt(2 * (best_variance + _variance(candidate, samples)) / samples)
        if behind > drop * error + 1e-6:
            view.values[candidate.index] = -behind
        else:
            copy(left.candidate[kept], candidate)
            kept += 1
    left.count = kept


@routine
def search_flat(
    view: InfoState, utility: Utility, judges: Judges, search: FlatSearch, rng: Rng
) -> None:
    """Fill `view.values` with each move's mean worth."""
    sampler, model, filling = new_sampler(), new_opponent_model(), new_filling()
    start_sampler(view, sampler)
    model.grabbers.count = model.thinkers.count = 0
    if search.tries > 1:
        read_opponents(view, sampler.slots, model)
    sampled, left, style = new_world(), _new_candidates(), new_style()
    copy(style, search.style)
    copy(sampled.table, view.table)
    form_belief(view, sampled.belief)
    left.count = view.moves.count
    for index in range(left.count):
        candidate = left.candidate[index]
        candidate.index, candidate.total, candidate.edges, candidate.squares = index, 0.0, 0.0, 0.0
    samples = 0
    while samples == 0 or (samples < search.samples and left.count > 1 and not stopped(view)):
        again = samples > 0 and may_repeat_worlds(view.table)
        grabbing = likely_filling(
            sampler, model, search.grabbers, search.tries, again, rng, filling
        )
        style.opponents = GREEDY if grabbing else search.style.opponents
        fill_hidden(view, sampler.slots, filling, sampled.hidden)
        _run_once(view, utility, judges, style, sampled, left, random_bits(rng))
        samples += 1
        if search.drop and samples % _SAMPLES_PER_LOOK == 0 and samples > _SAMPLES_PER_LOOK:
            _drop_hopeless(view, left, samples, search.drop)
    best = _leader(left).total / samples
    for position in range(left.count):
        view.values[left.candidate[position].index] = (
            left.candidate[position].total / samples - best
        )
    for index in range(view.moves.count):
        view.values[index] += best
