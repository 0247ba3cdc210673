"""Putting a general network's chances right under house rules, from a moment of its own play.

In a short game a rule can decide more than the network has learned to expect. The correction keeps
the order of any two chances, so `neural` plays the same moves with it.
"""

import math
from typing import Annotated

from dominosim._engine.records import NOBODY, Hidden, Moves, Table, new_moves
from dominosim._engine.rng import Rng, below, random_bits
from dominosim._engine.rounds import deal, game_over, settle, start_game, win_share
from dominosim._engine.rules import MAX_PLAYERS, Rules
from dominosim._engine.turn import advance, play
from dominosim._inference.suggested.clues import Clues, clue_play, clue_stuck, start_clues
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.records import Record, allocate
from dominosim._network.judge import judge_moves, new_chances, seats_read
from dominosim._network.network import KNOTS, Network, knot_below
from dominosim._network.pilot import is_short, quick_table

_SEED = 0x747275746873
_MOST_GAMES, _MOST_JUDGED = 10_000, 500_000  # the moves that are judged bound the time
_TOLERATED, _CLEARLY = 0.025, 2.0  # a gap is put right once it passes the first by standard errors
_FAITH = 10  # choices that bear the network out are added at each knot, for those that are rare
_LEAST_SLOPE = 0.05


class _Knot(Record):
    """Of the choices whose chance was near one knot's. Each counts by how near it was."""

    weight: float
    gap: float  # the wins less the chances
    squares: float  # of each game's gap
    # Of the game in play.
    valued: float
    seat: Annotated[list[float], MAX_PLAYERS]  # weights


class _Trial(Record):
    network: Network
    rng: Rng
    hidden: Hidden
    clues: Clues
    judged: int
    knot: Annotated[list[_Knot], KNOTS]


@inline
def _note_stuck(trial: _Trial, table: Table, action: int) -> None:
    clue_stuck(trial.clues, table, action)


@inline
def _choose(trial: _Trial, table: Table, moves: Moves) -> int:
    chances, best = new_chances(), below(trial.rng, moves.count)
    judge_moves(trial.network, table, trial.clues, trial.hidden.hands[table.turn], moves, chances)
    for index in range(moves.count):
        best = index if chances.of[index] > chances.of[best] else best
    trial.judged += moves.count
    chance = chances.of[best]
    if chance < 1:
        lower, beyond = knot_below(chance)
        for knot, weight in ((lower, 1 - beyond), (lower + 1, beyond)):
            trial.knot[knot].seat[table.turn] += weight
            trial.knot[knot].valued += weight * chance
    return best


@inline
def _play_round(trial: _Trial, table: Table) -> None:
    hidden, moves = trial.hidden, new_moves()
    deal(table, hidden, random_bits(trial.rng))
    start_clues(table, trial.network.weights, seats_read(trial.network, NOBODY), trial.clues)
    while advance(table, hidden, moves, _note_stuck, trial):
        move = moves.move[_choose(trial, table, moves) if moves.count > 1 else 0]
        clue_play(trial.clues, table, move)
        play(table, hidden.hands[table.turn], move)
    settle(table, hidden)


@inline
def _book_game(knot: _Knot, table: Table) -> None:
    gap, knot.valued = -knot.valued, 0.0
    for seat in range(table.rules.players):
        gap += knot.seat[seat] * win_share(table, seat)
        knot.weight += knot.seat[seat]
        knot.seat[seat] = 0.0
    knot.gap += gap
    knot.squares += gap * gap


@kernel
def _play_games(trial: _Trial, table: Table) -> None:
    trial.rng.state = _SEED
    for _ in range(_MOST_GAMES):
        start_game(table)
        _play_round(trial, table)
        while not game_over(table) and trial.judged < _MOST_JUDGED:
            table.round += 1
            _play_round(trial, table)
        if trial.judged >= _MOST_JUDGED:
            return
        for knot in range(KNOTS):
            _book_game(trial.knot[knot], table)


def _gap(knot: _Knot) -> tuple[float, float]:
    """How much more often its choices were won than valued, and the standard error over games."""
    weight = float(knot.weight) + _FAITH
    return float(knot.gap) / weight, math.sqrt(knot.squares) / weight


def _rising(values: list[float], weights: list[float]) -> list[float]:
    """The nearest values that never fall, by the max-min formula of isotonic regression."""

    def mean(first: int, last: int) -> float:
        span = range(first, last + 1)
        return math.fsum(values[k] * weights[k] for k in span) / math.fsum(weights[k] for k in span)

    return [
        max(min(mean(first, last) for last in range(at, KNOTS)) for first in range(at + 1))
        for at in range(KNOTS)
    ]


def corrections(network: Network, rules: Rules) -> list[float]:
    """For a network that has none yet. A long game evens its rules out, and needs none."""
    if not is_short(rules):
        return [0.0] * KNOTS
    trial = allocate(_Trial)
    trial.network = network
    _play_games(trial, quick_table(rules))
    gaps = [_gap(knot) for knot in trial.knot]
    if all(abs(gap) < _TOLERATED + _CLEARLY * error for gap, error in gaps):
        return [0.0] * KNOTS
    said = [at / (KNOTS - 1) for at in range(KNOTS)]
    # A gap that is no larger than its error is mostly luck.
    shrunk = [gap * gap * gap / (gap * gap + error * error) if gap else 0.0 for gap, error in gaps]
    won = _rising(
        [min(max(chance + gap, 0.0), 1.0) for chance, gap in zip(said, shrunk, strict=True)],
        [float(knot.weight) + _FAITH for knot in trial.knot],
    )
    return [(1 - _LEAST_SLOPE) * (true - chance) for true, chance in zip(won, said, strict=True)]
