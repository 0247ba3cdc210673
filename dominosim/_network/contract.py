"""What each family has in its module here. Calling one of these calls the table's own.

Beside them it has `row_count`, `traits`, `general_network`, `MUST_AGREE` and `FORMAT_1_ROWS`.
"""

from dominosim._engine.contract import by_family
from dominosim._engine.records import Table, Tiles
from dominosim._inference.suggested.clues import Clues
from dominosim._network.network import FAMILY_INPUTS, Inputs, Survey

# mypy: disable-error-code="empty-body"

_by_family = by_family(FAMILY_INPUTS)


@_by_family
def describe_hands(table: Table, clues: Clues, survey: Survey, inputs: Inputs) -> None:
    """Feed the inputs that do not depend on the seat's move, and make any guesses."""


@_by_family
def describe_table(
    table: Table, clues: Clues, survey: Survey, hand: Tiles, laid: int, inputs: Inputs
) -> None:
    """Feed the rest. `laid` is the tile that has left the hand since the survey, or NO_TILE."""


@_by_family
def finish_turn(table: Table, hand: Tiles) -> None:
    """Play out a turn that may lay more tiles, as well as its mover can."""
