"""The kernels that each family has in its `play.py`. Calling one here calls the table's own."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from dominosim._engine.families import family_modules
from dominosim._engine.records import Hidden, Leftovers, Moves, Table, Tiles
from dominosim._engine.rng import Rng
from dominosim._jit.decorators import signature_of
from dominosim._jit.intrinsics import switch

# mypy: disable-error-code="empty-body"

F = TypeVar("F", bound=Callable[..., Any])


def by_family(pattern: str) -> Callable[[F], F]:
    """Make a decorator that stands a function of a `Table` for each family's of that name."""
    modules = family_modules(pattern)

    def dispatch(declared: F) -> F:
        functions = [getattr(module, declared.__name__) for module in modules]
        return cast(F, switch(signature_of(declared), functions, Table, "rules.family"))

    return dispatch


_by_family = by_family(f"{__package__}.{{}}.play")


@_by_family
def deal_round(table: Table, hidden: Hidden, rng: Rng) -> int:
    """Deal the hands and set the table for the first turn. Return who laid a tile, or NOBODY."""


@_by_family
def choose_leader(table: Table, lot: int) -> int:
    """Who starts round `table.round`, from how the last one ended; NOBODY if the deal decides."""


@_by_family
def give_head_start(table: Table, leader: int) -> None:
    """Set the scores that a game starts with, in its first round, once the leader is known."""


@_by_family
def engine_set_aside(table: Table) -> int:
    """The tile that is kept out of this round's deal, to start it; or NO_TILE."""


@_by_family
def open_round(table: Table, seat: int, tile: int) -> None:
    """Set a cleared table for the first turn, given the first tile (or NO_TILE) and its holder."""


@_by_family
def keep_legal(table: Table, hand: Tiles, moves: Moves, count: int) -> int:
    """Of two or more moves that fit a playable place, keep those allowed, and count them."""


@_by_family
def must_be_longest(table: Table) -> bool:
    """Whether the mover's turn has to be a longest chain."""


@_by_family
def relax_rules(table: Table) -> None:
    """Drop any rule that could take a playout any time to keep."""


@_by_family
def are_alike(table: Table, place: int, other: int) -> bool:
    """Whether two places are interchangeable, so that the legal moves list only the first."""


@_by_family
def is_spinner(table: Table, place: int) -> bool:
    """Whether a place is the side of a spinner."""


@_by_family
def count_with(table: Table, move: int) -> int:
    """The count after a move, or 0 where nothing is counted."""


@_by_family
def points_of(table: Table, move: int) -> int:
    """What a move would score at once, leaving out any award."""


@_by_family
def show_play(table: Table, move: int) -> int:
    """Change the table for a legal play by the mover, and return its points."""


@_by_family
def end_turn(table: Table, action: int) -> None:
    """Change the table for a PASS or an END_CHAIN."""


@_by_family
def reckon(table: Table, left: Leftovers) -> None:
    """Add what the hands are worth to the scores, once the round has ended."""


@_by_family
def standing(table: Table, seat: int) -> int:
    """A number that is highest for whoever would win if the game ended now."""
