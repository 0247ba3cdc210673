"""From sides to seats."""

from collections.abc import Sequence

from dominosim._lineup import Player
from dominosim._rules import Rules


def fill_seats(rules: Rules, sides: Sequence[Player]) -> tuple[Player, ...]:
    """Return a line-up in which entry k plays for side k. With teams, a side is a pair."""
    return tuple(sides) * (rules.players // rules.sides)


def against_copies(rules: Rules, candidate: Player, opponent: Player) -> tuple[Player, ...]:
    """Return a line-up with the candidate first, and the opponent on every other side."""
    return fill_seats(rules, [candidate, *[opponent] * (rules.sides - 1)])


def score_sign(rules: Rules) -> int:
    """Return 1 where the highest score wins, and -1 where the lowest does."""
    return -1 if rules.family == "train" else 1


def distinct_labels(players: Sequence[Player]) -> list[str]:
    """Return the labels, numbering any that several agents share, as two lambdas do."""
    labels = [player.label for player in players]
    return [
        f"{label} #{labels[: index + 1].count(label)}" if labels.count(label) > 1 else label
        for index, label in enumerate(labels)
    ]


def name_opponents(rules: Rules, label: str) -> str:
    """Say who holds the other sides."""
    if rules.teams:
        return f"a pair of {label}"
    return label if rules.sides == 2 else f"{rules.sides - 1} copies of {label}"
