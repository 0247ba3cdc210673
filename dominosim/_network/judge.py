"""Asking a network for a seat's chance of winning the game. Training and every agent ask here."""

from typing import Annotated

from dominosim._engine.contract import by_family
from dominosim._engine.records import (
    MAX_MOVES,
    NO_TILE,
    PLAYING,
    TARGET,
    Moves,
    Table,
    Tiles,
    new_table,
    new_tiles,
)
from dominosim._engine.turn import play
from dominosim._inference.clues import Clues
from dominosim._inference.guesses import Guesses
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import clear, copy, on_stack
from dominosim._jit.records import Record
from dominosim._network.network import (
    INPUTS,
    Activity,
    Inputs,
    Network,
    Wide,
    add_inputs,
    output_of,
    weights_at,
)
from dominosim._network.race import Odds, describe_interval, describe_race, logistic

# mypy: disable-error-code="empty-body"

_by_family = by_family(INPUTS)

# No estimate comes nearer than this to 0 or 1, so a sure thing always counts for more.
DOUBT = 1e-4


class Chances(Record):
    of: Annotated[list[float], MAX_MOVES]


class Outlook(Record):
    """A seat's position as inputs. Those about the hands come first, and serve all its moves."""

    odds: Odds
    shared: int  # how many they are
    sums: Wide  # of those
    activity: Activity
    guesses: Guesses
    inputs: Inputs


new_chances, new_outlook = on_stack(Chances), on_stack(Outlook)


@_by_family
def describe_hands(
    table: Table, clues: Clues, seat: int, hand: Tiles, guesses: Guesses, inputs: Inputs
) -> None:
    """Feed the inputs that do not depend on the seat's move."""


@_by_family
def describe_table(
    table: Table, clues: Clues, seat: int, hand: Tiles, laid: int, guesses: Guesses, inputs: Inputs
) -> None:
    """Feed the rest. `laid` is the tile that has left the hand since the first, or NO_TILE."""


@_by_family
def finish_turn(table: Table, hand: Tiles) -> None:
    """Play out a turn that may lay more tiles, as well as its mover can."""


@routine
def _conclude(network: Network, outlook: Outlook) -> float:
    weights = weights_at(network.weights)
    add_inputs(weights, outlook.inputs, outlook.shared, outlook.sums, outlook.activity.wide)
    output = output_of(weights, outlook.activity)
    return DOUBT + (1 - 2 * DOUBT) * logistic(outlook.odds.base + outlook.odds.slope * output)


@routine
def look_at_hands(
    network: Network, table: Table, clues: Clues, seat: int, hand: Tiles, outlook: Outlook
) -> None:
    """Call this before `chance_after` or `chance_now`."""
    outlook.inputs.count = 0
    describe_hands(table, clues, seat, hand, outlook.guesses, outlook.inputs)
    outlook.shared = outlook.inputs.count
    clear(outlook.sums)
    add_inputs(weights_at(network.weights), outlook.inputs, 0, outlook.sums, outlook.sums)


@routine
def chance_now(
    network: Network,
    table: Table,
    clues: Clues,
    seat: int,
    hand: Tiles,
    laid: int,
    outlook: Outlook,
) -> float:
    """Just after the seat has laid a tile or, with NO_TILE, has passed."""
    outlook.inputs.count = outlook.shared
    describe_table(table, clues, seat, hand, laid, outlook.guesses, outlook.inputs)
    describe_race(network, table, seat, 0.5, outlook.inputs, outlook.odds)
    return _conclude(network, outlook)


@routine
def chance_after(
    network: Network, table: Table, clues: Clues, hand: Tiles, move: int, outlook: Outlook
) -> float:
    """For the mover, if they make a move."""
    after, rest = new_table(), new_tiles()
    copy(after, table)
    copy(rest, hand)
    play(after, rest, move)
    if after.ending == TARGET:
        return 1.0
    if after.layout.chain and after.ending == PLAYING:
        finish_turn(after, rest)
    return chance_now(network, after, clues, table.turn, rest, move, outlook)


@routine
def chance_between_rounds(network: Network, table: Table, seat: int, outlook: Outlook) -> float:
    """Once a round has been settled, in a game that goes on."""
    outlook.inputs.count = outlook.shared = 0
    clear(outlook.sums)
    describe_interval(table, seat, outlook.inputs)
    describe_race(network, table, seat, 0.0, outlook.inputs, outlook.odds)
    return _conclude(network, outlook)


@routine
def chance_of_passer(
    network: Network, table: Table, clues: Clues, seat: int, hand: Tiles, outlook: Outlook
) -> float:
    """Just after the seat has passed."""
    look_at_hands(network, table, clues, seat, hand, outlook)
    return chance_now(network, table, clues, seat, hand, NO_TILE, outlook)


@inline
def judge_moves(
    network: Network, table: Table, clues: Clues, hand: Tiles, moves: Moves, chances: Chances
) -> None:
    """The mover's chance after each move."""
    outlook = new_outlook()
    look_at_hands(network, table, clues, table.turn, hand, outlook)
    for index in range(moves.count):
        chances.of[index] = chance_after(network, table, clues, hand, moves.move[index], outlook)
