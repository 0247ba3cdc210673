"""What the searches share: their budgets, and how they report."""

from typing import Any

from dominosim._engine.game import stopped
from dominosim._engine.records import InfoState, Table, notes_at
from dominosim._jit.decorators import inline
from dominosim._players.definition import parameter

from .._judgement.contract import has_long_lines
from .._judgement.evaluators import BY_NETWORK, Judges
from .._judgement.opinion import Opinion

MAX_BUDGET = 10**9  # samples, iterations or nodes for one move


def train_share_parameter() -> Any:
    summary = "the share of the budget that it takes in train games, whose lines are longer"
    return parameter(0.25, summary, low=0.001, high=1)


@inline
def share_at(table: Table, train_share: float) -> float:
    return train_share if has_long_lines(table) else 1.0


@inline
def budget_of(table: Table, playouts: int, train_share: float) -> int:
    return max(int(playouts * share_at(table, train_share)), 1)


@inline
def out_of_budget(view: InfoState, limit: int) -> bool:
    """Count a node. Calling the run off uses up the budget, so one test serves for both."""
    view.work += 1
    if view.work & 1023 == 0 and stopped(view):
        view.work += limit
    return view.work > limit


@inline
def is_close(view: InfoState, opinion: Opinion, window: float) -> bool:
    """Whether the evaluator's favourite is no sure win, and has a rival within `window`."""
    chances, near = opinion.chances.of, 0
    for index in range(view.moves.count):
        near += chances[index] >= chances[opinion.best] - window
    return near > 1 and opinion.worth > 0


@inline
def set_estimate(view: InfoState, judges: Judges, index: int, value: float, error: float) -> None:
    """Write a search's value of a move, unless the network has seen that it wins on the spot."""
    if judges.evaluator == BY_NETWORK:
        if view.values[index] == 1:
            return
        value = min(max(value, 0.0), 1 - 1e-7)
    view.values[index] = value
    if view.notes:
        notes_at(view.notes).errors[index] = error


@inline
def note_end(view: InfoState, ended_by: int, depth: int) -> None:
    if view.notes:
        notes_at(view.notes).ended_by, notes_at(view.notes).depth = ended_by, depth
