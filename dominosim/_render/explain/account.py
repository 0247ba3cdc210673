"""Where a round's points came from, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

from dominosim._base.pieces import Tile
from dominosim._render.snapshot import Snapshot


class Effect(NamedTuple):
    """What one event did. Its points are the second and third together, unless they were lost."""

    new_count: int
    for_count: int
    pass_bonus: int
    below_entry: bool
    past_target: bool
    marker: int  # 1 if the seat's marker went on, and -1 if it came off


class AwardSteps(NamedTuple):
    """As in the engine's `Award`. With no winner, the numbers are 0."""

    winner: int | None
    own_pips: int
    other_pips: int
    amount: int
    rounded: int
    capicua: int
    points: int


class Cost(NamedTuple):
    """What a hand that is left in a train game adds to its seat's score."""

    pips: int
    doubles: int
    blank: int


class Settlement(NamedTuple):
    """The end of a round. A line game has no extra costs, and a train game no award."""

    award: AwardSteps
    block_pips: dict[int, int]  # by the first seat of each side that contested a block
    blocker: int
    costs: tuple[Cost, ...]  # by seat


@dataclass(frozen=True, kw_only=True)
class Account(Snapshot):
    """A position, with what it takes to explain it."""

    start_scores: tuple[int, ...]
    effects: tuple[Effect, ...]  # one for each event of the history
    settlement: Settlement | None  # once the round has ended, if every hand is known
    forced_tile: Tile | None
    opening: bool  # the mover's turn is an opening chain
    free_go: bool  # the mover has laid a double, and may play on without covering it


class SideScore(NamedTuple):
    """What a round added to a side's score. Each item starts with its points."""

    seats: tuple[int, ...]
    points: int
    items: list[str]
