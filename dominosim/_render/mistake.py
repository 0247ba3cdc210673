"""A mistake as plain data, for a replay or a report to tell."""

from typing import NamedTuple

from dominosim._render.snapshot import BothMoves
from dominosim._stats.formatting import percent


class Mistake(NamedTuple):
    moves: BothMoves
    loss: float  # in the chance of winning
    played: str  # in words, as is the next
    better: str
    reason: str

    def lesson(self) -> str:
        return (
            f"That gave up {percent(self.loss)} of win chance. "
            f"Better is {self.better}, which {self.reason}."
        )
