"""The sums over rows that every estimate starts from. NumPy would take as long as play does."""

from typing import Any

import numpy as np

from dominosim._base.errors import StorageError
from dominosim._jit.decorators import kernel
from dominosim._jit.fields import I8, I32

# A win shared among up to eight sides is a whole number of these parts.
WIN_PARTS = 840


@kernel
def _sum_deals(
    keys: list[I8],
    win: list[float],
    score: list[I32],
    deals: int,
    wins: list[int],
    scores: list[int],
) -> None:
    rows = len(keys) // deals
    for deal in range(deals):
        for row in range(deal * rows, (deal + 1) * rows):
            cell = keys[row] * deals + deal
            wins[cell] += int(win[row] * WIN_PARTS + 0.5)
            scores[cell] += score[row]


def sum_deals(keys: Any, win: Any, score: Any, count: int, deals: int) -> Any:
    """Return the parts of wins and the scores, each by key and deal, for keys below `count`."""
    sums = np.zeros((2, count * deals), np.int64)
    _sum_deals(_keys(keys, count), _as(win, np.float64), _as(score, np.int32), deals, *sums)
    return sums.reshape(2, count, deals)


@kernel
def _sum_groups(
    deal_id: list[int],
    keys: list[I8],
    win: list[float],
    points: list[I32],
    groups: int,
    out: list[int],
) -> None:
    size = len(out) // 3
    for row in range(len(keys)):
        cell = keys[row] * groups + (deal_id[row] & groups - 1)
        out[cell] += 1
        out[size + cell] += int(win[row] * WIN_PARTS + 0.5)
        out[2 * size + cell] += points[row]


def sum_groups(deal_id: Any, keys: Any, win: Any, points: Any, sums: Any) -> None:
    """Add to the rows, the parts of wins and the points, each by key and group of deals."""
    _, count, groups = sums.shape
    columns = (
        _as(deal_id, np.int64),
        _keys(keys, count),
        _as(win, np.float64),
        _as(points, np.int32),
    )
    _sum_groups(*columns, groups, sums.reshape(-1))


@kernel
def _share_rounds(points: list[I32], players: int, sides: int, sign: int, win: list[float]) -> None:
    for first in range(0, len(points), players):
        best, level = sign * points[first], 0
        # Partners sit `sides` apart and carry the same points, so count each side once.
        for row in range(first, first + sides):
            best = max(best, sign * points[row])
        for row in range(first, first + sides):
            level += sign * points[row] == best
        for row in range(first, first + players):
            win[row] = (sign * points[row] == best) / level


def round_wins(points: Any, players: int, sides: int, sign: int) -> Any:
    """Return each row's share of its round, which the best points win."""
    win: Any = np.empty(len(points))
    _share_rounds(_as(points, np.int32), players, sides, sign, win)
    return win


def _as(column: Any, dtype: Any) -> Any:
    return np.require(column, dtype, ("C", "W"))


def _keys(keys: Any, count: int) -> Any:
    """The kernels check no index, and stored rows may come from anyone."""
    if len(keys) and not 0 <= keys.min() <= keys.max() < count:
        raise StorageError("The stored rows are damaged: they name a player who is not in the run.")
    return _as(keys, np.int8)
