"""Flat Monte Carlo: the moves that are in doubt are played out on the same worlds.

Each is measured against the evaluation's favourite. Its estimate starts at the evaluation's, and
moves towards the playouts' mean as their standard error falls below the evaluation's own error.
"""

import math
from typing import Annotated, Any

from dominosim._engine.game import stopped
from dominosim._engine.records import MAX_MOVES, InfoState
from dominosim._engine.rng import Rng, new_rng, random_bits
from dominosim._inference.proved.sampler import fill_hidden
from dominosim._inference.suggested.reader import NO_MODEL, new_reader, next_world, start_reader
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import clear, copy, on_stack
from dominosim._jit.records import Record
from dominosim._players.definition import parameter

from .._judgement.judge import Judges, Opinion
from .choice import set_estimate
from .playout import Style, World, new_world, play_in, playout, start_world

_FIRST_LOOK = 8  # samples
_USUAL_LUCK = 0.3  # of one playout, in spreads; it stands in until there are a few


class FlatSearch(Record):
    samples: int
    drop: float  # standard deviations behind the best move; 0 drops nothing
    reads: bool
    style: Style


class _Candidate(Record):
    """The favourite holds its chance, and each other move what it adds to that."""

    playing: bool
    samples: int
    total: float
    squares: float
    prior: float
    estimate: float
    doubt: float  # the variance of the truth about that
    noise: float  # and of that from seed to seed


class _Candidates(Record):
    of: Annotated[list[_Candidate], MAX_MOVES]


new_flat_search, _new_candidates = on_stack(FlatSearch), on_stack(_Candidates)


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
        faith = error**2 / (error**2 + variance)
        candidate.estimate += faith * (mean - candidate.prior)
        candidate.doubt, candidate.noise = faith * variance, faith**2 * variance


@routine
def _look(view: InfoState, opinion: Opinion, error: float, drop: float, left: _Candidates) -> bool:
    """Update the estimates and drop the hopeless moves. Return whether the choice is still open."""
    best, best_doubt, contenders = 0.0, 0.0, 0
    for index in range(view.moves.count):
        candidate = left.of[index]
        _update(candidate, error * opinion.worth, _USUAL_LUCK * opinion.worth)
        if index != opinion.best and candidate.estimate > best:
            best, best_doubt = candidate.estimate, candidate.doubt
    for index in range(view.moves.count):
        candidate, other = left.of[index], index != opinion.best
        reach = drop * math.sqrt(best_doubt + other * candidate.doubt)
        candidate.playing = not drop or best - other * candidate.estimate <= reach
        contenders += candidate.playing
    return contenders > 1


@routine
def _play_out(sampled: World, move: int, judges: Judges, style: Style, key: int) -> float:
    world, rng = new_world(), new_rng()
    copy(world, sampled)
    rng.state = key
    play_in(world, move)
    return playout(world, judges, style, rng)


@inline
def _run_once(
    view: InfoState,
    judges: Judges,
    style: Style,
    sampled: World,
    favourite: int,
    left: _Candidates,
    key: int,
) -> None:
    usual = _play_out(sampled, view.moves.move[favourite], judges, style, key)
    for index in range(view.moves.count):
        candidate, result = left.of[index], usual
        if index != favourite:
            if not candidate.playing:
                continue
            result = _play_out(sampled, view.moves.move[index], judges, style, key) - usual
        candidate.samples += 1
        candidate.total += result
        candidate.squares += result**2
        view.work += 1


@routine
def _sample(
    view: InfoState,
    judges: Judges,
    opinion: Opinion,
    search: FlatSearch,
    left: _Candidates,
    rng: Rng,
) -> None:
    reader, sampled = new_reader(), new_world()
    start_reader(view, judges.network.weights if search.reads else NO_MODEL, reader)
    start_world(view, opinion.clues, sampled)
    style, next_look = search.style, _FIRST_LOOK
    for sample in range(1, search.samples + 1):
        next_world(reader, rng)
        fill_hidden(view, reader.sampler.slots, reader.sampler.filling, sampled.hidden)
        _run_once(view, judges, style, sampled, opinion.best, left, random_bits(rng))
        if sample == next_look:
            next_look += max(_FIRST_LOOK, min(sample // 4, 256))
            if stopped(view) or not _look(view, opinion, judges.error, search.drop, left):
                break


@routine
def search_flat(
    view: InfoState, judges: Judges, opinion: Opinion, search: FlatSearch, rng: Rng
) -> None:
    """Correct `view.values`."""
    left, chances = _new_candidates(), opinion.chances.of
    for index in range(view.moves.count):
        clear(left.of[index])
        left.of[index].prior = chances[index] - chances[opinion.best] * (index != opinion.best)
    if not opinion.worth or not _look(view, opinion, judges.error, search.drop, left):
        return
    _sample(view, judges, opinion, search, left, rng)
    _look(view, opinion, judges.error, search.drop, left)
    favourite = left.of[opinion.best]
    for index in range(view.moves.count):
        candidate, other = left.of[index], index != opinion.best
        error = math.sqrt(favourite.noise + other * candidate.noise)
        set_estimate(view, index, favourite.estimate + other * candidate.estimate, error)
