"""A decision that gave something up, in a player's words."""

from collections.abc import Sequence

from dominosim._game.bindings.codes import move_from
from dominosim._game.game import View
from dominosim._game.legality import in_words
from dominosim._game.replays.logged import PlayedGame
from dominosim._players.player import resolve_agent
from dominosim._render.mistake import Mistake
from dominosim._render.snapshot import BothMoves, short_name
from dominosim._review.grading import Grader
from dominosim._review.reasons import reason_for

NOTICEABLE = 0.0005  # a smaller loss would be printed as 0.0%


def distinct_names(labels: Sequence[str]) -> tuple[str, ...]:
    """What to call each seat in a sentence. Copies of one agent go by their seats."""
    names = [*map(short_name, labels)]
    return tuple(
        name if name and names.count(name) == 1 else f"seat {seat}"
        for seat, name in enumerate(names)
    )


def describe(view: View, moves: BothMoves, loss: float, names: Sequence[str]) -> Mistake:
    played, better = (in_words(view, move, names) for move in moves)
    return Mistake(moves, loss, played, better, reason_for(view, moves.better, moves.played, names))


def mistakes_in(
    game: PlayedGame, judge: object, round: int | None = None
) -> dict[tuple[int, int], Mistake]:
    """Those of the seats whose hands are known, by their round and their step."""
    grader, rows = Grader(resolve_agent(judge), game._rules, seed=0), len(game._moves["action"])
    grader.load(game._moves)
    grader.grade_rows(0, rows)
    found, names = {}, distinct_names(game.agents)
    for row, number, step, *_, move, better, chance, after in grader.take().decisions.tolist():
        if chance - after >= NOTICEABLE and round in (None, number):
            view = grader.position_before(row, 0, rows).view()
            moves = BothMoves(move_from(move), move_from(better))
            found[number, step] = describe(view, moves, chance - after, names)
    return found
