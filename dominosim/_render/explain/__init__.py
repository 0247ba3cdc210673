"""The sentences that explain a game. The terminal, replays and the page all take theirs from here.

Their verbs suit any subject, since a seat may be called "You".
"""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Protocol, cast

from dominosim._engine.rules import Rules
from dominosim._render.explain.account import Account, Settlement, SideScore


class Wording(Protocol):
    """What each family's module here provides."""

    def remark(self, table: Account, index: int) -> str:
        """What to add to an event of the history, if anything."""

    def turn_words(self, table: Account) -> list[str]:
        """What the mover is asked to do, unless it is just to play a tile."""

    def items(
        self, table: Account, settlement: Settlement, seats: tuple[int, ...]
    ) -> Iterator[str]:
        """What a side's points in the round are made of."""

    def closing_words(self, table: Account, settlement: Settlement) -> Iterator[str]:
        """Why a round's end paid what it did."""

    def rule_words(self, rules: Rules) -> Iterator[str]:
        """The rules, for someone who is about to play by them."""


def wording_for(rules: Rules) -> Wording:
    return cast(Wording, import_module(f"{__package__}.{rules.family}"))


def remarks(table: Account, indices: Iterable[int]) -> str:
    """On some events that are told together: nothing, or a space and words in brackets."""
    said = [*filter(None, (wording_for(table.rules).remark(table, index) for index in indices))]
    return f" ({'; '.join(said)})" if said else ""


def tallies(table: Account) -> list[SideScore]:
    """One for each side, of a round that has ended."""
    wording, settlement = wording_for(table.rules), table.settlement
    return [
        SideScore(
            seats,
            table.round_points[seats[0]],
            [*wording.items(table, settlement, seats)] if settlement else [],
        )
        for seats in table.sides
    ]


def closing_words(table: Account) -> list[str]:
    settlement = table.settlement
    return [*wording_for(table.rules).closing_words(table, settlement)] if settlement else []
