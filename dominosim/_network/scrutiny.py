"""Reading the latest plays more closely than the policy can: by the network's own values.

The reader's chain, which goes by the policy, proposes each world. Metropolis's rule then takes it
with the ratio of how much better the network explains those plays in it than in the last.
"""

from typing import Annotated

from dominosim._engine.records import NOBODY, InfoState, Table, Tiles, new_moves, new_tiles
from dominosim._engine.rng import Rng, uniform
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._engine.turn import list_moves
from dominosim._inference.proved.sampler import Filling
from dominosim._inference.suggested.clues import Clues, clue_play, clue_stuck, start_clues
from dominosim._inference.suggested.likelihood import (
    PRIOR_THOUGHTFUL,
    THOUGHTFUL,
    Likelihood,
    hand_before,
    policy_chance,
)
from dominosim._inference.suggested.model import NAT, odds_of
from dominosim._inference.suggested.reader import NO_MODEL, Reader, next_world, start_reading
from dominosim._inference.unseen import go_through
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32
from dominosim._jit.intrinsics import copy, on_stack
from dominosim._jit.records import Record
from dominosim._network.judge import Chances, judge_moves, new_chances, seats_read
from dominosim._network.network import Network
from dominosim._network.race import new_odds, set_odds

_LATEST = 12  # plays
# How loosely a player follows the network's values, in spreads. The tighter, the truer the reading
# and the more worlds are turned down, which a search cannot afford.
FOR_BELIEFS, FOR_SEARCH, BY_POLICY_ALONE = 0.005, 0.015, 0.0
_STRAYS = 2  # the share of moves made at random, for each spread of looseness
# Players at one table tend to be alike, so beliefs take it to be either keen or casual.
_KEEN, _CASUAL = 0.1, 50.0  # what each multiplies the odds of a seat that is not thoughtful by
_CASUAL_TABLES = 0.06  # their chance, for each player
_WORLDS_TO_FORGET = 24


class _Choosing(Record):
    table: Table
    clues: Clues
    move: int
    index: int  # among its seat's plays


class _Taken(Record):
    gain: float  # the network's likelihood over the policy's; 0 before the first world
    filling: Filling
    seat: Annotated[list[Likelihood], MAX_PLAYERS]


class Scrutiny(Record):
    reader: Reader  # its sampler's filling is the latest world
    network: Network
    looseness: float
    viewer: int
    plays: int  # that have been noted. The latest are kept, in a ring
    made: Annotated[list[I32], MAX_PLAYERS]
    clues: Clues
    play: Annotated[list[_Choosing], _LATEST]
    taken: _Taken
    repeated: bool  # the latest world is the one before it again. Set only if there are plays


new_scrutiny = on_stack(Scrutiny)


@inline
def _note_play(scrutiny: Scrutiny, table: Table, move: int) -> None:
    seat, index = table.turn, scrutiny.made[table.turn]
    if seat != scrutiny.viewer:
        listed = scrutiny.reader.evidence.seat[seat].play[index]
        if listed.end > listed.first:  # it may have been a choice
            play = scrutiny.play[scrutiny.plays % _LATEST]
            copy(play.table, table)
            copy(play.clues, scrutiny.clues)
            play.move, play.index, scrutiny.plays = move, index, scrutiny.plays + 1
    scrutiny.made[seat] += 1
    clue_play(scrutiny.clues, table, move)


@inline
def _note_stuck(scrutiny: Scrutiny, table: Table, action: int) -> None:
    clue_stuck(scrutiny.clues, table, action)


@routine
def start_scrutiny(
    view: InfoState, viewer: int, network: Network, looseness: float, scrutiny: Scrutiny
) -> None:
    """Call once the reader's sampler has its slots.

    With a network whose weights are NO_MODEL, every possible world counts alike.
    """
    start_reading(view, viewer, network.weights, scrutiny.reader)
    scrutiny.plays, scrutiny.taken.gain, scrutiny.viewer = 0, 0, viewer
    scrutiny.looseness = looseness
    if looseness and network.weights != NO_MODEL and network.scales.reads:
        copy(scrutiny.network, network)
        for seat in range(MAX_PLAYERS):
            scrutiny.made[seat] = 0
        start_clues(view.start, network.weights, seats_read(network, NOBODY), scrutiny.clues)
        go_through(view, scrutiny, _note_play, _note_stuck)


@inline
def _network_chance(network: Network, looseness: float, play: _Choosing, hand: Tiles) -> float:
    """Of the play that was made, or 0 if there was no choice."""
    table, moves, chances, odds = play.table, new_moves(), new_chances(), new_odds()
    if list_moves(table, hand, moves) < 2:
        return 0.0
    judge_moves(network, table, play.clues, hand, moves, chances)
    best, total, made = 0.0, 0.0, 0.0
    for index in range(moves.count):
        best = max(best, chances.of[index])
    set_odds(network.scales, table, table.turn, 0.5, odds)
    per_chance = NAT / (looseness * odds.slope * max(best * (1 - best), 1e-4))
    for index in range(moves.count):
        appeal = odds_of(int((chances.of[index] - best) * per_chance))
        total, made = total + appeal, appeal if moves.move[index] == play.move else made
    strays = _STRAYS * looseness
    return (1 - strays) * made / total + strays / moves.count


@inline
def _table_gain(reader: Reader, factors: Chances, others: float) -> float:
    """If the prior odds of the kinds that are not thoughtful were `others` times the reader's."""
    gain = 1.0
    for seat in range(reader.evidence.players):
        own = reader.seat[seat]
        thoughtful = own.kind[THOUGHTFUL] / own.total
        gain *= factors.of[seat] * thoughtful + others * (1 - thoughtful)
        gain /= PRIOR_THOUGHTFUL + others * (1 - PRIOR_THOUGHTFUL)
    return gain


@routine
def _gain(scrutiny: Scrutiny) -> float:
    reader, hand, factors = scrutiny.reader, new_tiles(), new_chances()
    for seat in range(reader.evidence.players):
        factors.of[seat] = 1.0
    for at in range(min(scrutiny.plays, _LATEST)):
        play = scrutiny.play[at]
        seat = play.table.turn
        hand_before(reader.evidence, reader.sampler, seat, play.index, hand)
        chance = _network_chance(scrutiny.network, scrutiny.looseness, play, hand)
        if chance:
            factors.of[seat] *= chance / policy_chance(reader.evidence, seat, play.index, hand)
    if scrutiny.looseness == FOR_SEARCH:
        return _table_gain(reader, factors, 1.0)
    casual = _CASUAL_TABLES * reader.evidence.players
    at_keen, at_casual = _table_gain(reader, factors, _KEEN), _table_gain(reader, factors, _CASUAL)
    return (1 - casual) * at_keen + casual * at_casual


@routine
def next_read_world(scrutiny: Scrutiny, rng: Rng) -> None:
    """As `next_world`. Where it turns a world down, the last one stands again."""
    reader, taken = scrutiny.reader, scrutiny.taken
    if not scrutiny.plays:
        next_world(reader, rng, False)
        return
    # Metropolis's rule needs a proposal that is as likely to be undone as to be made.
    next_world(reader, rng, uniform(rng) < 0.5)
    gain = _gain(scrutiny)
    scrutiny.repeated = gain < taken.gain * uniform(rng)
    if not scrutiny.repeated:
        taken.gain = gain
        copy(taken.filling, reader.sampler.filling)
        for seat in range(reader.evidence.players):
            copy(taken.seat[seat], reader.seat[seat])
    else:
        copy(reader.sampler.filling, taken.filling)
        for seat in range(reader.evidence.players):
            copy(reader.seat[seat], taken.seat[seat])


@inline
def fresh_world(scrutiny: Scrutiny, rng: Rng) -> None:
    """Like `next_read_world`, but it owes nothing to the last."""
    reader, scrutiny.taken.gain = scrutiny.reader, 0
    reader.sweeps = reader.sampler.sweeps = 0
    for _ in range(_WORLDS_TO_FORGET if reader.evidence.places else 1):
        next_read_world(scrutiny, rng)
