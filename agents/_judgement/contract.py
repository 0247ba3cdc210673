"""The kernels that each family has in its `judge.py`. Calling one here calls the table's own."""

from dominosim._engine.contract import by_family
from dominosim._engine.records import Table, Tiles
from dominosim._inference.proved.voids import Belief

from .weights import Weights

# mypy: disable-error-code="empty-body"

_by_family = by_family(f"{__package__}.{{}}.judge")


@_by_family
def is_over_for(table: Table, seat: int) -> bool:
    """Whether a seat has no more to play in this round, since that has ended or is about to."""


@_by_family
def last_value(table: Table, seat: int, hand: Tiles, decisive: float) -> float:
    """The value of such a position after the seat's play: `decisive` if it beats all others."""


@_by_family
def unit(table: Table) -> float:
    """The points that one unit of the heuristic and the network stands for under these rules."""


@_by_family
def weigh(weights: Weights, table: Table, belief: Belief, seat: int, hand: Tiles) -> float:
    """The heuristic's value, in units, of the position after the seat's play."""


@_by_family
def lead_in_hands(table: Table, seat: int, hand: Tiles) -> float:
    """What the tiles in the hands would add to the seat's margin, where they always count."""


@_by_family
def rivals_burden(table: Table, seat: int) -> float:
    """What `weigh` leaves out of a margin, in points, as being the same after any move."""


@_by_family
def has_long_lines(table: Table) -> bool:
    """Whether lines of play cost a search so much that it takes a share of its budget."""
