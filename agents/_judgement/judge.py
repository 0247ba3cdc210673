"""A seat's value of a position, by any evaluator.

The network's is the chance of winning the game. The others' is a margin in points. Each function
takes the `past` that led to its table, which only a user's evaluator is shown.
"""

import math

from dominosim._engine.contract import points_of
from dominosim._engine.game import copy_history, record_event
from dominosim._engine.margin import margin_of
from dominosim._engine.records import (
    NO_TILE,
    PLAY,
    TARGET,
    InfoState,
    Moves,
    Table,
    Tiles,
    new_table,
    new_tiles,
    new_view,
)
from dominosim._engine.rounds import game_over, win_share
from dominosim._engine.rules import NO_TARGET
from dominosim._engine.tiles import partner
from dominosim._engine.turn import play
from dominosim._inference.suggested.clues import Clues, form_clues
from dominosim._inference.suggested.reader import NO_MODEL
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import call_at, clear, copy, on_stack
from dominosim._network.judge import (
    Chances,
    chance_between_rounds,
    chance_of_passer,
    judge_moves,
    new_outlook,
)
from dominosim._network.race import logistic, new_odds, set_odds
from dominosim._players.user_function import Answer

from .contract import is_over_for, lead_in_hands, rivals_burden, unit, weigh
from .evaluators import BY_FUNCTION, BY_HEURISTIC, BY_NETWORK, Judges
from .opinion import Opinion, ask_network, show_opinion
from .ply import try_move

# To the network, a finished game is worth its share of the win, give or take this for the margin.
FOR_MARGIN = 1e-5

_new_answer = on_stack(Answer)


@inline
def on_side_of(table: Table, seat: int, other: int) -> bool:
    return other == seat or other == partner(table, seat)


@routine
def _ask_function(
    judges: Judges, past: InfoState, table: Table, seat: int, hand: Tiles, move: int
) -> float:
    """`move` is one of the seat's that the table has had and the past has not, or NO_TILE."""
    view, answer = new_view(), _new_answer()
    clear(view)  # the stack may hold what another agent saw
    copy_history(view, past)
    if move != NO_TILE:
        record_event(view, PLAY, seat, move, points_of(past.table, move))
    copy(view.table, table)
    copy(view.hand, hand)
    view.table.turn = seat
    call_at(judges.function, view, answer)
    if not math.isfinite(answer.value):
        raise ValueError("its evaluator must return a finite number")
    return answer.value


@inline
def _race_worth(judges: Judges, table: Table, seat: int) -> float:
    """To the heuristic, a game that has reached its target outweighs any margin."""
    reach = table.rules.target + judges.spread
    return (2 * win_share(table, seat) - 1) * reach + margin_of(table, seat) / reach


@routine
def _in_points(judges: Judges, table: Table, clues: Clues, seat: int, hand: Tiles) -> float:
    """Just after the seat's play or pass."""
    if judges.evaluator == BY_HEURISTIC and table.ending == TARGET:
        return _race_worth(judges, table, seat)
    if judges.evaluator != BY_HEURISTIC or is_over_for(table, seat):
        return margin_of(table, seat) + lead_in_hands(table, seat, hand)
    own = weigh(judges.weights, table, clues.belief, seat, hand)
    return margin_of(table, seat) + unit(table) * own + rivals_burden(table, seat)


@routine
def judge_choice(
    judges: Judges, past: InfoState, clues: Clues, hand: Tiles, moves: Moves, values: Chances
) -> None:
    """The mover's value after each move from `past.table`."""
    table, seat, after, rest = past.table, past.table.turn, new_table(), new_tiles()
    if judges.evaluator == BY_NETWORK:
        judge_moves(judges.network, table, clues, hand, moves, values)
        return
    for index in range(moves.count):
        move = moves.move[index]
        if judges.evaluator == BY_HEURISTIC:
            try_move(table, hand, move, after, rest)
        else:
            copy(after, table)
            copy(rest, hand)
            play(after, rest, move)
        if judges.evaluator == BY_FUNCTION:
            values.of[index] = _ask_function(judges, past, after, seat, rest, move)
        else:
            values.of[index] = _in_points(judges, after, clues, seat, rest)


@routine
def judge_pass(judges: Judges, past: InfoState, clues: Clues, seat: int, hand: Tiles) -> float:
    """Just after the seat has passed, in a round that goes on."""
    if judges.evaluator == BY_NETWORK:
        return chance_of_passer(judges.network, past.table, clues, seat, hand, new_outlook())
    if judges.evaluator == BY_FUNCTION:
        return _ask_function(judges, past, past.table, seat, hand, NO_TILE)
    return _in_points(judges, past.table, clues, seat, hand)


@routine
def judge_settled(judges: Judges, past: InfoState, table: Table, seat: int) -> float:
    """For a round that has ended and been settled, which leaves nothing in the hands."""
    if judges.evaluator == BY_FUNCTION:
        nothing = new_tiles()
        clear(nothing)
        return _ask_function(judges, past, table, seat, nothing, NO_TILE)
    if judges.evaluator != BY_NETWORK:
        raced = judges.evaluator == BY_HEURISTIC and table.rules.target != NO_TARGET
        return (
            _race_worth(judges, table, seat)
            if raced and game_over(table)
            else margin_of(table, seat)
        )
    if not game_over(table):
        return chance_between_rounds(judges.network, table, seat, new_outlook())
    odds = new_odds()
    set_odds(judges.network.scales, table, seat, 0.0, odds)
    by_margin = logistic(odds.base / odds.slope / 2)
    return win_share(table, seat) * (1 - 2 * FOR_MARGIN) + 2 * FOR_MARGIN * by_margin


@routine
def form_opinion(view: InfoState, judges: Judges, viewer: int, opinion: Opinion) -> None:
    """As `ask_network` does, by any evaluator."""
    if judges.evaluator == BY_NETWORK:
        ask_network(view, judges.network, viewer, opinion)
        return
    form_clues(view, NO_MODEL, 0, opinion.clues)
    judge_choice(judges, view, opinion.clues, view.hand, view.moves, opinion.chances)
    show_opinion(view, opinion)
    opinion.worth = judges.spread
