"""Flat Monte Carlo: every move is played out on the same worlds, and the hopeless drop out."""

import math
from typing import Annotated, Any

from dominosim._engine.game import stopped
from dominosim._engine.intrinsics import copy, on_stack
from dominosim._engine.jit import inline, routine
from dominosim._engine.layout import I32, Record
from dominosim._engine.rng import Rng, new_rng, random_bits
from dominosim._engine.state import MAX_MOVES, View
from dominosim._lineup.parameters import parameter

from .._judgement.policy import GREEDY, Judges
from .._judgement.stakes import Stakes
from .._knowledge.clues import gather_clues
from .._knowledge.sampler import fill_hidden, new_filling, new_sampler, start_sampler
from .._knowledge.tells import find_tells, likely_filling, new_tells
from .playout import Style, new_style, playout
from .world import World, new_world, play_in

_SAMPLES_PER_LOOK = 16


class Race(Record):
    samples: int
    drop: float  # standard errors behind the best move; 0 drops nothing
    style: Style
    tries: int  # possible worlds that each sample is picked from; 1 ignores the tells
    grabbers: float  # the prior chance that the opponents play greedily, whatever `style` says


class _Runner(Record):
    index: I32  # of its move
    latest: float
    total: float
    # Its results less the average of all the moves on the same world, which takes out the luck
    # that they share.
    edges: float
    squares: float


class _Field(Record):
    count: int
    runner: Annotated[list[_Runner], MAX_MOVES]


new_race, _new_field = on_stack(Race), on_stack(_Field)


def drop_parameter(default: float) -> Any:
    summary = "standard errors behind the best at which a move is dropped; 0 keeps them all"
    return parameter(default, summary, low=0, high=100)


@inline
def _run_once(
    view: View,
    stakes: Stakes,
    judges: Judges,
    style: Style,
    sampled: World,
    field: _Field,
    key: int,
) -> None:
    world, rng, average = new_world(), new_rng(), 0.0
    for position in range(field.count):
        runner = field.runner[position]
        copy(world, sampled)
        rng.state = key
        play_in(world, view.moves.move[runner.index])
        runner.latest = playout(world, stakes, judges, style, rng)
        average += runner.latest / field.count
    for position in range(field.count):
        runner = field.runner[position]
        runner.total += runner.latest
        runner.edges += runner.latest - average
        runner.squares += (runner.latest - average) ** 2
    view.work += field.count


@inline
def _variance(runner: _Runner, samples: int) -> float:
    return max(runner.squares / samples - (runner.edges / samples) ** 2, 0.0)


@inline
def _leader(field: _Field) -> _Runner:
    best = 0
    for position in range(field.count):
        if field.runner[position].total > field.runner[best].total:
            best = position
    return field.runner[best]


@inline
def _drop_hopeless(view: View, field: _Field, samples: int, drop: float) -> None:
    """A dropped move's value is, for now, how far it trailed the leader."""
    best, best_variance, kept = _leader(field).total, _variance(_leader(field), samples), 0
    for position in range(field.count):
        runner = field.runner[position]
        behind = (best - runner.total) / samples
        # An upper bound on the standard error of the difference, exact for two moves.
        error = math.sqrt(2 * (best_variance + _variance(runner, samples)) / samples)
        if behind > drop * error + 1e-6:
            view.values[runner.index] = -behind
        else:
            copy(field.runner[kept], runner)
            kept += 1
    field.count = kept


@routine
def run_race(view: View, stakes: Stakes, judges: Judges, race: Race, rng: Rng) -> None:
    """Fill `view.values` with each move's mean worth."""
    sampler, tells, filling = new_sampler(), new_tells(), new_filling()
    start_sampler(view, sampler)
    tells.grabbers.count = tells.thinkers.count = 0
    if race.tries > 1:
        find_tells(view, sampler.slots, tells)
    sampled, field, style = new_world(), _new_field(), new_style()
    copy(style, race.style)
    copy(sampled.table, view.table)
    gather_clues(view, sampled.clues)
    field.count = view.moves.count
    for index in range(field.count):
        runner = field.runner[index]
        runner.index, runner.total, runner.edges, runner.squares = index, 0.0, 0.0, 0.0
    samples = 0
    while samples == 0 or (samples < race.samples and field.count > 1 and not stopped(view)):
        # So few worlds fit the plays of a train game well that one would be repeated throughout.
        again = samples > 0 and not view.table.rules.train
        grabbing = likely_filling(sampler, tells, race.grabbers, race.tries, again, rng, filling)
        style.opponents = GREEDY if grabbing else race.style.opponents
        fill_hidden(view, sampler.slots, filling, sampled.hidden)
        _run_once(view, stakes, judges, style, sampled, field, random_bits(rng))
        samples += 1
        if race.drop and samples % _SAMPLES_PER_LOOK == 0 and samples > _SAMPLES_PER_LOOK:
            _drop_hopeless(view, field, samples, race.drop)
    best = _leader(field).total / samples
    for position in range(field.count):
        view.values[field.runner[position].index] = field.runner[position].total / samples - best
    for index in range(view.moves.count):
        view.values[index] += best
