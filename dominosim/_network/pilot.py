"""Taking the measure of some rules, from a few milliseconds of greedy play under them.

A general network is told the rules twice: by their options, and by how these games went.
"""

import math
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from typing import NamedTuple

from dominosim._engine.greed import greediest
from dominosim._engine.records import BLOCKED, PASS, Hidden, Table, new_moves, set_rules
from dominosim._engine.rng import Rng, new_rng, random_bits
from dominosim._engine.rounds import deal, game_over, settle, start_game
from dominosim._engine.rules import Rules, Value
from dominosim._engine.tiles import side_count
from dominosim._engine.turn import advance, play
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.records import Record, allocate
from dominosim._network.network import FAMILY_INPUTS

_SEED = 0x70696C6F74
_ROUNDS = 2048
_STRETCH = 4  # rounds whose margins are summed, since winning one can help to win the next
_GAMES, _LONGEST_GAME = 64, 32
_SHORT_GAME = 150  # turns
_LEAST_SPREAD, _LEAST_PACE = 0.3, 0.02
_TWO_SIDED, _STEEPER_BY_SIDE = 1.7, 0.1


class _Tallies(Record):
    rounds: int
    turns: int
    blocked: int
    scoreless: int  # rounds
    points: int  # of all seats
    played: int  # the points of plays
    margins: int  # of the first two seats, at the end of each game
    squares: int


@inline
def _count_turn(tallies: _Tallies, table: Table, action: int) -> None:
    tallies.turns += action == PASS


@inline
def _all_scores(table: Table) -> int:
    total = 0
    for side in range(side_count(table)):
        total += table.score[side]
    return total


@inline
def _play_round(table: Table, hidden: Hidden, rng: Rng, tallies: _Tallies) -> None:
    moves = new_moves()
    deal(table, hidden, random_bits(rng))
    before = _all_scores(table)
    while advance(table, hidden, moves, _count_turn, tallies):
        move = moves.move[greediest(table, moves, rng) if moves.count > 1 else 0]
        tallies.played += play(table, hidden.hands[table.turn], move)
        tallies.turns += 1
    settle(table, hidden)
    tallies.rounds += 1
    tallies.blocked += table.ending == BLOCKED
    tallies.scoreless += _all_scores(table) == before
    tallies.points += _all_scores(table) - before


@kernel
def _play_games(table: Table, hidden: Hidden, games: int, tallies: _Tallies) -> None:
    rng = new_rng()
    rng.state = _SEED
    for _ in range(games):
        start_game(table)
        _play_round(table, hidden, rng, tallies)
        while not game_over(table):
            table.round += 1
            _play_round(table, hidden, rng, tallies)
        margin = table.score[0] - table.score[1]
        tallies.margins += margin
        tallies.squares += margin * margin


def quick_table(rules: Rules, **changes: Value) -> Table:
    table = allocate(Table)
    options = {key: changes.get(key, value) for key, value in rules.options.items()}
    # Proving a chain the longest can take a thousand times as long as the rest of a round.
    options = {key: "chain" if value == "longest" else value for key, value in options.items()}
    set_rules(table.rules, replace(rules, options=options))
    return table


def _played(rules: Rules, games: int, **changes: Value) -> _Tallies:
    tallies = allocate(_Tallies)
    _play_games(quick_table(rules, **changes), allocate(Hidden), games, tallies)
    return tallies


class Measure(NamedTuple):
    """What a network needs to know of its rules. The fields but `traits` are those of `Scales`."""

    spread: float
    pace: float
    pips: float
    pip_worth: float
    steepness: float
    pooled: bool
    traits: tuple[float, ...]


def turns_in_a_game(rules: Rules) -> float:
    return int(_played(rules, _GAMES).turns) / _GAMES


def is_short(rules: Rules) -> bool:
    played = _played(rules, _GAMES, rounds=min(rules.fields["rounds"], _LONGEST_GAME))
    return int(played.turns) <= _GAMES * _SHORT_GAME


@lru_cache(maxsize=1024)
def measure(rules: Rules) -> Measure:
    family, fields = import_module(FAMILY_INPUTS.format(rules.family)), rules.fields
    stretch = min(fields["rounds"], _STRETCH)
    games, plain = _ROUNDS // stretch, {"target": 0, "exact": False, "entry": 0, "head_start": 0}
    free = _played(rules, games, rounds=stretch, **plain)
    variance = max(int(free.squares) / games - (int(free.margins) / games) ** 2, 0)
    spread = max(math.sqrt(variance / stretch), _LEAST_SPREAD)
    pace = max(int(free.points) / rules.sides / _ROUNDS, _LEAST_PACE)
    most = min(fields["rounds"], _LONGEST_GAME)
    expected = min(most, fields["target"] / pace + 0.3)
    lasted = int(_played(rules, _GAMES, rounds=most).rounds) / _GAMES
    pip_worth = family.pips_score(rules) / spread
    traits = (
        fields["highest"] / 6 - 1,
        min(fields["hand"] / 7, 4) - 1,
        rules.players * fields["hand"] / fields["tiles"],
        fields["rounds"] == 1,
        min(pace / spread, 3),
        min(pip_worth * fields["highest"] * 2, 3),
        min(lasted / max(expected, 1), 4) - 1,
        min(int(free.turns) / _ROUNDS / 32, 3),
        int(free.blocked) / _ROUNDS,
        int(free.scoreless) / _ROUNDS,
        int(free.played) / max(int(free.points), 1),
        *family.traits(rules, spread),
    )
    return Measure(
        spread,
        pace,
        pips=(fields["hand"] + 3) * fields["highest"] / 2,
        pip_worth=min(pip_worth, 1 / fields["highest"]),
        steepness=_TWO_SIDED + _STEEPER_BY_SIDE * (rules.sides - 2),
        pooled=True,
        traits=tuple(float(trait) for trait in traits),
    )
