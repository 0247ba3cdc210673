"""The grades of one `Game`, finished or not."""

from dataclasses import dataclass

from dominosim._base.pieces import Move
from dominosim._game.bindings.codes import move_from
from dominosim._game.game import Game, View
from dominosim._game.table import rules_of
from dominosim._players.player import resolve_agent
from dominosim._review.grading import Grader, Grades, rewound

JUDGE = "neural"


@dataclass(frozen=True)
class Decision:
    """A choice among several moves. The chances are the mover's, of winning the game."""

    view: View  # what the mover saw, with its `seat` and `round`
    move: Move
    better: Move  # the judge's choice, which is `move` if nothing was lost
    chance: float  # after the better move
    loss: float  # how much of that the move gave up


def grade_game(game: Game, judge: object = JUDGE, seed: int = 0) -> list[Decision]:
    """Every seat's decisions so far, in order. The judge sees only what each mover saw."""
    grades, before = graded_plays(game, Grader(resolve_agent(judge), rules_of(game), seed))
    return [
        Decision(before[row].view(), move_from(move), move_from(better), chance, chance - after)
        for row, *_, move, better, chance, after in grades.decisions.tolist()
    ]


def graded_plays(game: Game, grader: Grader) -> tuple[Grades, list[Game]]:
    """The grades, whose rows number the game's plays, and the game before each play."""
    (again, plays), before = rewound(game), []
    for row, move in enumerate(plays):
        before.append(again.copy())
        grader.grade_play(again, move, row)
        again.play(move)
    return grader.take(), before
