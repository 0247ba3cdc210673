"""Hints, and the analysis of a finished game. One judge gives both, so they never disagree."""

from functools import lru_cache

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.pieces import Move
from dominosim._game.game import View
from dominosim._game.view import advise
from dominosim._render.arrange import Outline
from dominosim._review.one_game import JUDGE, Decision, grade_game
from dominosim._review.reasons import reason_for
from dominosim._web.page.shown import Json, move_state, table_state, with_names
from dominosim._web.page.visit import PERSON, Visit
from dominosim._web.page.words import move_name


def hint(visit: Visit) -> Json:
    view = visit.position.view(PERSON)
    advice = advise(view, JUDGE)
    chance = advice.values.get(advice.move)
    return _recommended(visit, view, advice.move) | {"chance": chance}


def analysis(visit: Visit) -> Json:
    decisions = [
        {
            "round": each.view.round + 1,
            "played": move_name(with_names(visit, each.view), each.move),
            "chance": each.chance,
            "loss": each.loss,
        }
        for each in _decisions(visit)
    ]
    return {"judge": JUDGE, "decisions": decisions, "win": (visit.game.wins or ())[PERSON]}


def decision_state(visit: Visit, index: int, outline: Outline) -> Json:
    """The table as it stood at one of the person's choices."""
    decisions = _decisions(visit)
    if index not in range(len(decisions)):
        raise InputError(f"You made {len(decisions)} choices, so there is no number {index}.")
    view, table = decisions[index].view, with_names(visit, decisions[index].view)
    return table_state(visit, view, table, outline) | {
        "played": move_state(view, table, decisions[index].move),
        "better": _recommended(visit, view, decisions[index].better, decisions[index].move),
    }


@lru_cache(maxsize=4)
def _decisions(visit: Visit) -> list[Decision]:
    if not visit.position.over:
        raise IllegalMoveError("The analysis comes when the game is over.")
    return [each for each in grade_game(visit.game) if each.view.seat == PERSON]


def _recommended(visit: Visit, view: View, move: Move, played: Move | None = None) -> Json:
    reason = reason_for(view, move, played, visit.names)
    return move_state(view, with_names(visit, view), move) | {"reason": reason}
