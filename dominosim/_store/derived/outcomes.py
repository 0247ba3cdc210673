"""Who was ahead, and how rounds and games ended. A positive number is always good for the seat."""

from typing import Any

import numpy as np

from dominosim._base.errors import StorageError
from dominosim._engine.rules import Rules
from dominosim._stats.sums import round_wins
from dominosim._stats.tally import Columns

GAME_COLUMNS = ["game_id", "deal_id", "seat", "player", "turn_order", "score", "win"]


def by_seat(column: Any, rules: Rules) -> Any:
    """A column of `games` or `rounds`, with a row for each game or round."""
    if len(column) % rules.players or not len(column):
        raise StorageError("The stored rows are damaged: a game or a round lacks a seat.")
    return column.reshape(-1, rules.players)


def ahead(scores: Any, seat: Any, rules: Rules) -> Any:
    """Given a row of scores for each seat named, its lead over the best of the other sides."""
    worth, side = rules.sign * scores[:, : rules.sides], seat % rules.sides
    rivals = [np.where(side == k, np.iinfo(np.int32).min, worth[:, k]) for k in range(rules.sides)]
    return worth[np.arange(len(side)), side] - np.maximum.reduce(rivals)


def _margin(points: Any, rules: Rules) -> Any:
    """Each seat's lead over the mean of the other sides."""
    points = by_seat(points, rules)
    total = sum(points[:, [side]] for side in range(rules.sides))
    return (rules.sign * (rules.sides * points - total) / (rules.sides - 1)).ravel()


def game_outcomes(games: Columns, rules: Rules) -> Columns:
    return {"margin": _margin(games["score"], rules), "win": games["win"]}


def round_outcomes(rounds: Columns, rules: Rules) -> Columns:
    points = rounds["points"]
    return {
        "round_margin": _margin(points, rules),
        "round_win": round_wins(points, rules.players, rules.sides, rules.sign),
    }


def game_rows(games: Columns, game_id: Any, seat: Any, rules: Rules) -> Any:
    """The row of `games` for each seat of a game."""
    first = np.searchsorted(games["game_id"][:: rules.players], game_id) * rules.players
    return np.clip(first + seat, 0, len(games["game_id"]) - 1)


def taken(columns: Any, rows: Any) -> dict[str, Any]:
    return {name: values.take(rows) for name, values in columns.items()}
