"""A two-player game of one round, laid out whole, so that best play can be computed exactly.

A seat's *sequence* is the choices that it has made so far, and its *plan* gives the chance that it
makes each sequence if the tiles allow. The first seat's win rate is then `plan @ wins @ other`.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog

from dominosim import Game, Tile, View

Vector = NDArray[np.float64]
Policy = Callable[[View], Sequence[float]]  # the chance of each of the view's moves
START = 0  # the sequence of a seat that has not chosen yet


@dataclass(frozen=True)
class Choice:
    """All the positions that look the same to their mover."""

    view: View
    after: int  # the sequence that leads here
    moves: slice  # the sequences that its moves make


def knowledge(view: View) -> Hashable:
    return frozenset(view.hand), view.history


def _deals(highest: int, hand: int) -> Iterator[list[tuple[Tile, ...]]]:
    tiles = [Tile(high, low) for high in range(highest + 1) for low in range(high + 1)]
    for first in combinations(tiles, hand):
        for second in combinations([tile for tile in tiles if tile not in first], hand):
            yield [first, second]


class SmallGame:
    """`block` for two, with every deal played in every way. Seat 0 leads."""

    def __init__(self, highest: int, hand: int) -> None:
        self.options = {"set": highest, "hand": hand}
        # In the order met, which puts a choice after the one that leads to it.
        self.choices: list[dict[Hashable, Choice]] = [{}, {}]
        self._sequences = [1, 1]
        self._won: dict[tuple[int, ...], Any] = defaultdict(lambda: np.zeros(2))
        deals = [*_deals(highest, hand)]
        for hands in deals:
            self._walk(Game.from_deal("block", hands, options=self.options), (START, START))
        self.deals = len(deals)
        shares, ends = np.array([*self._won.values()]) / self.deals, np.array([*self._won]).T
        self._wins = [
            sparse.csr_array((shares[:, seat], (ends[seat], ends[1 - seat])), shape=shape)
            for seat, shape in enumerate([self._sequences, self._sequences[::-1]])
        ]

    def _walk(self, game: Game, made: tuple[int, ...]) -> None:
        if game.over:
            self._won[made] += game.wins
            return
        view = game.view()
        seat, moves = view.seat, view.moves
        first = self._choice(view, made[seat]).moves.start if moves[1:] else made[seat]
        for sequence, move in enumerate(moves, first):
            following = game.copy()
            following.play(move)
            self._walk(following, (made[0], sequence) if seat else (sequence, made[1]))

    def _choice(self, view: View, after: int) -> Choice:
        choices, known = self.choices[view.seat], knowledge(view)
        if known not in choices:
            first = self._sequences[view.seat]
            self._sequences[view.seat] += len(view.moves)
            choices[known] = Choice(view, after, slice(first, first + len(view.moves)))
        return choices[known]

    def plan(self, seat: int, policy: Policy) -> Vector:
        plan = np.ones(self._sequences[seat])
        for choice in self.choices[seat].values():
            # The policy is not asked about positions that it never gets into.
            reached = plan[choice.after]
            plan[choice.moves] = reached and reached * np.asarray(policy(choice.view))
        return plan

    def win_rate(self, seat: int, plan: Vector, other: Vector) -> float:
        return float(plan @ self._wins[seat] @ other)

    def best_response(self, seat: int, other: Vector) -> dict[Hashable, int]:
        """Return the index of the best move against a plan, by what the mover knows."""
        worth, best = self._wins[seat] @ other, {}
        for known, choice in reversed(self.choices[seat].items()):
            best[known] = int(worth[choice.moves].argmax())
            worth[choice.after] += worth[choice.moves].max()
        return best

    def plan_of(self, seat: int, moves: dict[Hashable, int]) -> Vector:
        return self.plan(seat, lambda view: np.eye(len(view.moves))[moves[knowledge(view)]])

    def perfect_plan(self, seat: int) -> Vector:
        """Return the plan that wins most against its own best response, by linear programming."""
        own, other = self._rules_of_plans(seat), self._rules_of_plans(1 - seat)
        # After the plan come the variables for what it wins from each of the other's choices on.
        size, values = own.shape[1], other.shape[0]
        solved = linprog(
            -np.eye(1, size + values, size)[0],
            A_ub=sparse.hstack([-self._wins[seat].T * self.deals, other.T]),
            b_ub=np.zeros(other.shape[1]),
            A_eq=sparse.hstack([own, sparse.csr_array((own.shape[0], values))]),
            b_eq=np.eye(1, own.shape[0])[0],
            bounds=[(0, None)] * size + [(None, None)] * values,
        )
        return np.asarray(solved.x[:size])

    def _rules_of_plans(self, seat: int) -> Any:
        """A plan starts at 1, and each choice shares out the chance of reaching it."""
        rows = sparse.lil_array((1 + len(self.choices[seat]), self._sequences[seat]))
        rows[0, START] = 1
        for row, choice in enumerate(self.choices[seat].values(), 1):
            rows[row, choice.after], rows[row, choice.moves] = -1, 1
        return rows.tocsr()
