"""Asking a network for a seat's chance of winning the game. Training and every agent ask here."""

from typing import Annotated

from dominosim._engine.records import (
    MAX_MOVES,
    NO_TILE,
    NOBODY,
    PLAYING,
    TARGET,
    Moves,
    Table,
    Tiles,
    new_table,
    new_tiles,
)
from dominosim._engine.turn import play
from dominosim._inference.suggested.clues import EVERYONE, Clues
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import copy, on_stack
from dominosim._jit.records import Record
from dominosim._network.contract import describe_hands, describe_table, finish_turn
from dominosim._network.network import (
    Activity,
    Inputs,
    Network,
    Survey,
    Wide,
    add_inputs,
    knot_below,
    output_of,
    weights_at,
)
from dominosim._network.race import Odds, describe_interval, describe_race, logistic

# No estimate comes nearer than this to 0 or 1, so a sure thing always counts for more.
DOUBT = 1e-4


class Chances(Record):
    of: Annotated[list[float], MAX_MOVES]


class Outlook(Record):
    """A seat's position as inputs. Those about the hands come first, and serve all its moves."""

    odds: Odds
    shared: int  # how many they are
    sums: Wide  # of those, and of the rules'
    activity: Activity
    survey: Survey
    inputs: Inputs


new_chances, new_outlook = on_stack(Chances), on_stack(Outlook)


@inline
def seats_read(network: Network, seat: int) -> int:
    """Those whose plays a seat's evaluations need read, or with NOBODY anyone's."""
    others = EVERYONE if seat == NOBODY else EVERYONE & ~(1 << seat)
    return others if network.scales.reads else 0


@routine
def _conclude(network: Network, outlook: Outlook) -> float:
    weights = weights_at(network.weights)
    add_inputs(weights, outlook.inputs, outlook.shared, outlook.sums, outlook.activity.wide)
    output = output_of(weights, outlook.activity)
    chance = DOUBT + (1 - 2 * DOUBT) * logistic(outlook.odds.base + outlook.odds.slope * output)
    if not network.corrected:
        return chance
    knot, beyond = knot_below(chance)
    return chance + (1 - beyond) * network.correction[knot] + beyond * network.correction[knot + 1]


@routine
def look_at_hands(
    network: Network, table: Table, clues: Clues, seat: int, hand: Tiles, outlook: Outlook
) -> None:
    """Call this before `chance_after` or `chance_now`."""
    survey, inputs = outlook.survey, outlook.inputs
    survey.seat, inputs.count = seat, 0
    copy(survey.hand, hand)
    copy(survey.scales, network.scales)
    describe_hands(table, clues, survey, inputs)
    outlook.shared = inputs.count
    add_inputs(weights_at(network.weights), inputs, 0, network.rules, outlook.sums)


@routine
def chance_now(
    network: Network, table: Table, clues: Clues, hand: Tiles, laid: int, outlook: Outlook
) -> float:
    """Just after the seat has laid a tile or, with NO_TILE, has passed."""
    outlook.inputs.count = outlook.shared
    describe_table(table, clues, outlook.survey, hand, laid, outlook.inputs)
    describe_race(network.scales, table, outlook.survey.seat, 0.5, outlook.inputs, outlook.odds)
    return _conclude(network, outlook)


@routine
def chance_after(
    network: Network, table: Table, clues: Clues, move: int, outlook: Outlook
) -> float:
    """For the mover, if they make a move."""
    after, rest = new_table(), new_tiles()
    copy(after, table)
    copy(rest, outlook.survey.hand)
    play(after, rest, move)
    if after.ending == TARGET:
        return 1.0
    if after.layout.chain and after.ending == PLAYING:
        finish_turn(after, rest)
    return chance_now(network, after, clues, rest, move, outlook)


@routine
def chance_between_rounds(network: Network, table: Table, seat: int, outlook: Outlook) -> float:
    """Once a round has been settled, in a game that goes on."""
    outlook.inputs.count = outlook.shared = 0
    copy(outlook.sums, network.rules)
    describe_interval(table, seat, outlook.inputs)
    describe_race(network.scales, table, seat, 0.0, outlook.inputs, outlook.odds)
    return _conclude(network, outlook)


@routine
def chance_of_passer(
    network: Network, table: Table, clues: Clues, seat: int, hand: Tiles, outlook: Outlook
) -> float:
    """Just after the seat has passed."""
    look_at_hands(network, table, clues, seat, hand, outlook)
    return chance_now(network, table, clues, hand, NO_TILE, outlook)


@inline
def judge_moves(
    network: Network, table: Table, clues: Clues, hand: Tiles, moves: Moves, chances: Chances
) -> None:
    """The mover's chance after each move."""
    outlook = new_outlook()
    look_at_hands(network, table, clues, table.turn, hand, outlook)
    for index in range(moves.count):
        chances.of[index] = chance_after(network, table, clues, moves.move[index], outlook)
